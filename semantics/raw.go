package semantics

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// Raw returns a view of s, which must be one validated JSON value with no
// white space around it.
func Raw(s string) Value {
	switch s[0] {
	case '"':
		v, _ := RawAt(s, 0)
		return v
	case '{':
		return textual(formRawObject, s, borrowed)
	case '[':
		return textual(formRawArray, s, borrowed)
	case 't':
		return Bool(true)
	case 'f':
		return Bool(false)
	case 'n':
		return Null()
	}
	return numeral(s)
}

// checkedRaw is Raw for text that has not been validated.
func checkedRaw(s string) Value {
	s, problem := jsontext.Check(s)
	if problem != "" {
		return faultyf("%s", problem)
	}
	return Raw(s)
}

// RawAt returns the value that begins at s[i] in validated text, and its end.
func RawAt(s string, i int) (Value, int) {
	if s[i] == '"' {
		text, end := jsontext.StringAt(s, i)
		return BorrowedString(text), end
	}
	end := jsontext.SkipValue(s, i)
	return Raw(s[i:end]), end
}

// rawMember reads the whole object, because the last duplicate wins.
func rawMember(s, key string) Value {
	var found string
	for name, text := range jsontext.Members(s) {
		if name == key {
			found = text
		}
	}
	if found == "" {
		return Value{}
	}
	return Raw(found)
}

func appendRawMembers(members []member, s string) []member {
	for key, text := range jsontext.Members(s) {
		members = append(members, member{key, Raw(text)})
	}
	return members
}

// isDeepRaw reports whether a recursion with so much room left should decode v.
// Walking raw text passes over each level again for every level above it.
func (v Value) isDeepRaw(room int) bool { return v.Raw() != "" && room < jsontext.MaxDepth-4 }

// decodeRaw decodes an array or object. Its strings share one copy of s.
func decodeRaw(s string) any {
	var d decoder
	decoded, _ := d.value(strings.Clone(s), 0)
	return decoded
}

// decoder stacks the contents of open containers, so that each is allocated
// once, at its final size.
type decoder struct {
	keys   []string
	values []any
}

func (d *decoder) value(s string, i int) (decoded any, end int) {
	opener, firstKey, first := s[i], len(d.keys), len(d.values)
	switch opener {
	case '"':
		return jsontext.StringAt(s, i)
	case '{', '[':
	default:
		v, end := RawAt(s, i)
		return v.scalarAny(), end
	}
	if d.values == nil {
		d.keys, d.values = make([]string, 0, 16), make([]any, 0, 16)
	}
	i, more := jsontext.Next(s, i+1)
	for ; more; i, more = jsontext.Next(s, i) {
		if opener == '{' {
			var key string
			key, i = jsontext.KeyAt(s, i)
			d.keys = append(d.keys, key)
		}
		decoded, i = d.value(s, i)
		d.values = append(d.values, decoded)
	}
	keys, values := d.keys[firstKey:], d.values[first:]
	d.keys, d.values = d.keys[:firstKey], d.values[:first]
	if opener == '[' {
		return append([]any{}, values...), i
	}
	object := make(map[string]any, len(keys))
	for n, key := range keys {
		object[key] = values[n]
	}
	return object, i
}
