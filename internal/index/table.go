package index

import (
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A lease is the columns that one run holds.
type lease struct {
	*column.Lease
	run         *pipeline.Run
	columnsLeft int
}

// A Table is the rows of an index, or the items of a path in another table.
// Its methods give nil for what there is no room or time to build.
type Table struct {
	*lease
	rows    input.Slice
	version *column.Version // nil if the rows cannot change
	prefix  string          // of the names of its columns
}

// load has the columns of some expressions built. Those that can be are derived from the column of
// their one path, and the others built in one pass over the rows.
func (t *Table) load(fields []*expr.Expr) {
	var direct, derived []*expr.Expr
	for _, f := range fields {
		if path := soleField(f); path != nil {
			direct, derived = append(direct, path), append(derived, f)
		} else {
			direct = append(direct, f)
		}
	}
	t.hold(direct, func(lacking []*expr.Expr, freeBytes int) []column.Cached {
		return build[column.Builder](t.run, t.rows, lacking, freeBytes)
	})
	if derived != nil {
		t.hold(derived, t.derive)
	}
}

// hold pins the columns of some expressions, and has build make those that the index lacks.
func (t *Table) hold(fields []*expr.Expr, build func(lacking []*expr.Expr, freeBytes int) []column.Cached) {
	names := make([]string, 0, len(fields))
	named := map[string]*expr.Expr{}
	for _, f := range fields {
		if !isKept(f) || t.columnsLeft == 0 {
			continue
		}
		if name := t.prefix + f.ID(); named[name] == nil {
			names = append(names, name)
			named[name] = f
			t.columnsLeft--
		}
	}
	t.holdTracked(names, named, build)
}

// isKept reports whether an index may have a column for an expression.
func isKept(f *expr.Expr) bool { return f.IsStable() && f.Needs&expr.Row != 0 }

// Column returns one that has been loaded.
func (t *Table) Column(f *expr.Expr) *column.Column {
	if !isKept(f) {
		return nil
	}
	return column.Get[*column.Column](t.Lease, t.prefix+f.ID())
}

// Ranks returns those of a column that has been loaded.
func (t *Table) Ranks(f *expr.Expr, order semantics.Order) *column.Ranks {
	c := t.Column(f)
	if c == nil {
		return nil
	}
	name := t.prefix + plan.Step{Operation: plan.Sort{Key: f.Syntax(), Order: order}}.String() + f.Restriction()
	unlessHalted := func(r *column.Ranking) column.Cached {
		if t.run.Halted.Load() {
			return nil
		}
		return r
	}
	t.Hold(t.run.Ctx, []string{name}, column.Maker{
		Build: func([]string, int) []column.Cached {
			if r := unlessHalted(c.Rank(order, &t.run.Halted)); r != nil {
				return []column.Cached{r}
			}
			return nil
		},
		IsCurrent: func(r column.Cached) bool { return r.(*column.Ranking).IsOf(c) },
		Update: func(_ string, old column.Cached, _ int) column.Cached {
			return unlessHalted(old.(*column.Ranking).Update(c, &t.run.Halted))
		},
	})
	ranking := column.Get[*column.Ranking](t.Lease, name)
	if ranking == nil {
		return nil
	}
	return &column.Ranks{Ranking: ranking, Column: c}
}

// Any filters a table of the items.
func (t *Table) Any(n *expr.Cond, compile func(eval.Backend) (column.Filter, int)) (_ column.Filter, cost int) {
	if !isKept(n.Field) {
		return column.Recheck, 0
	}
	name := t.prefix + "any(" + n.Field.ID() + ")"
	t.holdTracked([]string{name}, map[string]*expr.Expr{name: n.Field}, func(lacking []*expr.Expr, freeBytes int) []column.Cached {
		return build[column.ItemsBuilder](t.run, t.rows, lacking, freeBytes)
	})
	items := column.Get[*column.Items](t.Lease, name)
	if items == nil {
		return column.Recheck, 0
	}
	inside := &Table{t.lease, input.Slice{Rows: semantics.List(items.Values), OfAnyKind: true}, items.Version, name + " "}
	inside.load(appendTested(nil, n.Conds))
	inner, cost := compile(inside)
	return items.Any(inner), 1 + 2*cost
}

// Test filters a column that has been loaded.
func (t *Table) Test(n *expr.Cond) (_ column.Filter, cost int) {
	c := t.Column(n.Field)
	if c == nil || n.Op == expr.Compare || n.Test.LooksInside() {
		return column.Recheck, 0
	}
	test := column.Test{Predicate: n.Test.Until(&t.run.Halted).Predicate, Now: &t.run.Now, Stop: &t.run.Halted}
	if len(c.Values) <= c.Cells()/column.WordSize { // few enough to test them all
		return c.Filter(test), 1
	}
	test.Edges = n.Test.Edges(test.Now)
	if test.Edges == nil {
		return c.Filter(test), 2 + eval.CostOf(n.Op)
	}
	test.Ranks = t.Ranks(n.Field, semantics.Order{})
	return c.Filter(test), 2
}
