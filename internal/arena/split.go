package arena

import (
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// A Split remembers where the members of one raw object lie, so that reading several takes one pass over it.
type Split struct {
	object  string
	members []member
}

type member struct{ key, text string }

// mostMembers bounds the memory. An object with more is not remembered.
const mostMembers = 64

// At returns the object that begins at s[i] in valid text, and its end. It is remembered until Forget, which must come before the text changes.
func (m *Split) At(s string, i int) (_ semantics.Value, end int) {
	start := i
	m.members = m.members[:0]
	i, more := jsontext.Next(s, i+1)
	for ; more; i, more = jsontext.Next(s, i) {
		key, value := jsontext.KeyAt(s, i)
		i = jsontext.SkipValue(s, value)
		if len(m.members) <= mostMembers {
			m.members = append(m.members, member{key, s[value:i]})
		}
	}
	m.object = s[start:i]
	if len(m.members) > mostMembers {
		m.Forget()
	}
	return semantics.Raw(s[start:i]), i
}

// Forget ends the memory of the object.
func (m *Split) Forget() { m.object = "" }

// Key is object.Key.
func (m *Split) Key(object semantics.Value, key string) semantics.Value {
	if raw := object.Raw(); raw == "" || len(raw) != len(m.object) || jsontext.Offset(m.object, raw) != 0 {
		return object.Key(key)
	}
	for i := len(m.members) - 1; i >= 0; i-- { // the last of a repeated key counts
		if m.members[i].key == key {
			return semantics.Raw(m.members[i].text)
		}
	}
	return semantics.Value{}
}
