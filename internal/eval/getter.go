// Package eval compiles checked expressions and conditions to functions of a row.
// There is one evaluator. Inputs differ only in how a [Getter] finds the value of a path.
package eval

import (
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// maxKeys bounds what the scanner looks for. Further paths are found by walking.
const maxKeys = 1 << 17

// A Scope is what is known, when a step is compiled, about the rows that it will take.
type Scope struct {
	Halted  *atomic.Bool   // that of their run
	Keys    *jsontext.Keys // whose offsets the scanner records, if the rows may come from it
	Columns field.Columns  // if a step made them
	Index   Index          // if they are those of an index
	// InBatches is set if they are those of a slice, and have been through no step but a where.
	InBatches bool
	// AsScanned is set if they may come from the scanner, and have been through no step.
	AsScanned bool

	changed []string // the heads of the paths that steps have changed, for which the offsets no longer hold
}

// An Index has the values of some expressions for every row.
type Index interface {
	// Column returns nil for an expression that it does not have.
	Column(*expr.Expr) *column.Column
}

// Guarded returns the scope for a guarded step or condition, which reads each row by itself.
// An index, a prefetch and the scanner would read the dropped rows too.
func (s Scope) Guarded() Scope { return Scope{Halted: s.Halted, Columns: s.Columns} }

// OfItems returns the scope of values of which nothing is known.
func (s Scope) OfItems() Scope { return Scope{Halted: s.Halted} }

// After returns the scope of the rows that a step makes or changes, and s for any other step.
func (s Scope) After(step *check.Step) Scope {
	after := s.OfItems()
	switch {
	case step.Reshapes():
		after.Columns = make(field.Columns, len(step.Names))
		for i, name := range step.Names {
			after.Columns[name] = i
		}
	case step.Output != plan.ChangesFields:
		return s
	case !step.Keeps:
		after.Keys, after.changed = s.Keys, slices.Clip(s.changed)
		for _, path := range step.Changed() {
			after.changed = append(after.changed, path.Head())
		}
	}
	return after
}

// A Getter is an expression, compiled for a scope. Any goroutine may use it.
type Getter struct {
	Expr    *expr.Expr
	Indexed *column.Column // its values, if an index has them

	// An expression that reads one path finds that in the first of these ways that applies, or else by walking.
	path         *expr.Expr
	locator      *field.Locator // from the scanner's offsets
	column       *field.ColumnLocator
	isPrefetched bool

	compute compute // of any other expression
}

// NewGetter adds the paths of f to the keys of the scope, if it has those. f may be nil, for a Getter that is never used.
func NewGetter(f *expr.Expr, scope Scope) Getter {
	if f == nil {
		return Getter{}
	}
	g := Getter{Expr: f, path: f.OnlyPath(), isPrefetched: scope.InBatches}
	if g.path != nil && g.path.InputMark != "" {
		return newInputMarkGetter(f, scope)
	}
	if scope.Index != nil {
		g.Indexed = scope.Index.Column(f)
	}
	switch {
	case g.path == nil:
		g.compute = newCompute(f, scope)
	case g.path.Path.IsRoot() || g.path.Mark != "":
	case scope.Columns != nil:
		g.column = field.NewColumnLocator(g.path.Path, scope.Columns)
	case scope.Keys != nil && scope.Keys.Len() <= maxKeys && !slices.Contains(scope.changed, g.path.Path.Head()):
		g.locator = new(field.NewLocator(g.path.Path, scope.Keys))
	}
	return g
}

// NewGetters is NewGetter for each of some expressions.
func NewGetters(fields []*expr.Expr, scope Scope) []Getter {
	getters := make([]Getter, len(fields))
	for i, f := range fields {
		getters[i] = NewGetter(f, scope)
	}
	return getters
}

// UsesOffsets reports whether the scanner looks for g's path.
func (g *Getter) UsesOffsets() bool { return g.locator != nil }

// Get evaluates the expression. It returns the two parts of a field.Result, as expr.Expr.Convert does.
func (g *Getter) Get(r *row.Row) (v semantics.Value, many bool) {
	if g.Indexed != nil {
		v = g.Indexed.Value(r.Position())
		if v.IsScalar() {
			return v, false
		}
	}
	switch {
	case g.locator != nil && r.Offsets != nil:
		v, many = g.locator.Locate(r.Text, r.Offsets, &r.Arena)
	case g.column != nil:
		v, many = g.column.Locate(r.Value, &r.Arena)
	case g.path == nil:
		return g.compute(r)
	case g.path.Mark != "":
		v, many = g.path.Path.WalkMark(r.Marks.Value(g.path.Mark), &r.Arena)
	case g.isPrefetched:
		var ok bool
		v, ok = g.prefetched(r)
		if ok {
			break
		}
		fallthrough
	default:
		v, many = g.path.Path.Walk(r.Value, &r.Arena)
	}
	if g.Expr == g.path {
		return v, many
	}
	return g.Expr.Convert(v, many, &r.Arena)
}

func (g *Getter) prefetched(r *row.Row) (_ semantics.Value, ok bool) {
	place := uint(r.Position()) % column.WordSize
	for i := range r.Prefetched {
		if p := &r.Prefetched[i]; p.Path == g.path {
			return p.Values[place], p.Left>>place&1 == 0
		}
	}
	return semantics.Value{}, false
}

// Combine numbers the combinations of the values of some getters, if an index has them all and they repeat.
func Combine(getters []Getter) (column.Combinations, bool) {
	columns := make([]*column.Column, len(getters))
	for i := range getters {
		columns[i] = getters[i].Indexed
	}
	return column.Combine(columns)
}
