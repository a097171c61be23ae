package exec

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/plan"
)

// mostTests bounds those that a run puts to sieves. It leaves any more to the rows.
const mostTests = 64

// A sifter makes the sieves of tests and of any, and says roughly what each costs.
type sifter interface {
	sieveForTest(*check.Cond) (_ column.Filter, cost int)
	sieveForAny(_ *check.Cond, testsLeft *int) (_ column.Filter, cost int)
}

func sieveFor(s sifter, n *check.Cond, testsLeft *int) (_ column.Filter, cost int) {
	switch {
	case n.Guarded:
		return column.Recheck, 0
	case n.Op == plan.And:
		parts, cost := cheapestFirst(s, n.Conds, testsLeft)
		return column.And(parts...), cost
	case n.Op == plan.Or:
		parts, cost := cheapestFirst(s, n.Conds, testsLeft)
		return column.Or(parts...), cost
	case n.Op == plan.Not:
		inner, cost := sieveFor(s, n.Conds[0], testsLeft)
		return inner.Not(), cost
	case n.Op == plan.Func || *testsLeft == 0:
		return column.Recheck, 0
	}
	if *testsLeft--; n.Op == plan.Any {
		return s.sieveForAny(n, testsLeft)
	}
	return s.sieveForTest(n)
}

func cheapestFirst(s sifter, conds []*check.Cond, testsLeft *int) (sieves []column.Filter, total int) {
	type part struct {
		sieve column.Filter
		cost  int
	}
	parts := make([]part, len(conds))
	for i, n := range conds {
		parts[i].sieve, parts[i].cost = sieveFor(s, n, testsLeft)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.cost, b.cost) })
	sieves = make([]column.Filter, len(parts))
	for i, p := range parts {
		sieves[i], total = p.sieve, min(total+p.cost, costOfFunc/4)
	}
	return sieves, total
}

// unlessMet is the where step after a sieve.
func (c condition) unlessMet(next push) push {
	test := c.filter(next)
	return func(r *row) error {
		if r.met {
			return next(r)
		}
		return test(r)
	}
}
