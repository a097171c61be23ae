package eval

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
)

// maxFilterTests bounds the tests in one batch filter. Any more are left to the rows.
const maxFilterTests = 64

// A Backend makes the leaves of a batch filter, over decoded rows or over an index. It also says roughly what each costs.
type Backend interface {
	Test(*expr.Cond) (_ column.Filter, cost int)
	// Any gets the filter for its items from inner.
	Any(_ *expr.Cond, inner func(items Backend) (column.Filter, int)) (_ column.Filter, cost int)
}

// NewFilter compiles a condition for 64 rows at a time. The filter only decides the rows that it is sure of.
// The others are rechecked by the [Condition], which alone reports bad rows and calls a Func.
func NewFilter(b Backend, n *expr.Cond) column.Filter {
	filter, _ := (&filterCompiler{maxFilterTests}).compile(b, n)
	return filter
}

type filterCompiler struct{ testsLeft int }

func (c *filterCompiler) compile(b Backend, n *expr.Cond) (_ column.Filter, cost int) {
	switch {
	case n.Guarded:
		return column.Recheck, 0
	case n.Op == plan.And:
		parts, cost := c.cheapestFirst(b, n.Conds)
		return column.And(parts...), cost
	case n.Op == plan.Or:
		parts, cost := c.cheapestFirst(b, n.Conds)
		return column.Or(parts...), cost
	case n.Op == plan.Not:
		inner, cost := c.compile(b, n.Conds[0])
		return inner.Not(), cost
	case n.Needs()&expr.CallersCode != 0 || c.testsLeft == 0:
		return column.Recheck, 0
	}
	c.testsLeft--
	if n.Op == plan.Any {
		return b.Any(n, func(items Backend) (column.Filter, int) { return c.compile(items, n.Conds[0]) })
	}
	return b.Test(n)
}

func (c *filterCompiler) cheapestFirst(b Backend, conds []*expr.Cond) (filters []column.Filter, total int) {
	type part struct {
		filter column.Filter
		cost   int
	}
	parts := make([]part, len(conds))
	for i, n := range conds {
		parts[i].filter, parts[i].cost = c.compile(b, n)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.cost, b.cost) })
	filters = make([]column.Filter, len(parts))
	for i, p := range parts {
		filters[i] = p.filter
		total = min(total+p.cost, costOfFunc/4)
	}
	return filters, total
}
