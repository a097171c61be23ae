package sqlite

import (
	"slices"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A doubt picks the rows in which a column holds what SQL cannot judge as the
// engine does, such as text where a number is wanted. Most tables have none.
type doubt struct {
	*column
	sql      string
	mayBeBad bool // those rows
}

// A filter is a condition in SQL. It keeps each row for which that is true or bad.
type filter struct {
	truth  expr    // for a row that is in no doubt
	orElse []doubt // that are yet to be joined to truth
	doubts []doubt // all of them

	inexact  bool // even a row in no doubt may be kept and be false
	mayBeBad bool // or bad

	mayUseIndex bool
	seeks       bool // an index can find its rows
	inTurn      bool // and by one value, so in the table's order
}

func (f filter) keep() expr {
	parts := []expr{f.truth}
	for _, d := range f.orElse {
		parts = append(parts, expr{sql: d.sql})
	}
	return or(parts...)
}

// Past these, SQLite might refuse the statement, so the engine is left the rest.
const mostTests, mostValues, deepest = 200, 30_000, 12

// A translator turns conditions into filters.
type translator struct {
	*table
	cleared       map[string]bool // the doubts in which no row is
	tests, values int
}

func (t *translator) filter(c source.Cond, depth int) filter {
	if (c.Op == plan.And || c.Op == plan.Or) && depth < deepest {
		return t.junction(c, depth)
	}
	column, asTime := t.column(c.Field)
	if column != nil && !c.IgnoreCase && t.tests < mostTests && t.values+2*len(c.Values) <= mostValues {
		t.tests, t.values = t.tests+1, t.values+2*len(c.Values)+1
		if isSubstring(c.Op) {
			t.tests += mostTests / 8 // by then the engine is the faster
		}
		if f, ok := column.test(c, asTime); ok {
			f.orElse = t.open(f.orElse)
			if column.isExtracted && len(f.orElse) > 0 { // those rows have other values
				f.inTurn = false
			}
			f.mayUseIndex = column.inIndex || column.leadsOrder || column.isExtracted
			if f.doubts = f.orElse; column.keepsText(c) {
				f.orElse = nil
			}
			return f
		}
	}
	return filter{truth: always, inexact: true, mayBeBad: c.MayBeBad()}
}

// open returns the doubts that have not been cleared.
func (t *translator) open(doubts []doubt) []doubt {
	return slices.DeleteFunc(slices.Clone(doubts), func(d doubt) bool { return t.cleared[d.sql] })
}

func (t *translator) junction(c source.Cond, depth int) (all filter) {
	var parts []filter
	all.seeks = c.Op == plan.Or
	for _, inner := range c.Conds {
		f := t.filter(inner, depth+1)
		all.doubts, all.inexact, all.mayBeBad = union(all.doubts, f.doubts), all.inexact || f.inexact, all.mayBeBad || f.mayBeBad
		if all.mayUseIndex = all.mayUseIndex || f.mayUseIndex; c.Op == plan.Or {
			all.seeks, parts = all.seeks && f.seeks, append(parts, f)
			continue
		}
		all.seeks, all.inTurn = all.seeks || f.seeks, all.inTurn || f.inTurn
		// Two bounds must stand together to be one search of an index.
		if i := slices.IndexFunc(parts, func(other filter) bool { return f.orElse != nil && slices.Equal(other.orElse, f.orElse) }); i >= 0 {
			parts[i].truth = and(parts[i].truth, f.truth)
		} else if f.truth.sql != always.sql {
			parts = append(parts, f)
		}
	}
	keeps := make([]expr, len(parts))
	for i, f := range parts {
		keeps[i] = f.keep()
	}
	if all.truth = and(keeps...); c.Op == plan.Or {
		all.truth = or(keeps...)
	}
	return all
}

func union(doubts, more []doubt) []doubt {
	for _, d := range more {
		if !slices.Contains(doubts, d) {
			doubts = append(doubts, d)
		}
	}
	return doubts
}
