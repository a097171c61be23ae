package semantics

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/jsontext"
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

func TestANumeralKeepsItsText(t *testing.T) {
	for _, numeral := range []string{"1.5", "1.50", "-1.0", "12345678901234567.89", "1E3", "0.0000001", "0.000001", "-0.0", "NaN"} {
		text := []byte(numeral)
		v := Raw(jsontext.AsString(text))
		assert.Equal(t, numeral, show(v))
		assert.Equal(t, numeral, v.Numeral())
		cloned := v.Clone()
		clear(text)
		assert.Equal(t, numeral, show(cloned))
	}
	assert.Equal(t, `"1.5"`, show(ReadText(Raw("1.50"))), "but text gives the same for every input")
	assert.Equal(t, "0.5", show(ReadNumber(String(".50"))))
	assert.NotEqual(t, Raw("1.5").AppendIdentity(nil), Raw("1.50").AppendIdentity(nil))
	assert.Equal(t, Float(1.5).AppendIdentity(nil), Raw("1.5").AppendIdentity(nil))
}
