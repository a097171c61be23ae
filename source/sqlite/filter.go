package sqlite

import (
	"slices"

	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A recheck selects the rows that SQL cannot decide as the engine would, such as text where a number is wanted.
// They are kept for the engine to test again, as in a PostgreSQL bitmap scan. Most tables have no such rows.
type recheck struct {
	*column
	sql      string
	mayBeBad bool // the engine may find those rows bad
}

// A filter is a condition translated into SQL. It keeps at least the rows for which the condition is true or bad.
type filter struct {
	predicate fragment  // decides the rows that need no recheck
	pending   []recheck // the rechecks that are yet to be joined to predicate with OR
	rechecks  []recheck // all the rechecks, joined or not

	inexact  bool // predicate may keep a false row, even one that needs no recheck
	mayBeBad bool // predicate may keep a bad row

	mayUseIndex  bool
	seeks        bool // an index can find its rows
	inTableOrder bool // the index is searched for one value, so the rows come in the table's order
}

func (f filter) keep() fragment {
	operands := []fragment{f.predicate}
	for _, r := range f.pending {
		operands = append(operands, fragment{sql: r.sql})
	}
	return or(operands...)
}

// Past these limits SQLite might refuse the statement, so the remaining tests are left to the engine.
const maxTests, maxValues, maxDepth = 200, 30_000, 12

// A translator turns conditions into filters.
type translator struct {
	*table
	cleared       map[string]bool // the SQL of the rechecks that are known to select no row
	tests, values int
}

func (t *translator) filter(c source.Cond, depth int) filter {
	if (c.Op == plan.And || c.Op == plan.Or) && depth < maxDepth {
		return t.junction(c, depth)
	}
	column, asTime := t.column(c.Field)
	if column != nil && !c.IgnoreCase && t.tests < maxTests && t.values+2*len(c.Values) <= maxValues {
		t.tests++
		t.values += 2*len(c.Values) + 1
		if isSubstring(c.Op) {
			t.tests += maxTests / 8 // past about eight of these, the engine is faster than SQLite
		}
		if f, ok := column.test(c, asTime); ok {
			f.pending = t.uncleared(f.pending)
			if column.isExtracted && len(f.pending) > 0 { // rechecked rows lie elsewhere in the index
				f.inTableOrder = false
			}
			f.mayUseIndex = column.inIndex || column.leadsOrder || column.isExtracted
			f.rechecks = f.pending
			if column.keepsText(c) {
				f.pending = nil
			}
			return f
		}
	}
	return filter{predicate: always, inexact: true, mayBeBad: c.MayBeBad()}
}

// uncleared returns the rechecks that may still select a row.
func (t *translator) uncleared(rechecks []recheck) []recheck {
	return slices.DeleteFunc(slices.Clone(rechecks), func(r recheck) bool { return t.cleared[r.sql] })
}

func (t *translator) junction(c source.Cond, depth int) (all filter) {
	var operands []filter
	all.seeks = c.Op == plan.Or
	for _, inner := range c.Conds {
		f := t.filter(inner, depth+1)
		all.rechecks = union(all.rechecks, f.rechecks)
		all.inexact = all.inexact || f.inexact
		all.mayBeBad = all.mayBeBad || f.mayBeBad
		all.mayUseIndex = all.mayUseIndex || f.mayUseIndex
		if c.Op == plan.Or {
			all.seeks = all.seeks && f.seeks
			operands = append(operands, f)
			continue
		}
		all.seeks = all.seeks || f.seeks
		all.inTableOrder = all.inTableOrder || f.inTableOrder
		// The two bounds of a range must be adjacent for SQLite to make them one index search.
		if i := slices.IndexFunc(operands, func(other filter) bool { return f.pending != nil && slices.Equal(other.pending, f.pending) }); i >= 0 {
			operands[i].predicate = and(operands[i].predicate, f.predicate)
		} else if f.predicate.sql != always.sql {
			operands = append(operands, f)
		}
	}
	keeps := make([]fragment, len(operands))
	for i, f := range operands {
		keeps[i] = f.keep()
	}
	all.predicate = and(keeps...)
	if c.Op == plan.Or {
		all.predicate = or(keeps...)
	}
	return all
}

func union(rechecks, more []recheck) []recheck {
	for _, r := range more {
		if !slices.Contains(rechecks, r) {
			rechecks = append(rechecks, r)
		}
	}
	return rechecks
}
