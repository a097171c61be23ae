package sample

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Decoder is encoding/json, with the differences that docs/input.md states.
// It does not know the NaN and Infinity of lenient JSON.
type Decoder struct {
	Lenient            bool // strings may hold bytes that are not UTF-8
	MaxBytes, MaxDepth int
}

// DefaultDecoder has the limits that the engine has by default.
var DefaultDecoder = Decoder{MaxBytes: 64 << 20, MaxDepth: 512}

// Decode returns the value of a text, unless the text is invalid or past a limit.
func (d Decoder) Decode(text string) (v any, ok bool) {
	if !json.Valid([]byte(text)) || !d.Lenient && !utf8.ValidString(text) || len(strings.TrimSpace(text)) > d.MaxBytes {
		return nil, false
	}
	tokens := json.NewDecoder(strings.NewReader(EscapeStrays(text)))
	tokens.UseNumber()
	return decodeNext(tokens, d.MaxDepth)
}

// DecodeRow is Decode for an object, which may follow a byte order mark.
func (d Decoder) DecodeRow(text string) (map[string]any, bool) {
	v, ok := d.Decode(strings.TrimPrefix(text, "\uFEFF"))
	row, isObject := v.(map[string]any)
	return row, ok && isObject
}

// decodeNext goes by tokens, because the limits also hold of a value that a duplicate key hides.
func decodeNext(tokens *json.Decoder, maxDepth int) (v any, ok bool) {
	token, _ := tokens.Token()
	if numeral, ok := token.(json.Number); ok {
		return DecodeNumber(string(numeral))
	}
	if _, opens := token.(json.Delim); !opens {
		return RestoreStrays(token), true
	}
	inside := []any{}
	for tokens.More() {
		v, ok = decodeNext(tokens, maxDepth-1)
		if !ok {
			return nil, false
		}
		inside = append(inside, v)
	}
	if closer, _ := tokens.Token(); closer == json.Delim(']') {
		return inside, maxDepth > 0
	}
	object := map[string]any{}
	for member := range slices.Chunk(inside, 2) {
		object[member[0].(string)] = member[1]
	}
	return object, maxDepth > 0
}

// DecodeNumber reads a numeral as the Go type that the engine gives for it.
func DecodeNumber(numeral string) (v any, ok bool) {
	f, err := strconv.ParseFloat(numeral, 64)
	switch n, isInteger := new(big.Int).SetString(numeral, 10); {
	case err != nil || len(numeral) > 1000:
		return nil, false
	case !isInteger || n.CmpAbs(big.NewInt(1<<53)) <= 0:
		return f, true
	case n.IsInt64():
		return n.Int64(), true
	case n.IsUint64():
		return n.Uint64(), true
	}
	return json.Number(numeral), true
}

// EscapeStrays gives each byte that is not UTF-8 a character of its own,
// where package strings would take them all for U+FFFD.
func EscapeStrays(text string) string {
	var characters []rune
	for i, r := range text {
		if _, size := utf8.DecodeRuneInString(text[i:]); r == utf8.RuneError && size == 1 {
			r = firstStray + rune(text[i])
		}
		characters = append(characters, r)
	}
	return string(characters)
}

// firstStray begins a range of private characters.
const firstStray = 0xFA700

// RestoreStrays undoes EscapeStrays in a decoded value.
func RestoreStrays(v any) any {
	switch v := v.(type) {
	case string:
		var text []byte
		for _, r := range v {
			if r>>8 == firstStray>>8 {
				text = append(text, byte(r))
			} else {
				text = utf8.AppendRune(text, r)
			}
		}
		return string(text)
	case []any:
		for i := range v {
			v[i] = RestoreStrays(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = RestoreStrays(v[key])
		}
	}
	return v
}
