package eval

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Condition is an expr.Cond, compiled. Any goroutine may use it.
type Condition struct {
	// Holds leaves the Cause in the row when it gives Bad.
	Holds func(*row.Row) predicate.Truth
	cost  int
}

// Rough costs, which put cheap and selective tests first. Conditions with a
// Func all cost the most, so they stay last and in the order written.
const (
	costOfAny  = 16
	costOfFunc = 1 << 30
)

var costOfOp = map[plan.Op]int{plan.Eq: 0, plan.In: 1, plan.Exists: 3, plan.Contains: 4, plan.Matches: 12}

// CostOf returns that of testing one value.
func CostOf(op plan.Op) int {
	if cost, ok := costOfOp[op]; ok {
		return cost
	}
	return 2
}

func costOfTest(n *expr.Cond) int {
	cost := addCosts(CostOf(n.Op), n.Field.Cost())
	for _, operand := range n.Against {
		cost = addCosts(cost, operand.Cost())
	}
	return addCosts(cost, max(costOfCalls(n.Field), costOfCalls(n.Against...)))
}

// costOfCalls is that of a Func if an expression calls the caller's code, and else 0.
func costOfCalls(fields ...*expr.Expr) int {
	if slices.ContainsFunc(fields, func(f *expr.Expr) bool { return f.Needs&expr.CallersCode != 0 }) {
		return costOfFunc
	}
	return 0
}

func addCosts(a, b int) int { return a + min(b, costOfFunc-a) }

// A Compiler compiles the conditions of one step.
type Compiler struct {
	written int // how many nodes there have been
}

// cutShort is the cause of every test once the run has been halted. Being bad, they decide nothing.
var cutShort = &row.Cause{Explain: func() *row.Bad { return &row.Bad{Err: row.ErrHalted} }}

func bad(r *row.Row, cause *row.Cause) predicate.Truth {
	r.Cause = cause
	return predicate.Bad
}

func badTest(f *expr.Expr, fault *semantics.Fault) *row.Bad {
	return &row.Bad{Field: f.String(), Err: fault.Err, Fix: f.FixInCondition(fault)}
}

// Compile returns the condition for rows of a scope.
func (c *Compiler) Compile(n *expr.Cond, scope Scope) Condition {
	c.written++
	if n.Guarded {
		scope = scope.Guarded()
	}
	switch n.Op {
	case plan.And:
		return c.junction(n.Parts(), scope, predicate.False)
	case plan.Or:
		return c.junction(n.Parts(), scope, predicate.True)
	case plan.Not:
		inner := c.Compile(n.Conds[0], scope)
		return Condition{func(r *row.Row) predicate.Truth { return inner.Holds(r).Not() }, addCosts(inner.cost, 2)}
	case plan.Any:
		return c.someItem(n, scope)
	case plan.Func:
		return c.call(n.Func, scope.Halted)
	case expr.Compare:
		return c.compare(n, scope)
	}
	return c.test(n, scope)
}

// junction is "and" if the decisive outcome is False, and "or" if it is True.
func (c *Compiler) junction(conds []*expr.Cond, scope Scope, decisive predicate.Truth) Condition {
	if len(conds) == 1 {
		return c.Compile(conds[0], scope)
	}
	parts := make([]Condition, 0, len(conds))
	for _, n := range conds {
		part := c.Compile(n, scope)
		if n.Guarded {
			parts = []Condition{join(parts, decisive).then(part, decisive)}
		} else {
			parts = append(parts, part)
		}
	}
	return join(parts, decisive)
}

// join runs the parts of a junction cheapest first. If several are bad, the cause is that of the one written first.
func join(parts []Condition, decisive predicate.Truth) Condition {
	if len(parts) == 1 {
		return parts[0]
	}
	cost := 0
	for _, part := range parts {
		cost = addCosts(cost, part.cost)
	}
	slices.SortStableFunc(parts, func(a, b Condition) int { return cmp.Compare(a.cost, b.cost) })
	return Condition{func(r *row.Row) predicate.Truth {
		var first *row.Cause
		for i := range parts {
			switch parts[i].Holds(r) {
			case decisive:
				return decisive
			case predicate.Bad:
				if first == nil || r.Cause.Written < first.Written {
					first = r.Cause
				}
			}
		}
		if first != nil {
			return bad(r, first)
		}
		return decisive.Not()
	}, cost}
}

// then joins c and a guarded condition, which runs only if c has not decided the row.
// If c is bad, so is the whole: "false and bad" would tell what the row holds.
func (c Condition) then(guarded Condition, decisive predicate.Truth) Condition {
	undecided := decisive.Not()
	return Condition{func(r *row.Row) predicate.Truth {
		if outcome := c.Holds(r); outcome != undecided {
			return outcome
		}
		return guarded.Holds(r)
	}, addCosts(c.cost, guarded.cost)}
}

// test is the "or" of a field's candidates.
func (c *Compiler) test(n *expr.Cond, scope Scope) Condition {
	halted, written := scope.Halted, c.written
	test := n.Test.Until(halted)
	g, holds := NewGetter(n.Field.For(test), scope), test.Predicate
	return Condition{func(r *row.Row) (outcome predicate.Truth) {
		if halted.Load() {
			return bad(r, cutShort)
		}
		level := r.Arena.Level()
		v, many := g.Get(r)
		if v.IsScalar() {
			outcome = holds(v, &r.Now)
		} else {
			outcome, v = someCandidate(r, field.Result{Value: v, Many: many}, holds)
		}
		if outcome == predicate.Bad {
			candidate := v.Clone()
			r.Cause = &row.Cause{Written: written, Explain: func() *row.Bad { return badTest(n.Field, why(n, candidate)) }}
		}
		r.Arena.Release(level)
		return outcome
	}, costOfTest(n)}
}

// why explains a candidate that a test found bad. A parameter has no quotes to leave out.
func why(n *expr.Cond, candidate semantics.Value) *semantics.Fault {
	fault := n.Test.Why(candidate)
	if n.Digest != "" && strings.HasSuffix(fault.Fix, "without quotes") {
		return &semantics.Fault{Err: fault.Err, Fix: "give the parameter as a number, or put number(...) around it"}
	}
	return fault
}

// someCandidate tests each value reached, and the elements of those that are
// arrays. It also returns the first that was bad.
func someCandidate(r *row.Row, result field.Result, holds predicate.Predicate) (outcome predicate.Truth, firstBad semantics.Value) {
	for candidate := range result.Candidates {
		if r.IsHalted() {
			return predicate.Bad, semantics.Faulty(semantics.ErrStopped)
		}
		t := holds(candidate, &r.Now)
		if t == predicate.Bad && outcome == predicate.False {
			firstBad = candidate
		}
		outcome = outcome.Or(t)
		if outcome == predicate.True {
			break
		}
	}
	return outcome, firstBad
}

// someItem is the "or" of a condition over items, each of which in turn stands in for the row.
func (c *Compiler) someItem(n *expr.Cond, scope Scope) Condition {
	g, written, halted := NewGetter(n.Field, scope), c.written, scope.Halted
	inner := c.Compile(n.Conds[0], scope.OfItems())
	return Condition{func(r *row.Row) predicate.Truth {
		if halted.Load() {
			return bad(r, cutShort)
		}
		level, whole := r.Arena.Level(), r.Value
		var first *row.Cause
		outcome := predicate.False
		v, many := g.Get(r)
		for item := range (field.Result{Value: v, Many: many}).Quantified {
			if fault := item.Fault(); fault != nil {
				outcome = bad(r, &row.Cause{Written: written, Explain: func() *row.Bad { return badTest(n.Field, fault) }})
			} else {
				r.Value = item
				outcome = inner.Holds(r)
			}
			if outcome == predicate.True || halted.Load() {
				break
			}
			if outcome == predicate.Bad && first == nil {
				first = r.Cause
			}
		}
		r.Value = whole
		r.Arena.Release(level)
		switch {
		case halted.Load():
			return bad(r, cutShort)
		case first != nil && outcome != predicate.True:
			return bad(r, first)
		}
		return outcome
	}, addCosts(addCosts(inner.cost, costOfAny), costOfCalls(n.Field))}
}

func (c *Compiler) call(code plan.Predicate, halted *atomic.Bool) Condition {
	written := c.written
	return Condition{func(r *row.Row) predicate.Truth {
		if halted.Load() {
			return bad(r, cutShort)
		}
		switch holds, refusal := ask(code, r.Value); {
		case refusal != nil:
			return bad(r, &row.Cause{Written: written, Explain: func() *row.Bad { return refusal }})
		case holds:
			return predicate.True
		}
		return predicate.False
	}, costOfFunc}
}

// ask gives a row to the caller's code, in the form that it takes.
func ask(code plan.Predicate, v semantics.Value) (holds bool, _ *row.Bad) {
	if code.OfValue == nil {
		object, refusal := row.AsMap(v)
		return refusal == nil && code.Func(object), refusal
	}
	holds, err := code.OfValue(v)
	if err != nil {
		return false, &row.Bad{Err: err}
	}
	return holds, nil
}

// Always is the condition that every row meets.
var Always = Condition{Holds: func(*row.Row) predicate.Truth { return predicate.True }}

// Within makes a row that breaks a type bad, and leaves any other to c.
func (c Condition) Within(rowType *types.Type) Condition {
	validate := rowType.Validator()
	return Condition{func(r *row.Row) predicate.Truth {
		offence := validate(r.Value)
		if offence == nil {
			return c.Holds(r)
		}
		refusal := &row.Bad{Field: offence.Path(), Err: offence.Cause()}
		return bad(r, &row.Cause{Explain: func() *row.Bad { return refusal }})
	}, c.cost}
}
