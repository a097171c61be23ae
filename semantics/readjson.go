package semantics

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// ReadJSON decodes a string that holds an object or array. Any other string
// gives no value, but is bad if it begins like an object, or an array of them. Other kinds stay as they are.
func ReadJSON(v Value) Value { return readJSON(v, checkedRaw) }

// A JSONReader is ReadJSON for one goroutine. It does not validate the same
// text twice in a row, since a query often reads several fields of one string.
type JSONReader struct{ valid []byte }

// Read is ReadJSON.
func (r *JSONReader) Read(v Value) Value { return readJSON(v, r.checkedRaw) }

func (r *JSONReader) checkedRaw(s string) Value {
	const longestKept = 64 << 10
	if n := len(r.valid); n > 0 && strings.HasPrefix(s, jsontext.AsString(r.valid)) && jsontext.SkipSpace(s, n) == len(s) {
		return Raw(s[:n])
	}
	decoded := checkedRaw(s)
	if len(s) <= longestKept {
		r.valid = append(r.valid[:0], decoded.Raw()...)
	}
	return decoded
}

func readJSON(v Value, check func(string) Value) Value {
	if v.IsNull() {
		return Value{}
	}
	if v.form != formString {
		return v
	}
	s := v.unsafeText()
	s = s[jsontext.SkipSpace(s, 0):]
	if s == "" || s[0] != '{' && s[0] != '[' {
		return Value{}
	}
	decoded := check(s)
	switch {
	case decoded.form != formBad:
		return decoded
	case opensObject(s):
		return Faulty(&Fault{Err: fmt.Errorf("the string holds broken JSON: %w", decoded.Fault())})
	}
	return Value{}
}

// opensObject reports whether text begins with an object's first key, perhaps inside an array.
func opensObject(text string) bool {
	text = strings.TrimPrefix(text, "[")
	text, isObject := strings.CutPrefix(text[jsontext.SkipSpace(text, 0):], "{")
	return isObject && strings.HasPrefix(text[jsontext.SkipSpace(text, 0):], `"`)
}
