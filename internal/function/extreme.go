package function

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

var errNumbersAndTimes = errors.New("the arguments are both numbers and times")

// An extreme is least or greatest, for one call.
type extreme struct {
	name    string
	order   semantics.Order
	byBytes bool
}

func extremeFunction(name string, order semantics.Order) *Function {
	e := extreme{name: name, order: order}
	return &Function{
		Name:      name,
		Help:      "the " + name + " of the numbers or times that have a value",
		Params:    []Param{{Name: "a", Takes: Ordered}, {Name: "b", Takes: Ordered, Repeats: true}},
		Cost:      4,
		KeepsUnit: true,
		Combine:   e.pick,
		Bind:      e.bind,
	}
}

func (e extreme) bind(f *Function, args []Argument) error {
	e.byBytes = slices.ContainsFunc(args, func(arg Argument) bool { return arg.IsText })
	f.Combine = e.pick
	constants := make([]semantics.Value, len(args))
	kinds := make([]semantics.Kind, len(args))
	for i, arg := range args {
		constants[i], kinds[i] = arg.Constant, arg.Gives
		if !arg.Constant.IsNull() {
			kinds[i] = arg.Constant.Kind()
		}
	}
	switch kinds = slices.Compact(kinds); {
	case e.byBytes:
		f.Params = []Param{{Name: "a", Takes: Strings}, {Name: "b", Takes: Strings, Repeats: true}}
		f.Gives = semantics.KindString
	case len(kinds) == 1 && Ordered.Has(kinds[0]):
		f.Gives = kinds[0]
	}
	if fault := e.pick(constants, nil).Fault(); fault != nil {
		return fault.Err
	}
	return nil
}

// pick keeps the first of equal arguments, and a NaN beats any other.
func (e extreme) pick(args []semantics.Value, _ *arena.Arena) semantics.Value {
	for _, v := range args {
		if v.Kind() == semantics.KindBad {
			return v
		}
	}
	var best, bestRank semantics.Value
	var units semantics.Unit
	for _, v := range args {
		if v.IsNull() {
			continue
		}
		rank := e.rank(v)
		units |= v.Unit()
		switch {
		case rank.Kind() == semantics.KindBad:
			return rank
		case !best.IsNull() && rank.Kind() != bestRank.Kind():
			return e.refuse(errNumbersAndTimes, Datetime)
		case units == semantics.Seconds|semantics.Nanoseconds:
			return e.refuse(errTwoUnits, Duration)
		case best.IsNull() || Beats(e.order, e.byBytes, rank, bestRank):
			best, bestRank = v, rank
		}
	}
	return best
}

// Beats reports whether a value takes the place of the least so far in an order. A NaN beats any other, and a tie does not.
// If byBytes is set, both must be strings.
func Beats(order semantics.Order, byBytes bool, v, best semantics.Value) bool {
	switch {
	case !byBytes:
		return !best.IsNaN() && (v.IsNaN() || order.Compare(v, best) < 0)
	case order.Descending:
		return v.Str() > best.Str()
	}
	return v.Str() < best.Str()
}

// rank returns v with a spelled time parsed, or a bad value if it has no place in the order.
func (e extreme) rank(v semantics.Value) semantics.Value {
	switch {
	case e.byBytes && v.Kind() == semantics.KindString, !e.byBytes && v.Kind() == semantics.KindNumber:
		return v
	case e.byBytes:
		return e.refuse(fmt.Errorf("beside text(...), %s takes a string, not %s", e.name, v.Describe()), Text)
	}
	if t, isTime := v.SpelledTime(); isTime {
		return t
	}
	conversion := semantics.FunctionFor(v)
	if conversion == "" && v.Kind() == semantics.KindString {
		conversion = Text
	}
	return e.refuse(fmt.Errorf("%s takes %s, not %s", e.name, Ordered.Name, v.Describe()), conversion)
}

func (e extreme) refuse(err error, conversion string) semantics.Value {
	fault := &semantics.Fault{Err: err}
	if conversion != "" {
		fault.Fix = fmt.Sprintf("to convert them, write %[1]s(%[2]s(...), %[2]s(...))", e.name, conversion)
	}
	return semantics.Faulty(fault)
}
