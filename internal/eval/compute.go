package eval

import (
	"cmp"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A compute is Getter.Get for an expression that is more than functions of one path.
type compute func(*row.Row) (v semantics.Value, many bool)

func newCompute(e *expr.Expr, scope Scope) compute {
	switch e.Form {
	case expr.OfConstant:
		return func(*row.Row) (semantics.Value, bool) { return e.Value, false }
	case expr.OfNow:
		return func(r *row.Row) (semantics.Value, bool) { return semantics.Time(r.Now.Add(e.FromNow).UTC()), false }
	case expr.OfCondition:
		return outcomeOf(new(Compiler).Compile(e.Cond, scope))
	}
	c := &call{Expr: e, args: NewGetters(e.Args, scope), tested: testedBy(e.Args, scope.Halted)}
	switch {
	case e.Cond != nil:
		return c.selection(new(Compiler).Compile(e.Cond, scope.OfItems()))
	case e.Function.Next != nil:
		return c.choose
	case e.Function.Operate != nil:
		return c.operation()
	case e.Function.Apply != nil && len(c.args) == 1:
		return c.unary
	}
	return c.general
}

func outcomeOf(cond Condition) compute {
	return func(r *row.Row) (semantics.Value, bool) {
		outcome := cond.Holds(r)
		if outcome == predicate.Bad {
			return badValue(r.Cause), false
		}
		return semantics.Bool(outcome == predicate.True), false
	}
}

func badValue(cause *row.Cause) semantics.Value {
	bad := cause.Explain()
	return semantics.Faulty(&semantics.Fault{Err: bad.Err, Fix: bad.Fix})
}

// A call is a function with its arguments compiled.
type call struct {
	*expr.Expr
	args   []Getter
	tested [][]testedField // for each argument, or nil if none has a condition in it
}

var stopped = semantics.Faulty(semantics.ErrStopped)

func (c *call) unary(r *row.Row) (semantics.Value, bool) {
	v, many := c.args[0].Get(r)
	if r.IsHalted() {
		return stopped, false
	}
	return c.Call([]field.Result{{Value: v, Many: many}}, &r.Arena)
}

func (c *call) general(r *row.Row) (semantics.Value, bool) {
	args := make([]field.Result, 0, 4) // up to this many need no allocation
	for i := range c.args {
		v, many := c.args[i].Get(r)
		if fault := r.Arena.Exceeded(0); fault != nil {
			return semantics.Faulty(fault), false
		}
		args = append(args, field.Result{Value: v, Many: many})
	}
	return c.apply(r, args)
}

func (c *call) apply(r *row.Row, args []field.Result) (semantics.Value, bool) {
	for i := 0; i < len(args) && c.tested != nil; i++ {
		if args[i].HasSeveral(c.Function.Field(i).Whole) {
			if bad := c.refuseTested(r, i, len(args)); bad.Kind() == semantics.KindBad {
				return bad, false
			}
		}
	}
	return c.Call(args, &r.Arena)
}

// operation is general for arithmetic, with no more work on two scalars than they need.
func (c *call) operation() compute {
	operate, left, right := c.Function.Operate, &c.args[0], &c.args[1]
	constant := right.Expr.Value
	return func(r *row.Row) (semantics.Value, bool) {
		x, xMany := left.Get(r)
		y, yMany := constant, false
		if constant.Kind() == semantics.KindMissing {
			y, yMany = right.Get(r)
		}
		switch {
		case r.IsHalted():
			return stopped, false
		case !x.IsScalar() || !y.IsScalar():
			return c.apply(r, []field.Result{{Value: x, Many: xMany}, {Value: y, Many: yMany}})
		}
		result := operate(x, y)
		if result.Kind() == semantics.KindBad {
			return c.Blame(result, x, y), false
		}
		return result, false
	}
}

// choose evaluates the arguments that the function asks for, until it has picked one.
func (c *call) choose(r *row.Row) (semantics.Value, bool) {
	v, many := c.chooseFrom(r, 0)
	if c.Then.IsRoot() {
		return v, many
	}
	if !many {
		return c.Then.Walk(v, &r.Arena)
	}
	return field.Result{Value: v, Many: true}.Map(true, c.Then, &r.Arena, func(v semantics.Value) semantics.Value { return v })
}

func (c *call) chooseFrom(r *row.Row, at int) (semantics.Value, bool) {
	for at < len(c.args) {
		v, many := c.args[at].Get(r)
		if !v.IsScalar() {
			return c.chooseAmong(r, at, field.Result{Value: v, Many: many})
		}
		next := c.Function.Next(at, len(c.args), v)
		if next == at {
			return v, false
		}
		at = next
	}
	return semantics.Value{}, false
}

// chooseAmong takes an argument that is no scalar. If it has gone through an array, the later ones stand in for its nulls.
func (c *call) chooseAmong(r *row.Row, at int, arg field.Result) (semantics.Value, bool) {
	if fault := arg.Value.Fault(); fault != nil {
		return c.Args[at].Worded(fault), false
	}
	hasSeveral := arg.HasSeveral(false)
	if hasSeveral {
		if bad := c.refuseTested(r, at, at); bad.Kind() == semantics.KindBad {
			return bad, false
		}
	}
	next := c.Function.Next(at, len(c.args), semantics.Null())
	if !arg.Many || next == at || next == len(c.args) || !arg.IsSparse() && !hasNull(arg) {
		return arg.Value, arg.Many
	}
	v, many := c.chooseFrom(r, next)
	switch other := (field.Result{Value: v, Many: many}); {
	case other.HasSeveral(true) && hasSeveral:
		return expr.TwoArrays(c.Args[at], c.Args[next]), false
	case other.HasSeveral(true):
		return v, many // which stands in for the only item, a null
	case many:
		v = v.Index(0)
	}
	return arg.Map(true, field.Path{}, &r.Arena, func(item semantics.Value) semantics.Value {
		if item.IsNull() {
			return v
		}
		return item
	})
}

func hasNull(arg field.Result) bool {
	for v := range arg.Reached {
		if v.IsNull() {
			return true
		}
	}
	return false
}

// selection tests the items of the argument, each of which in turn stands in for the row.
func (c *call) selection(cond Condition) compute {
	return func(r *row.Row) (semantics.Value, bool) {
		v, many := c.args[0].Get(r)
		if v.IsNull() {
			return semantics.Value{}, false
		}
		from, whole := field.Result{Value: v, Many: many}, r.Value
		defer func() { r.Value = whole }()
		start, items := len(r.Arena.Values), 0
		for item := range from.Quantified {
			if fault := cmp.Or(item.Fault(), r.Arena.Exceeded(0)); fault != nil {
				return c.Args[0].Worded(fault), false
			}
			r.Value = item
			items++
			switch outcome := cond.Holds(r); {
			case outcome == predicate.Bad:
				return badValue(r.Cause), false
			case outcome == predicate.False:
			case c.Function.Most == 1:
				return c.Then.Walk(item, &r.Arena)
			default:
				r.Arena.Values = append(mem.Grow(r.Arena.Values, 1), item)
			}
		}
		if c.Function.Most == 1 {
			return semantics.Value{}, false
		}
		return c.Then.Walk(from.Filtered(items, start, &r.Arena), &r.Arena)
	}
}
