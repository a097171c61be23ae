package expr

import (
	"fmt"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

// Convert applies the functions of an expression that reads one path to what that path reached.
// It returns the two parts of a field.Result, because the compiler keeps those in registers, and not the struct.
func (e *Expr) Convert(v semantics.Value, many bool, a *arena.Arena) (semantics.Value, bool) {
	if e.IsPath() {
		return v, many
	}
	return e.convert(v, many, a)
}

func (e *Expr) convert(v semantics.Value, many bool, a *arena.Arena) (semantics.Value, bool) {
	base := len(a.Values)
	if inner := e.Args[0]; !inner.IsPath() {
		v, many = inner.convert(v, many, a)
		if a.Check(0) != nil {
			return semantics.Faulty(semantics.ErrStopped), false
		}
	}
	if v.IsScalar() {
		v = e.Function.Apply(v, a)
		if e.Then.IsRoot() {
			return v, false
		}
		return e.Then.Walk(v, a)
	}
	start := len(a.Values)
	v, many = e.apply(field.Result{Value: v, Many: many}, a)
	if many && start > base {
		// The list takes the place of the one that it was made from, so that nested calls need room for only two.
		a.Values = append(a.Values[:base], a.Values[start:]...)
		v = semantics.ListFrom(v.Origin(), a.Values[base:])
	}
	return v, many
}

// apply calls a function of one field.
func (e *Expr) apply(in field.Result, a *arena.Arena) (semantics.Value, bool) {
	f := e.Function
	flattens := f.Flatten != nil && !in.Value.IsScalar() && in.Value.Kind() != semantics.KindBad
	if !flattens && !isList(in, f.Params[0]) {
		return e.Then.Walk(f.Apply(in.Value, a), a)
	}
	if flattens && !in.Many && e.omits != nil && e.omits(in.Value) {
		return semantics.Value{}, false
	}
	return in.Map(f.Params[0].Whole, e.Then, a, func(v semantics.Value) semantics.Value {
		if f.Flatten == nil {
			return f.Apply(v, a)
		}
		if !in.Many || e.omits == nil || !e.omits(v) {
			f.Flatten(v, a)
		}
		return semantics.Value{}
	})
}

// isList reports whether a function must be called for each of several values in an argument.
func isList(arg field.Result, p function.Param) bool {
	return arg.Many || arg.Value.Kind() == semantics.KindArray && !p.Whole
}

// Call applies e's function to what each of its Args gave. If one of those goes through an array, the result
// has an item for each of its items. Two such would need a guess at which items belong together, so they are bad.
func (e *Expr) Call(args []field.Result, a *arena.Arena) (semantics.Value, bool) {
	f := e.Function
	if f.Combine == nil {
		return e.apply(args[0], a)
	}
	start, spread := len(a.Values), -1
	for i, arg := range args {
		a.Values = append(a.Values, arg.Value)
		if !isList(arg, f.Field(i)) {
			continue
		}
		if spread >= 0 {
			err := fmt.Errorf("%.80s and %.80s both go through arrays", e.Args[spread], e.Args[i])
			return semantics.Faulty(&semantics.Fault{Err: err, Fix: "pick one element of either"}), false
		}
		spread = i
	}
	values := a.Values[start:]
	if spread < 0 {
		return e.Then.Walk(f.Combine(values, a), a)
	}
	return args[spread].Map(f.Field(spread).Whole, e.Then, a, func(v semantics.Value) semantics.Value {
		values[spread] = v
		return f.Combine(values, a)
	})
}

// For returns an expression that gives a test the same outcome as e, and may leave out candidates that fail it.
func (e *Expr) For(test predicate.Test) *Expr {
	if !e.Calls(function.Text) || test.Literal.Text == "" {
		return e
	}
	narrow := *e
	narrow.omits = test.Literal.NotInTexts()
	return &narrow
}
