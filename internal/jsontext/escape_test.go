package jsontext

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// decoded is encoding/json, but for the stray bytes of these tests, which it would replace.
func decoded(t *testing.T, quoted string) (text string) {
	hide := strings.NewReplacer("\xff", "①", "\xe2\x82", "②", "\xdc", "③")
	show := strings.NewReplacer("①", "\xff", "②", "\xe2\x82", "③", "\xdc")
	require.NoError(t, json.Unmarshal([]byte(hide.Replace(quoted)), &text))
	return show.Replace(text)
}

func TestEscapesAgreeWithEncodingJSON(t *testing.T) {
	samples := []string{
		"", "plain and long", "é😀", "\xff", "\xe2\x82", "\x7f", `\"\\\/`, `\b\f\n\r\t`, `\u0000\u001F`, `\u00e9`, `\ud83d`, `\uDE00`, `\ufffd`,
	}
	for _, a := range samples {
		for _, b := range samples {
			for _, c := range samples {
				want := decoded(t, `"`+a+b+c+`"`)
				require.Equal(t, want, Unescape(a+b+c))
				require.Equal(t, a+want, decoded(t, string(AppendQuoted(nil, a+want))))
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
	samples, dice := []string{"a", "u", "]", "plain", strings.Repeat("long ", 30), `\\`, `\"`, `\n`, `\u0041`, "é", "\xff", "\xdc"}, rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		var text string
		for range dice.IntN(20) {
			text += samples[dice.IntN(len(samples))]
		}
		require.Equal(t, "kept"+decoded(t, `"`+text+`"`), string(AppendUnescaped([]byte("kept"), text)))
	}
}
