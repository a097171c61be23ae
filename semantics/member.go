package semantics

import (
	"time"
)

// set holds the operands of == or in.
type set struct {
	strings    map[string]bool // folded, if ignoreCase
	keys       map[string]bool // of the other values, and of the times that strings spell
	relative   map[time.Duration]bool
	kinds      [KindBad + 1]bool
	ignoreCase bool
}

// memberOf tests for equality with one of the operands. Missing counts as
// null, and a time equals a string that spells the same instant.
func memberOf(operands []Operand, ignoreCase bool) (Judge, error) {
	s := &set{ignoreCase: ignoreCase}
	for _, o := range operands {
		if fault := s.add(o); fault != nil {
			return nil, fault
		}
	}
	if len(operands) != 1 {
		return s.has, nil
	}
	only := operands[0].Value
	if only.form == formString && !ignoreCase {
		want := only.text()
		return func(v Value, now *time.Time) Truth {
			if v.form == formString {
				return truth(v.text() == want)
			}
			return s.has(v, now)
		}, nil
	}
	if only.form == formBool {
		return func(v Value, _ *time.Time) Truth { return v.unlessBad(v.form == formBool && v.num == only.num) }, nil
	}
	if f, ok := finiteFloat(only); ok {
		return floatRange(f, f, s.has), nil
	}
	return s.has, nil
}

func (s *set) add(o Operand) *Fault {
	v := o.Value
	s.kinds[o.Kind()] = true
	if o.Relative {
		insert(&s.relative, o.FromNow)
		return nil
	}
	if v.form == formString {
		text := v.text()
		if s.ignoreCase {
			text = string(AppendFolded(nil, text))
		}
		insert(&s.strings, text)
		var isTime bool
		if v, isTime = v.SpelledTime(); !isTime {
			return nil
		}
		s.kinds[KindTime] = true
	}
	key, fault := v.AppendKey(nil)
	insert(&s.keys, string(key))
	return fault
}

func insert[K comparable](m *map[K]bool, key K) {
	if *m == nil {
		*m = map[K]bool{}
	}
	(*m)[key] = true
}

func (s *set) has(v Value, now *time.Time) Truth {
	var room [128]byte
	switch {
	case v.IsNull():
		return truth(s.kinds[KindNull])
	case !s.kinds[v.Kind()]:
		return v.unlessBad(false)
	case v.form == formString && s.ignoreCase:
		return truth(s.strings[string(AppendFolded(room[:0], v.text()))])
	case v.form == formString:
		return truth(s.strings[v.text()])
	}
	if s.relative != nil && v.form == formTime {
		// Sub gives its bound for a time that is further off.
		if offset := v.time().Sub(*now); s.relative[offset] && now.Add(offset).Equal(v.time()) {
			return True
		}
	}
	key, fault := v.AppendKey(room[:0])
	if fault != nil {
		return Bad
	}
	return truth(s.keys[string(key)])
}
