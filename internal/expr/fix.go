package expr

import (
	"errors"
	"fmt"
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
	if e.IsPath() {
		return datetime(e)
	}
	inner := datetime(e.Args[0])
	if !e.isTime() || e.Args[0].Has((*Expr).isTime) {
		inner = e.Args[0].withClock(name)
	}
	call := e.syntax.(plan.Call)
	if e.Calls(function.Datetime) && (len(call.Args) == 1 || isUnit(name) == isUnit(call.Args[1].(plan.Literal).Value.(string))) {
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
