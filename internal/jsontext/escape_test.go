package jsontext

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func TestEscapesAgreeWithEncodingJSON(t *testing.T) {
	pieces := []string{
		"", "plain and long", "é😀", "\xff", "\xe2\x82", "\x7f", `\"\\\/`, `\b\f\n\r\t`, `\u0000\u001F`, `\u00e9`, `\ud83d`, `\uDE00`, `\ufffd`,
	}
	for _, a := range pieces {
		for _, b := range pieces {
			for _, c := range pieces {
				var want, back string
				require.NoError(t, json.Unmarshal([]byte(`"`+a+b+c+`"`), &want))
				require.Equal(t, want, Unescape(a+b+c))

				quoted := AppendQuoted(nil, a+want)
				require.NoError(t, json.Unmarshal(quoted, &back))
				require.True(t, utf8.Valid(quoted))
				require.Equal(t, string([]rune(a+want)), back)
			}
		}
	}
}

func TestIsPlainSeesEachByteInEachPlace(t *testing.T) {
	for length := range 26 {
		for place := range length {
			for c := range 256 {
				text := []byte(strings.Repeat("a", length))
				text[place] = byte(c)
				if isPlain(string(text)) != (' ' <= c && c < utf8.RuneSelf && c != '"' && c != '\\') {
					t.Fatalf("%q", text)
				}
			}
		}
	}
}
