package render

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAScreenKeepsTheHeaderAndSaysWhatItLeavesOut(t *testing.T) {
	for keepsEnd, want := range map[bool][]string{
		false: {"n", "0", "1", "(the first 2 of 9 rows so far)"},
		true:  {"n", "7", "8", "(the last 2 of 9 rows so far)"},
	} {
		s := &Screen{Height: 4, KeepsEnd: keepsEnd}
		for n := range 9 {
			_, err := fmt.Fprintf(s, `{"n":%d}`+"\n", n)
			require.NoError(t, err)
		}
		lines, err := s.Lines(Table, Options{Width: 80}, "")
		require.NoError(t, err)
		assert.Equal(t, want, lines)
	}
}

func TestALineIsCutOnlyIfItIsTooWide(t *testing.T) {
	const red = string(errorColor)
	for line, want := range map[string]string{
		"abcd":                      "abcd",
		"abcde":                     "abc…",
		"日本語":                       "日…",
		"ab" + red + "cd" + reset:   "ab" + red + "cd" + reset,
		"ab" + red + "cde" + reset:  "ab" + red + "c…" + reset,
		red + "abcd" + reset + "ef": red + "abc…" + reset,
	} {
		assert.Equal(t, want, fit(line, 4))
	}
}
