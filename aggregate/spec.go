// Package aggregate names the aggregates of a query and computes them. Its
// accumulators are handed values, and merge: however the values are split
// among accumulators, merging those in order gives the same result. They
// also encode, so that the parts may come from other machines.
package aggregate

import (
	"fmt"

	"github.com/winnow/winnow/semantics"
)

// Func is the name of an aggregate function, as a query spells it.
type Func string

// A Spec describes one aggregate. It reads the items of a field and skips nulls.
type Spec struct {
	Func    Func
	Field   string  // empty for Count
	Key     string  // of MinBy and MaxBy
	Percent float64 // of Percentile
	Name    string  // of the result's column; if empty, one such as sum_price
}

// As names the result's column.
func (s Spec) As(name string) Spec {
	s.Name = name
	return s
}

// Validate says what is wrong with s, leaving the field's syntax aside.
func (s Spec) Validate() error {
	d := s.Func.Descriptor()
	switch {
	case d == nil:
		return unknown(s.Func)
	case s.Field == "" && !d.CountsRows:
		return fmt.Errorf("%s needs a field", s.Func)
	case s.Key == "" && d.TakesKey:
		return fmt.Errorf("%s needs a key after its field", s.Func)
	case s.Key != "" && !d.TakesKey:
		return fmt.Errorf("%s takes no key", s.Func)
	case !d.TakesPercent && s.Percent != 0:
		return fmt.Errorf("%s takes no number", s.Func)
	case !(0 <= s.Percent && s.Percent <= 100):
		return fmt.Errorf("a percentile lies between 0 and 100, not at %v", s.Percent)
	}
	return nil
}

// Admit is that of the descriptor, for a valid Spec.
func (s *Spec) Admit(item semantics.Value) *semantics.Fault { return s.Func.Descriptor().Admit(item) }

// New returns an empty accumulator, or nil if the function is unknown.
func (s Spec) New() Accumulator {
	if d := s.Func.Descriptor(); d != nil {
		return d.New(s.Percent)
	}
	return nil
}
