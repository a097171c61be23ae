package jsontext

import (
	"encoding/json"
	"math/rand/v2"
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

func TestUnescapingAgreesWithEncodingJSONAtEveryAlignment(t *testing.T) {
	pieces, dice := []string{"a", "u", "]", "plain", `\\`, `\"`, `\n`, `\u0041`, "é", "\xff", "\xdc"}, rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text, want string
		for range dice.IntN(20) {
			text += pieces[dice.IntN(len(pieces))]
		}
		require.NoError(t, json.Unmarshal([]byte(`"`+text+`"`), &want))
		require.Equal(t, "kept"+want, string(AppendUnescaped([]byte("kept"), text)))
	}
}
