package jsontext

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWordScansFindTheFirstFlaggedByte(t *testing.T) {
	for c := range 256 {
		for at := range 8 {
			text := []byte("55555555")
			text[at] = byte(c)
			want := map[bool]int{true: at, false: 8}
			word := Word(string(text), 0)
			require.Equal(t, want[c < ' ' || c == '"' || c == '\\' || c >= 0x80], First(Special(word)), "%q", text)
			require.Equal(t, want[c < '0' || c > '9'], First(NonDigit(word)), "%q", text)
		}
	}
}
