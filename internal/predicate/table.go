package predicate

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/semantics"
)

// A Table finds which of many keys a value equals, as == would. Once it is filled, any goroutine may use it.
type Table struct {
	// The places of the keys: by their own bytes, by those of the times that they spell, and by those of what they only look like.
	equal, spelled, alike map[string]int
	keys                  []semantics.Value
}

// ambiguous is the place of a time that several keys spell.
const ambiguous = -1

// Add takes the next key, which must have no fault, and not change afterwards. It returns the place of
// the first that is equal, which is its own if it is new. Null and missing take a place, and are never found.
func (t *Table) Add(key semantics.Value) (first int) {
	place := len(t.keys)
	t.keys = append(t.keys, key)
	if key.IsNull() {
		return place
	}
	bytes := string(scalarKey(nil, key))
	if earlier, isTaken := t.equal[bytes]; isTaken {
		return earlier
	}
	put(&t.equal, bytes, place)
	if instant, isTime := key.SpelledTime(); isTime {
		bytes = string(scalarKey(nil, instant))
		if _, isTaken := t.spelled[bytes]; isTaken {
			t.spelled[bytes] = ambiguous
		} else {
			put(&t.spelled, bytes, place)
		}
	} else if alike, ok := key.LookAlike(false); ok {
		put(&t.alike, string(scalarKey(nil, alike)), place)
	}
	return place
}

// Kinds returns those that the keys have, null and missing aside.
func (t *Table) Kinds() (kinds []semantics.Kind) {
	for _, key := range t.keys {
		if !key.IsNull() && !slices.Contains(kinds, key.Kind()) {
			kinds = append(kinds, key.Kind())
		}
	}
	return kinds
}

func put(m *map[string]int, key string, place int) {
	if *m == nil {
		*m = map[string]int{}
	}
	(*m)[key] = place
}

// Find returns the place of the key that a value equals, if there is one. A value that only looks like a key has a fault.
func (t *Table) Find(v semantics.Value, limit semantics.Limit) (place int, isFound bool, _ *semantics.Fault) {
	var buffer [128]byte
	bytes, fault := v.AppendKeyWithin(buffer[:0], limit)
	if fault != nil {
		return 0, false, fault
	}
	if v.Kind() == semantics.KindTime {
		place, isFound = t.spelled[string(bytes)]
		if place == ambiguous {
			return 0, false, &semantics.Fault{Err: fmt.Errorf("several keys of the table spell %s", v.Describe())}
		}
		return place, isFound, nil
	}
	if place, isFound = t.equal[string(bytes)]; isFound {
		return place, true, nil
	}
	place, isFound = t.alike[string(bytes)]
	if alike, ok := v.LookAlike(false); ok {
		bytes = scalarKey(buffer[:0], alike)
		place, isFound = t.equal[string(bytes)]
		if other, isAlike := t.alike[string(bytes)]; isAlike && t.keys[other].Kind() != v.Kind() {
			place, isFound = other, true // a string and a wrapper of one number
		}
	}
	if isFound {
		why := lookAlikeFault(v, []Operand{{Value: t.keys[place]}})
		return 0, false, &semantics.Fault{Err: fmt.Errorf("%w, a key of the table", why.Err), Function: why.Function}
	}
	if t.spelled != nil {
		if instant, isTime := v.SpelledTime(); isTime { // it equals a key that is a time, and no other string
			place, isFound = t.equal[string(scalarKey(buffer[:0], instant))]
		}
	}
	return place, isFound, nil
}
