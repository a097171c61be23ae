package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// Fix words the advice of a fault in what e gave.
func (e *Expr) Fix(fault *semantics.Fault) string {
	if fault.Function == "" {
		return fault.Fix
	}
	call := fmt.Sprintf("%s(%.200s)", fault.Function, e)
	if fault.Argument != "" {
		call = fmt.Sprintf("%.200s", e.withClock(strings.Trim(fault.Argument, `"`)))
	}
	return strings.TrimSuffix("use "+call+", "+fault.Fix, ", ")
}

// Blame returns the bad result of e's function for some values. Advice to put a function around
// the field is worded for the argument that it is about, since around e it would not help.
func (e *Expr) Blame(result semantics.Value, values ...semantics.Value) semantics.Value {
	fault := result.Fault()
	if fault.Function == "" {
		return result
	}
	at := slices.IndexFunc(values, func(v semantics.Value) bool { return v.Fault() == fault })
	if operand, ok := errors.AsType[*function.OperandError](fault.Err); ok && at < 0 {
		at = operand.Index
	}
	return e.Args[max(at, 0)].Worded(fault)
}

// Worded returns a bad value for a fault in what e gave, with its advice in words.
func (e *Expr) Worded(fault *semantics.Fault) semantics.Value {
	if fault.Function == "" {
		return semantics.Faulty(fault)
	}
	return semantics.Faulty(&semantics.Fault{Err: fault.Err, Fix: e.Fix(fault)})
}

// FixInCondition is Fix where e stands in a condition, which any(...) can take through a second array.
func (e *Expr) FixInCondition(fault *semantics.Fault) string {
	if crossing, ok := errors.AsType[*field.SecondArrayError](fault.Err); ok {
		return fmt.Sprintf("write any(%.200s, %.200s ...)", crossing.Outer, crossing.Inner)
	}
	return e.Fix(fault)
}

// withClock returns e with a unit or a zone where it first makes a time. A unit replaces any other unit, and a zone any other zone.
func (e *Expr) withClock(name string) plan.Expr {
	datetime := func(of *Expr) plan.Expr {
		return plan.Call{Name: function.Datetime, Args: []plan.Expr{of.syntax, plan.Literal{Value: name}}}
	}
	if e.Function == nil || !e.Function.IsConversion {
		return datetime(e)
	}
	inner := datetime(e.Args[0])
	if !e.isTime() || e.Args[0].Has((*Expr).isTime) {
		inner = e.Args[0].withClock(name)
	}
	call := e.syntax.(plan.Call)
	if e.Calls(function.Datetime) && (len(call.Args) == 1 || isUnit(name) == isUnit(NewConstant(call.Args[1]).Value.Str())) {
		return inner
	}
	call.Args = append([]plan.Expr{inner}, call.Args[1:]...)
	return call
}

func (e *Expr) isTime() bool {
	kind, _ := e.Gives()
	return kind == semantics.KindTime
}

func isUnit(name string) bool {
	clock, _ := function.ClockNamed(name)
	return clock.Unit != 0
}
