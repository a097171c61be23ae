package semantics

import (
	"cmp"
	"math"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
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
	s, problem := jsontext.CheckAnyBytes(s)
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

// appendRawMembers appends the members of an object in raw text. At the limit it drops
// repeated keys, and fails unless that frees half of the limit.
func appendRawMembers(members []member, s string, limit Limit) ([]member, *Fault) {
	for key, text := range jsontext.Members(s) {
		members = append(members, member{key, Raw(text)})
		if len(members) <= fewMembers {
			continue
		}
		members = mem.Grow(members, 1)
		if limit.Check(len(members)*memberSize) == nil {
			continue
		}
		members = lastOfEachKey(members, limit)
		if fault := limit.Check(2 * len(members) * memberSize); fault != nil {
			return nil, fault
		}
	}
	return members, nil
}

// enter prepares an array or object for a recursive walk, and returns how many levels may lie
// below it. The value is bad if it is too deep. Walking raw text scans each level again
// for every level above it, so deep text is decoded first if the limit allows.
func (v Value) enter(depthLeft int, limit Limit) (Value, int) {
	const decodedSize = 32 // at most, for each byte of text
	switch raw := v.Raw(); {
	case raw == "" && depthLeft == 0:
		return Faulty(cmp.Or(v.Fault(), ErrTooDeep)), 0
	case raw != "" && depthLeft < jsontext.MaxDepth-4 && limit.allows(min(len(raw), math.MaxInt/decodedSize)*decodedSize):
		return Of(decodeUntil(raw, limit)), math.MaxInt
	}
	return v, depthLeft - 1
}

// decodeRaw decodes an array or object. Its strings share one copy of s.
func decodeRaw(s string) any { return decodeUntil(s, Limit{}) }

// decodeUntil is decodeRaw, whose result means nothing once the limit is stopped.
func decodeUntil(s string, limit Limit) any {
	d := decoder{limit: limit}
	decoded, _ := d.value(strings.Clone(s), 0)
	return decoded
}

// decoder stacks the contents of open containers, so that each is allocated
// once, at its final size.
type decoder struct {
	keys   []string
	values []any
	limit  Limit
}

func (d *decoder) value(s string, i int) (decoded any, end int) {
	opener := s[i]
	firstKey, first := len(d.keys), len(d.values)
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
		if d.limit.isStopped() {
			return nil, i
		}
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
