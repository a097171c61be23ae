package predicate

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/semantics"
)

// scalarKeySize is enough bytes for the key of any ordinary scalar but a string.
const scalarKeySize = 16

// A set holds the operands of == or in.
type set struct {
	strings    map[string]bool // folded, if ignoreCase
	keys       map[string]bool // of the other values, and of the times that strings spell
	alikes     map[string]bool // the keys of the numbers and booleans that strings look like
	relative   map[time.Duration]bool
	kinds      [semantics.KindBad + 1]bool
	mayBeAlike [semantics.KindBad + 1]bool // the kinds of candidate that can look like an operand
	ignoreCase bool
	limit      semantics.Limit // a candidate that passes it is larger than any operand, so it equals none
}

// bindSet tests for equality with one of the operands. Missing counts as null,
// and a time equals a string that spells the same instant. A candidate that equals
// no operand but looks like one, as "503" looks like 503, is Bad.
func (t *Test) bindSet(ignoreCase bool) error {
	t.set = &set{ignoreCase: ignoreCase}
	if len(t.operands) > 0 && t.operands[0].Kind() == semantics.KindString {
		t.set.strings = make(map[string]bool, len(t.operands))
	}
	for _, o := range t.operands {
		if fault := t.set.add(o); fault != nil {
			return fault
		}
	}
	t.Predicate = t.set.fastest(t.operands)
	return nil
}

// fastest returns the set's predicate, with a fast path in front if there is a single operand.
func (s *set) fastest(operands []Operand) Predicate {
	if len(operands) != 1 {
		return s.predicate
	}
	only := operands[0].Value
	if only.Kind() == semantics.KindString && !s.ignoreCase {
		want := only.Str()
		return func(v semantics.Value, now *time.Time) Truth {
			if v.Kind() == semantics.KindString {
				return truth(v.Str() == want)
			}
			return s.predicate(v, now)
		}
	}
	if only.Kind() == semantics.KindBool {
		want := only.IsTrue()
		return func(v semantics.Value, now *time.Time) Truth {
			if v.Kind() <= semantics.KindBool {
				return truth(v.Kind() == semantics.KindBool && v.IsTrue() == want)
			}
			return s.predicate(v, now)
		}
	}
	if f, ok := finiteFloat(only); ok {
		return floatRange(f, f, s.predicate)
	}
	return s.predicate
}

func (s *set) add(o Operand) *semantics.Fault {
	v := o.Value
	s.kinds[o.Kind()] = true
	switch o.Kind() {
	case semantics.KindString:
		s.addString(v)
		return nil
	case semantics.KindNumber:
		s.mayBeAlike[semantics.KindString], s.mayBeAlike[semantics.KindObject] = true, true
	case semantics.KindBool:
		s.mayBeAlike[semantics.KindString] = true
	}
	if o.Relative {
		insert(&s.relative, o.FromNow)
		return nil
	}
	key, fault := v.AppendKey(make([]byte, 0, scalarKeySize))
	insert(&s.keys, string(key))
	const mostPerByte = 32 // a member takes 4 bytes of a key or more, and 40 to sort, twice over
	s.limit.Bytes = max(s.limit.Bytes, mostPerByte*len(key))
	return fault
}

// until returns a predicate that gives up on a large value once stop is set.
func (s *set) until(stop *atomic.Bool) Predicate {
	own := *s
	own.limit.Stop = stop
	return own.predicate
}

func (s *set) addString(v semantics.Value) {
	text := v.Str()
	if s.ignoreCase {
		text = string(casefold.Append(nil, text))
	}
	insert(&s.strings, text)
	if t, ok := v.SpelledTime(); ok {
		s.kinds[semantics.KindTime] = true
		insert(&s.keys, string(scalarKey(nil, t)))
	} else if alike, ok := v.LookAlike(s.ignoreCase); ok {
		s.mayBeAlike[alike.Kind()] = true
		s.mayBeAlike[semantics.KindObject] = s.mayBeAlike[semantics.KindObject] || alike.Kind() == semantics.KindNumber
		insert(&s.alikes, string(scalarKey(nil, alike)))
	}
}

// scalarKey returns the key of a scalar, which has no fault, in buffer if it fits.
func scalarKey(buffer []byte, v semantics.Value) []byte {
	key, _ := v.AppendKey(buffer)
	return key
}

func insert[K comparable](m *map[K]bool, key K) {
	if *m == nil {
		*m = map[K]bool{}
	}
	(*m)[key] = true
}

func (s *set) predicate(v semantics.Value, now *time.Time) Truth {
	outcome := s.has(v, now)
	if outcome == False && s.mayBeAlike[v.Kind()] && s.hasLookAlike(v) {
		return Bad
	}
	return outcome
}

func (s *set) hasLookAlike(v semantics.Value) bool {
	var buffer [scalarKeySize]byte
	if v.Kind() == semantics.KindNumber || v.Kind() == semantics.KindBool {
		return s.alikes[string(scalarKey(buffer[:0], v))]
	}
	alike, ok := v.LookAlike(s.ignoreCase)
	if !ok {
		return false
	}
	key := scalarKey(buffer[:0], alike)
	return s.keys[string(key)] || v.Kind() == semantics.KindObject && s.alikes[string(key)]
}

func (s *set) has(v semantics.Value, now *time.Time) Truth {
	var buffer [128]byte
	switch {
	case v.IsNull():
		return truth(s.kinds[semantics.KindNull])
	case !s.kinds[v.Kind()]:
		return unlessBad(v, false)
	case v.Kind() == semantics.KindString && s.ignoreCase:
		return truth(s.strings[string(casefold.Append(buffer[:0], v.Str()))])
	case v.Kind() == semantics.KindString:
		return truth(s.strings[v.Str()])
	}
	if s.relative != nil && v.Kind() == semantics.KindTime {
		// Sub gives its bound for a time that is further off.
		if offset := v.Time().Sub(*now); s.relative[offset] && now.Add(offset).Equal(v.Time()) {
			return True
		}
	}
	key, fault := v.AppendKeyWithin(buffer[:0], s.limit)
	if fault == semantics.ErrTooLarge && v.Check() == nil {
		return False
	}
	if fault != nil {
		return Bad
	}
	return truth(s.keys[string(key)])
}

// lookAlikeFault explains a candidate that equals no operand, and looks like one.
func lookAlikeFault(v semantics.Value, operands []Operand) *semantics.Fault {
	plain := func(v semantics.Value) semantics.Value {
		if alike, ok := v.LookAlike(true); ok {
			return alike
		}
		return v
	}
	i := slices.IndexFunc(operands, func(o Operand) bool {
		return o.Kind() != v.Kind() && plain(v).IsScalar() && semantics.Equal(plain(o.Value), plain(v))
	})
	if i < 0 {
		return semantics.ErrStopped // the only other way for == to be Bad
	}
	operand := operands[i].Value
	fault := &semantics.Fault{Err: fmt.Errorf("%s only looks like %s", v.Describe(), operand.Describe())}
	isOneKind := !slices.ContainsFunc(operands, func(o Operand) bool { return o.Kind() != operand.Kind() && o.Kind() != semantics.KindNull })
	switch {
	case isOneKind && operand.Kind() == semantics.KindNumber:
		fault.Function = "number"
	case isOneKind && operand.Kind() == semantics.KindString && semantics.Equal(semantics.ReadText(v), operand):
		fault.Function = "text"
	}
	if !v.IsScalar() || !operand.IsScalar() {
		return fault
	}
	fault.Fix = fmt.Sprintf("name both, as in the list [%.50s, %.50s]", asWritten(operand), asWritten(v))
	if fault.Function != "" {
		fault.Fix = "or " + fault.Fix
	}
	return fault
}

// asWritten writes a number, a boolean or a string that looks like one, as a query would.
func asWritten(v semantics.Value) string {
	if v.Kind() == semantics.KindString {
		return `"` + v.Str() + `"`
	}
	return semantics.ReadText(v).Str()
}
