package semantics

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestShortNumeralsAgreeWithStrconv(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		text := make([]byte, 1+dice.IntN(10))
		for i := range text {
			text[i] = "01234567890123456789..e-"[dice.IntN(24)]
		}
		want, err := strconv.ParseFloat(string(text), 64)
		v, ok := parseNumber(string(text))
		if require.Equal(t, err == nil, ok, "%s", text); ok {
			got, _ := v.Float()
			_, isFloat := v.HeldFloat()
			require.Equal(t, want, got, "%s", text)
			require.True(t, want == 0 || isFloat == strings.ContainsAny(string(text), ".e"), "%s", text)
		}
	}
}
