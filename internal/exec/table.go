package exec

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A table is the rows of an index, or the items of a path in another table.
// Its methods give nil for what there is no room or time to build.
type table struct {
	*indexRun
	rows   Slice
	prefix string // of the names of its parts
}

// code has the columns of some fields built, in one pass over the rows.
func (t *table) code(fields []*expr.Expr) {
	var names []string
	named := map[string]*expr.Expr{}
	for _, f := range fields {
		if name := t.prefix + f.ID(); t.columnsLeft > 0 && f.OnlyPath().Mark == "" && named[name] == nil {
			names, named[name] = append(names, name), f
			t.columnsLeft--
		}
	}
	t.lease.Hold(t.run.ctx, names, func(lacking []string, room int) []column.Cached {
		fields := make([]*expr.Expr, len(lacking))
		for i, name := range lacking {
			fields[i] = named[name]
		}
		return buildParts[column.Builder](t.run, t.rows, fields, room)
	})
}

// column returns one that code has built.
func (t *table) column(f *expr.Expr) *column.Column {
	if f.OnlyPath().Mark != "" {
		return nil
	}
	return column.Get[*column.Column](t.lease, t.prefix+f.ID())
}

func (t *table) ranks(f *expr.Expr, order semantics.Order) *column.Ranks {
	c, sort := t.column(f), plan.Step{Operation: plan.Sort{Key: f.Syntax(), Order: order}}
	name := t.prefix + sort.String() + f.Restriction()
	if c == nil {
		return nil
	}
	t.lease.Hold(t.run.ctx, []string{name}, func([]string, int) []column.Cached {
		if ranks := c.Rank(order, &t.run.halted); !t.run.halted.Load() {
			return []column.Cached{ranks}
		}
		return nil
	})
	return column.Get[*column.Ranks](t.lease, name)
}

func (t *table) items(f *expr.Expr) (*column.Items, *table) {
	name := t.prefix + "any(" + f.ID() + ")"
	t.lease.Hold(t.run.ctx, []string{name}, func(_ []string, room int) []column.Cached {
		return buildParts[column.ItemsBuilder](t.run, t.rows, []*expr.Expr{f}, room)
	})
	items := column.Get[*column.Items](t.lease, name)
	if items == nil {
		return nil, nil
	}
	return items, &table{t.indexRun, Slice{Rows: semantics.List(items.Values), ofAnyKind: true}, name + " "}
}

func (t *table) sieveForAny(n *check.Cond, testsLeft *int) (_ column.Filter, cost int) {
	items, inside := t.items(n.Field)
	if items == nil {
		return column.Recheck, 0
	}
	inside.code(appendTested(nil, n.Conds))
	inner, cost := sieveFor(inside, n.Conds[0], testsLeft)
	return items.Any(inner), 1 + 2*cost
}

// sieveForTest takes a test whose field has been coded.
func (t *table) sieveForTest(n *check.Cond) (_ column.Filter, cost int) {
	c := t.column(n.Field)
	if c == nil || n.Test.LooksInside() {
		return column.Recheck, 0
	}
	test, cost := column.Test{Predicate: n.Test.Until(&t.run.halted).Predicate, Now: &t.run.now, Stop: &t.run.halted}, 1
	if len(c.Values) > len(c.Codes)/column.WordSize { // too many to judge them all
		if test.Edges, cost = n.Test.Edges(test.Now), 2; test.Edges != nil {
			test.Ranks = t.ranks(n.Field, semantics.Order{})
		} else {
			cost += costOfTest[n.Op]
		}
	}
	return c.Filter(test), cost
}
