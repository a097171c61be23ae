package exec

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// maxKeys bounds what the scanner looks for. Further fields are found by walking.
const maxKeys = 1 << 17

// A layout is what is known, when a step is compiled, about the rows that it will take.
type layout struct {
	keys    *jsontext.Keys // that the scanner notes, if they may come from it
	columns field.Columns  // if a step made them
	table   *table         // if they are those of an index
	inBulk  bool           // they are those of a Slice, and have been through no step but a where
}

func madeBy(s *check.Step) layout {
	columns := make(field.Columns, len(s.Names))
	for i, name := range s.Names {
		columns[name] = i
	}
	return layout{columns: columns}
}

// A getter hands the one evaluator a field's value, whatever the row is made of.
type getter struct {
	*expr.Expr
	locator *field.Locator // nil where rows have no notes
	column  *field.ColumnLocator
	coded   *column.Column
	inBulk  bool // so its value may have been fetched
}

// newGetter adds f's path to the keys of the layout, if it has those.
func newGetter(f *expr.Expr, rows layout) getter {
	g := getter{Expr: f, inBulk: rows.inBulk}
	switch {
	case f != nil && rows.table != nil:
		g.coded = rows.table.column(f)
	case f == nil || f.OnlyPath().Path.IsRoot() || f.OnlyPath().Mark != "":
	case rows.columns != nil:
		g.column = field.NewColumnLocator(f.OnlyPath().Path, rows.columns)
	case rows.keys != nil && rows.keys.Len() <= maxKeys:
		g.locator = new(field.NewLocator(f.OnlyPath().Path, rows.keys))
	}
	return g
}

func newGetters(fields []*expr.Expr, rows layout) []getter {
	getters := make([]getter, len(fields))
	for i, f := range fields {
		getters[i] = newGetter(f, rows)
	}
	return getters
}

// get returns the parts of a field.Result, which apart stay in registers.
func (g *getter) get(r *row) (v semantics.Value, many bool) {
	if g.coded != nil {
		if v = g.coded.Value(r.position()); v.IsScalar() {
			return v, false
		}
	}
	switch {
	case g.locator != nil && r.notes != nil:
		v, many = g.locator.Locate(r.text, r.notes, &r.scratch)
	case g.column != nil:
		v, many = g.column.Locate(r.value, &r.scratch)
	case g.OnlyPath().Mark != "":
		v, many = g.OnlyPath().Path.WalkMark(r.marks.value(g.OnlyPath().Mark), &r.scratch)
	case g.inBulk:
		var ok bool
		if v, ok = r.fetchedFor(g.Expr); ok {
			break
		}
		fallthrough
	default:
		v, many = g.OnlyPath().Path.Walk(r.value, &r.scratch)
	}
	if g.IsPath() {
		return v, many
	}
	return g.Convert(v, many, &r.scratch)
}
