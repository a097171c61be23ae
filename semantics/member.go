package semantics

import (
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/casefold"
)

// scalarKeySize is room for the key of any scalar but a string.
const scalarKeySize = 16

// set holds the operands of == or in.
type set struct {
	strings    map[string]bool // folded, if ignoreCase
	keys       map[string]bool // of the other values, and of the times that strings spell
	alikes     map[string]bool // the keys of the numbers and booleans that strings look like
	relative   map[time.Duration]bool
	kinds      [KindBad + 1]bool
	mayBeAlike [KindBad + 1]bool // the kinds of candidate that can look like an operand
	ignoreCase bool
	limit      Limit // past which a candidate is larger than any operand
}

// bindSet tests for equality with one of the operands. Missing counts as
// null, and a time equals a string that spells the same instant. A candidate
// that equals none and is the look-alike of one is Bad.
func (t *Test) bindSet(ignoreCase bool) error {
	t.set = &set{ignoreCase: ignoreCase}
	if len(t.operands) > 0 && t.operands[0].Kind() == KindString {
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

// fastest returns judge, or a quicker form of it for a single operand.
func (s *set) fastest(operands []Operand) Predicate {
	if len(operands) != 1 {
		return s.judge
	}
	only := operands[0].Value
	if only.form == formString && !s.ignoreCase {
		want := only.text()
		return func(v Value, now *time.Time) Truth {
			if v.form == formString {
				return truth(v.text() == want)
			}
			return s.judge(v, now)
		}
	}
	if only.form == formBool {
		return func(v Value, now *time.Time) Truth {
			if v.form <= formBool {
				return truth(v.form == formBool && v.num == only.num)
			}
			return s.judge(v, now)
		}
	}
	if f, ok := finiteFloat(only); ok {
		return floatRange(f, f, s.judge)
	}
	return s.judge
}

func (s *set) add(o Operand) *Fault {
	v := o.Value
	s.kinds[o.Kind()] = true
	switch o.Kind() {
	case KindString:
		s.addString(v)
		return nil
	case KindNumber:
		s.mayBeAlike[KindString], s.mayBeAlike[KindObject] = true, true
	case KindBool:
		s.mayBeAlike[KindString] = true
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

// until returns judge for a caller that may lose interest.
func (s *set) until(stop *atomic.Bool) Predicate {
	own := *s
	own.limit.Stop = stop
	return own.judge
}

func (s *set) addString(v Value) {
	text := v.text()
	if s.ignoreCase {
		text = string(casefold.Append(nil, text))
	}
	insert(&s.strings, text)
	if t, ok := v.SpelledTime(); ok {
		s.kinds[KindTime] = true
		insert(&s.keys, string(t.appendScalarKey(nil)))
	} else if alike, ok := v.LookAlike(s.ignoreCase); ok {
		s.mayBeAlike[alike.Kind()] = true
		s.mayBeAlike[KindObject] = s.mayBeAlike[KindObject] || alike.Kind() == KindNumber
		insert(&s.alikes, string(alike.appendScalarKey(nil)))
	}
}

func insert[K comparable](m *map[K]bool, key K) {
	if *m == nil {
		*m = map[K]bool{}
	}
	(*m)[key] = true
}

func (s *set) judge(v Value, now *time.Time) Truth {
	outcome := s.has(v, now)
	if outcome == False && s.mayBeAlike[v.Kind()] && s.hasLookAlike(v) {
		return Bad
	}
	return outcome
}

func (s *set) hasLookAlike(v Value) bool {
	var room [scalarKeySize]byte
	if v.Kind() == KindNumber || v.Kind() == KindBool {
		return s.alikes[string(v.appendScalarKey(room[:0]))]
	}
	alike, ok := v.LookAlike(s.ignoreCase)
	if !ok {
		return false
	}
	key := alike.appendScalarKey(room[:0])
	return s.keys[string(key)] || v.Kind() == KindObject && s.alikes[string(key)]
}

func (s *set) has(v Value, now *time.Time) Truth {
	var room [128]byte
	switch {
	case v.IsNull():
		return truth(s.kinds[KindNull])
	case !s.kinds[v.Kind()]:
		return v.unlessBad(false)
	case v.form == formString && s.ignoreCase:
		return truth(s.strings[string(casefold.Append(room[:0], v.text()))])
	case v.form == formString:
		return truth(s.strings[v.text()])
	}
	if s.relative != nil && v.form == formTime {
		// Sub gives its bound for a time that is further off.
		if offset := v.time().Sub(*now); s.relative[offset] && now.Add(offset).Equal(v.time()) {
			return True
		}
	}
	key, fault := v.AppendKeyWithin(room[:0], s.limit)
	if fault == ErrTooLarge && v.Check() == nil {
		return False
	}
	if fault != nil {
		return Bad
	}
	return truth(s.keys[string(key)])
}
