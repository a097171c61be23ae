// Package aggregate names the aggregates of a query and computes them. Its
// accumulators are handed values, and merge: however the values are split
// among accumulators, merging those in order gives the same result. They
// also encode, so that the parts may come from other machines.
package aggregate

import (
	"cmp"
	"fmt"

	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// Func is the name of an aggregate function, as a query spells it.
type Func string

// The aggregate functions.
const (
	FuncCount         Func = "count"
	FuncCountDistinct Func = "count_distinct"
	FuncSum           Func = "sum"
	FuncAvg           Func = "avg"
	FuncMin           Func = "min"
	FuncMax           Func = "max"
	FuncPercentile    Func = "percentile"
)

// A Spec describes one aggregate. It reads the items of a field and skips nulls.
type Spec struct {
	Func    Func
	Field   string  // empty for Count
	Percent float64 // of Percentile
	Name    string  // of the result's column; if empty, one such as sum_price
}

// Count counts rows.
func Count() Spec { return Spec{Func: FuncCount} }

// CountOf counts the items of a field.
func CountOf(field string) Spec {
	return Spec{Func: FuncCount, Field: cmp.Or(field, "[]")} // an empty field must be refused, not taken for Count
}

// CountDistinct counts the distinct items of a field, exactly.
func CountDistinct(field string) Spec { return Spec{Func: FuncCountDistinct, Field: field} }

// Sum adds numbers: exactly if all are integers, and else rounding once, at the
// end. A float counts as the decimal that spells it, if 15 digits do.
func Sum(field string) Spec { return Spec{Func: FuncSum, Field: field} }

// Avg is the exact Sum divided by CountOf and rounded once, or null over nothing.
func Avg(field string) Spec { return Spec{Func: FuncAvg, Field: field} }

// Min is the number or time that sorts first, or null over nothing.
func Min(field string) Spec { return Spec{Func: FuncMin, Field: field} }

// Max is the number or time that sorts last, or null over nothing.
func Max(field string) Spec { return Spec{Func: FuncMax, Field: field} }

// Percentile interpolates linearly at rank (n-1)·percent/100 of all n numbers,
// which it keeps in memory. It is null over nothing.
func Percentile(field string, percent float64) Spec {
	return Spec{Func: FuncPercentile, Field: field, Percent: percent}
}

// As names the result's column.
func (s Spec) As(name string) Spec {
	s.Name = name
	return s
}

// Validate says what is wrong with s, leaving the field's syntax aside.
func (s Spec) Validate() error {
	switch {
	case s.New() == nil:
		return fmt.Errorf("unknown aggregate %.40q: there are count, count_distinct, sum, avg, min, max and percentile", s.Func)
	case s.Field == "" && s.Func != FuncCount:
		return fmt.Errorf("%s needs a field", s.Func)
	case s.Func != FuncPercentile && s.Percent != 0:
		return fmt.Errorf("%s takes no number", s.Func)
	case !(0 <= s.Percent && s.Percent <= 100):
		return fmt.Errorf("a percentile lies between 0 and 100, not at %v", s.Percent)
	}
	return nil
}

// Admit returns why the aggregate cannot take an item other than null, or nil if it can.
func (s *Spec) Admit(item semantics.Value) *semantics.Fault {
	if item.Kind() == semantics.KindNumber {
		return nil
	}
	return s.admitOther(item)
}

func (s *Spec) admitOther(item semantics.Value) *semantics.Fault {
	takesTimes := s.Func == FuncMin || s.Func == FuncMax
	switch {
	case item.Kind() == semantics.KindBad || s.Func == FuncCount:
		return item.Fault()
	case s.Func == FuncCountDistinct:
		return item.Check()
	case takesTimes:
		if _, ok := item.SpelledTime(); ok {
			return nil
		}
	}
	wanted, reading := "numbers", semantics.FunctionFor(item)
	if takesTimes {
		wanted = "numbers and times"
	} else if reading == "datetime" {
		reading = ""
	}
	return &semantics.Fault{Err: fmt.Errorf("%s takes %s, not %s", s.Func, wanted, item.Describe()), Function: reading}
}

// An Accumulator computes one aggregate. It is not safe for concurrent use.
type Accumulator interface {
	// Add takes an item that is not null and that the Spec admits.
	Add(item semantics.Value)
	// Merge takes the items of an accumulator from the same Spec, as if they
	// were added now, and leaves that one as it is.
	Merge(later Accumulator)
	// Result is the aggregate of the items so far. It is bad if min or max has had both numbers and times.
	Result() semantics.Value
	// Size is roughly how many bytes the accumulator holds.
	Size() int

	pack(dst []byte) []byte
	unpack(from *pack.Unpacker)
}

// New returns an empty accumulator, or nil if the function is unknown.
func (s Spec) New() Accumulator {
	switch s.Func {
	case FuncCount:
		return new(count)
	case FuncCountDistinct:
		return new(distinct)
	case FuncSum:
		return new(sum)
	case FuncAvg:
		return new(average)
	case FuncMin, FuncMax:
		return &extreme{order: semantics.Order{Descending: s.Func == FuncMax}}
	case FuncPercentile:
		return &percentile{percent: s.Percent}
	}
	return nil
}
