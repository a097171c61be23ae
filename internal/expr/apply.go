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
		v = e.applyTo(v, a)
		if e.Then.IsRoot() {
			return v, false
		}
		return e.Then.Walk(v, a)
	}
	start := len(a.Values)
	v, many = e.apply(field.Result{Value: v, Many: many}, a)
	if many && start > base && e.Function.Gives != semantics.KindMissing && e.Function.Gives < semantics.KindArray {
		// The list takes the place of the one that it was made from, so that nested calls need room for only two.
		// An array or object in it could point to that one.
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
		return e.Then.Walk(e.applyTo(in.Value, a), a)
	}
	if flattens && !in.Many && e.omits != nil && e.omits(in.Value) {
		return semantics.Value{}, false
	}
	if f.Flatten == nil {
		return in.Map(f.Params[0].Whole, e.Then, a, func(v semantics.Value) semantics.Value { return e.applyTo(v, a) })
	}
	return in.Flatten(a, func(v semantics.Value) {
		if !in.Many || e.omits == nil || !e.omits(v) {
			f.Flatten(v, a)
		}
	})
}

func (e *Expr) applyTo(v semantics.Value, a *arena.Arena) semantics.Value {
	result := e.Function.Apply(v, a)
	if result.Kind() == semantics.KindBad && !e.Function.IsConversion {
		return e.Blame(result, v)
	}
	return result
}

// isList reports whether a function must be called for each of several values in an argument.
func isList(arg field.Result, p function.Param) bool {
	return !p.Gathers && (arg.Many || arg.Value.Kind() == semantics.KindArray && !p.Whole)
}

// Call applies e's function to what each of its Args gave. If one of those goes through an array, the result has an
// item for each of its items. Two arrays of several would need a guess at which items belong together, so they are bad.
func (e *Expr) Call(args []field.Result, a *arena.Arena) (semantics.Value, bool) {
	f := e.Function
	if f.Apply != nil && len(args) == 1 {
		return e.apply(args[0], a)
	}
	start, spread, several := len(a.Values), -1, -1
	for i, arg := range args {
		a.Values = append(a.Values, arg.Value)
		if arg.Value.IsScalar() {
			continue
		}
		param := f.Field(i)
		hasSeveral := arg.HasSeveral(param.Whole || param.Gathers)
		if hasSeveral && several >= 0 {
			return TwoArrays(e.Args[several], e.Args[i]), false
		}
		if hasSeveral {
			several = i
		}
		if isList(arg, param) {
			a.Values[start+i] = firstOf(arg, param)
			if hasItem(arg, param) && (hasSeveral || spread < 0) {
				spread = i
			}
		}
	}
	values := a.Values[start:]
	if spread < 0 {
		return e.Then.Walk(e.combine(values, a), a)
	}
	return args[spread].Map(f.Field(spread).Whole, e.Then, a, func(v semantics.Value) semantics.Value {
		values[spread] = v
		return e.combine(values, a)
	})
}

// hasItem reports whether a list has a value to call the function for. One that has none counts as missing.
func hasItem(arg field.Result, p function.Param) bool {
	if p.Whole {
		return true
	}
	for range arg.Items {
		return true
	}
	return false
}

// firstOf returns the first of the values that a function is called for.
func firstOf(arg field.Result, p function.Param) semantics.Value {
	first := arg.Value.Index(0)
	if arg.Many && !p.Whole && first.Kind() == semantics.KindArray {
		return first.Index(0)
	}
	return first
}

func (e *Expr) combine(values []semantics.Value, a *arena.Arena) (result semantics.Value) {
	if operate := e.Function.Operate; operate != nil {
		result = operate(values[0], values[1])
	} else {
		result = e.Function.Combine(values, a)
	}
	if result.Kind() == semantics.KindBad {
		return e.Blame(result, values...)
	}
	return result
}

// TwoArrays is the value of an expression in which two others each go through an array of several elements.
func TwoArrays(first, second *Expr) semantics.Value {
	err := fmt.Errorf("%.80s and %.80s both go through arrays, so it is not known which items belong together", first, second)
	return semantics.Faulty(&semantics.Fault{Err: err, Fix: "make a row of each element first, with unnest"})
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
