package exec

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A condition is a compiled check.Cond. When it is Bad, it leaves its cause in the row.
type condition struct {
	holds func(*row) predicate.Truth
	cost  int
}

// A cause is put into words only if it turns out to decide the row.
type cause struct {
	written int // the place of its test in the query
	explain func() *badRow
}

// Rough costs, which put cheap and selective tests first. Conditions with a
// Func all cost the most, so they stay last and in the order written.
const (
	costOfAny  = 16
	costOfFunc = 1 << 30
)

var costOfTest = map[plan.Op]int{plan.Eq: 0, plan.In: 1, plan.Exists: 3, plan.Contains: 4, plan.Matches: 12}

func costOf(test *check.Cond) int {
	cost, known := costOfTest[test.Op]
	if !known {
		cost = 2
	}
	return cost + test.Field.Cost()
}

type compiler struct {
	written  int
	readsNow bool
	halted   *atomic.Bool
}

// cutShort is the cause of every test once the run has been halted. Being bad, they decide nothing.
var cutShort = &cause{explain: func() *badRow { return &badRow{err: errHalted} }}

func (c *compiler) cond(n *check.Cond, rows layout) condition {
	c.written++
	if n.Guarded {
		rows = rows.guarded()
	}
	switch n.Op {
	case plan.And:
		return c.junction(n.Parts(), rows, predicate.False)
	case plan.Or:
		return c.junction(n.Parts(), rows, predicate.True)
	case plan.Not:
		inner := c.cond(n.Conds[0], rows)
		return condition{func(r *row) predicate.Truth { return inner.holds(r).Not() }, min(inner.cost+2, costOfFunc)}
	case plan.Any:
		return c.someItem(n, rows)
	case plan.Func:
		return c.call(n.Func)
	}
	return c.test(n, rows)
}

// junction is "and" if the decisive outcome is False, and "or" if it is True.
func (c *compiler) junction(conds []*check.Cond, rows layout, decisive predicate.Truth) condition {
	if len(conds) == 1 {
		return c.cond(conds[0], rows)
	}
	parts := make([]condition, 0, len(conds))
	for _, n := range conds {
		part := c.cond(n, rows)
		if n.Guarded {
			parts = []condition{join(parts, decisive).then(part, decisive)}
		} else {
			parts = append(parts, part)
		}
	}
	return join(parts, decisive)
}

func addCosts(a, b int) int { return a + min(b, costOfFunc-a) }

// join runs the parts of a junction cheapest first.
func join(parts []condition, decisive predicate.Truth) condition {
	if len(parts) == 1 {
		return parts[0]
	}
	cost := 0
	for _, part := range parts {
		cost = addCosts(cost, part.cost)
	}
	slices.SortStableFunc(parts, func(a, b condition) int { return cmp.Compare(a.cost, b.cost) })
	return condition{func(r *row) predicate.Truth {
		var first *cause
		for i := range parts {
			switch parts[i].holds(r) {
			case decisive:
				return decisive
			case predicate.Bad:
				if first == nil || r.cause.written < first.written {
					first = r.cause
				}
			}
		}
		return r.badOr(first, decisive.Not())
	}, cost}
}

func (r *row) badOr(bad *cause, outcome predicate.Truth) predicate.Truth {
	if bad == nil {
		return outcome
	}
	r.cause = bad
	return predicate.Bad
}

// test is the "or" of a field's candidates.
func (c *compiler) test(n *check.Cond, rows layout) condition {
	test, halted := n.Test.Until(c.halted), c.halted
	g, judge, written := newGetter(n.Field.For(test), rows), test.Predicate, c.written
	c.readsNow = c.readsNow || n.Test.ReadsNow()
	return condition{func(r *row) (outcome predicate.Truth) {
		if halted.Load() {
			return r.badOr(cutShort, predicate.Bad)
		}
		level := r.scratch.Level()
		v, many := g.get(r)
		if v.IsScalar() {
			outcome = judge(v, &r.now)
		} else {
			outcome, v = r.someCandidate(field.Result{Value: v, Many: many}, judge)
		}
		if outcome == predicate.Bad {
			candidate := v.Clone()
			r.cause = &cause{written, func() *badRow { return badTest(n.Field, n.Test.Why(candidate)) }}
		}
		r.scratch.Release(level)
		return outcome
	}, costOf(n)}
}

// someCandidate tests each value reached, and the elements of those that are
// arrays. It also returns the first that was bad.
func (r *row) someCandidate(result field.Result, judge predicate.Predicate) (outcome predicate.Truth, bad semantics.Value) {
	for candidate := range result.Candidates {
		if r.isHalted() {
			return predicate.Bad, semantics.Faulty(semantics.ErrStopped)
		}
		t := judge(candidate, &r.now)
		if t == predicate.Bad && outcome == predicate.False {
			bad = candidate
		}
		if outcome = outcome.Or(t); outcome == predicate.True {
			break
		}
	}
	return outcome, bad
}

// someItem is the "or" of a condition over items, each of which in turn stands in for the row.
func (c *compiler) someItem(n *check.Cond, rows layout) condition {
	g, written, halted := newGetter(n.Field, rows), c.written, c.halted
	inner := c.cond(n.Conds[0], layout{})
	return condition{func(r *row) predicate.Truth {
		if halted.Load() {
			return r.badOr(cutShort, predicate.Bad)
		}
		level, whole := r.scratch.Level(), r.value
		var first *cause
		outcome := predicate.False
		v, many := g.get(r)
		for item := range (field.Result{Value: v, Many: many}).Quantified {
			if fault := item.Fault(); fault != nil {
				outcome, r.cause = predicate.Bad, &cause{written, func() *badRow { return badTest(n.Field, fault) }}
			} else {
				r.value = item
				outcome = inner.holds(r)
			}
			if outcome == predicate.True || halted.Load() {
				first = nil
				break
			}
			if outcome == predicate.Bad && first == nil {
				first = r.cause
			}
		}
		r.value = whole
		if r.scratch.Release(level); halted.Load() {
			first = cutShort
		}
		return r.badOr(first, outcome)
	}, min(inner.cost+costOfAny, costOfFunc)}
}

func (c *compiler) call(holds func(map[string]any) bool) condition {
	written, halted := c.written, c.halted
	return condition{func(r *row) predicate.Truth {
		object, bad := asMap(r.value)
		switch {
		case halted.Load():
			return r.badOr(cutShort, predicate.Bad)
		case bad != nil:
			return r.badOr(&cause{written, func() *badRow { return bad }}, predicate.Bad)
		case holds(object):
			return predicate.True
		}
		return predicate.False
	}, costOfFunc}
}

var anyRow = condition{holds: func(*row) predicate.Truth { return predicate.True }}

// within makes a row that breaks a type bad, and leaves any other to c.
func (c condition) within(rowType *types.Type) condition {
	holds, validate := c.holds, rowType.Validator()
	c.holds = func(r *row) predicate.Truth {
		offence := validate(r.value)
		if offence == nil {
			return holds(r)
		}
		bad := &badRow{field: offence.Path(), err: offence.Cause()}
		return r.badOr(&cause{explain: func() *badRow { return bad }}, predicate.Bad)
	}
	return c
}
