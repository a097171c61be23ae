package function

import (
	"fmt"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// The checker puts these functions around an expression by itself. No query can call them.
var (
	// WhenTrue gives no value for false, so that count counts the rows that meet a condition.
	WhenTrue = implicit("when true", semantics.KindBool, func(v semantics.Value) semantics.Value {
		if v.Kind() == semantics.KindBool && !v.IsTrue() {
			return semantics.Value{}
		}
		return v
	})
	// InSeconds is for what stands beside a duration, and may be a difference of times.
	InSeconds = implicit("in seconds", semantics.KindNumber, func(v semantics.Value) semantics.Value {
		if n, isWhole := v.Int64(); isWhole && n == 0 { // the same in any unit, and the sum of nothing
			return v
		}
		return inSeconds(v)
	})
	// TimeOrSeconds is for what a duration is added to.
	TimeOrSeconds = implicit("as a time or in seconds", semantics.KindMissing, func(v semantics.Value) semantics.Value {
		if v.SpellsTime() {
			return v
		}
		return inSeconds(v)
	})
)

// AsOperandOf returns the function that reads strings as f does those that it is tested against.
func AsOperandOf(f *Function) *Function {
	return implicit("as "+f.Name, semantics.KindMissing, func(v semantics.Value) semantics.Value {
		if v.Kind() == semantics.KindString {
			return f.ReadOperand(v)
		}
		return v
	})
}

// ReadBy returns the function that reads the operand of a field of times.
func ReadBy(clock semantics.Clock) *Function {
	return implicit("as a time", semantics.KindTime, clock.Read)
}

func implicit(name string, gives semantics.Kind, apply func(semantics.Value) semantics.Value) *Function {
	return &Function{
		Name:      name,
		Params:    []Param{{Name: "x"}},
		Gives:     gives,
		Cost:      1,
		KeepsUnit: true,
		Apply:     func(v semantics.Value, _ *arena.Arena) semantics.Value { return apply(v) },
	}
}

func inSeconds(v semantics.Value) semantics.Value {
	switch {
	case v.IsNull():
		return semantics.Value{}
	case v.Unit() == semantics.Seconds || v.Kind() == semantics.KindBad:
		return v
	case v.IsDuration():
		return semantics.ReadDuration(v).In(semantics.Seconds)
	}
	return semantics.Faulty(&semantics.Fault{
		Err: fmt.Errorf("%s stands beside a duration, and is not known to be in seconds", v.Describe()),
		Fix: "read epochs with datetime(...), or write a plain number in the place of the duration",
	})
}

// Durations is the domain of a time.Duration in a function of the caller's, for which a query may write one.
var Durations = Domain{Name: "a duration", Kinds: []semantics.Kind{semantics.KindNumber, semantics.KindString}}

// MayHave reports whether some value of a kind is in the domain.
func (d Domain) MayHave(kind semantics.Kind) bool {
	return d.Has(kind) || kind == semantics.KindString && d.Has(semantics.KindTime) || kind == semantics.KindObject && d.Wrapper != ""
}
