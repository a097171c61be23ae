package diagnose

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/probe"
)

var wholeRow = new(expr.Expr)

// A place is the value at a path, or each of its items. The zero place is a row of the input.
type place struct {
	path  *path
	items bool
}

// A path is a field that a query reads, traced back to the rows of the input.
type path struct {
	start   place
	field   *expr.Expr
	name    string     // as a field of the input
	inQuery bool       // and not only in rules
	tested  *ordering  // nil unless an ordering test reads it
	digits  *digitTest // nil unless a string test looks for digits in it

	probe       *probe.Probe
	occurs      atomic.Bool
	isAbandoned bool // it is no longer looked for
	isNamed     bool // by a hint
}

func newPath(start place, f *expr.Expr) *path {
	p := &path{start: start, field: f, name: f.String()}
	if start.path != nil {
		p.name = withPath(f, join(start.path.name, f.OnlyPath().String()))
	}
	return p
}

// isItsStart reports whether the field is ".".
func (p *path) isItsStart() bool { return p.field.IsPath() && p.field.Path.IsRoot() }

// isAbsent is false for a path inside an absent one, where the mistake lies further out.
func (p *path) isAbsent() bool {
	outer := p.start.path
	for outer != nil && outer.isItsStart() {
		outer = outer.start.path
	}
	return !p.occurs.Load() && (outer == nil || outer.occurs.Load())
}

func (p *path) abandon() {
	p.isAbandoned = true
	p.probe.Stop()
	if p.tested != nil {
		p.tested.probe.Stop()
	}
	if p.digits != nil {
		p.digits.probe.Stop()
	}
}

// isExplained reports whether a hint has accounted for the tests of the path.
func (p *path) isExplained() bool {
	return !p.occurs.Load() || p.tested != nil && p.tested.isNamed || p.digits != nil && p.digits.isNamed
}

// newProbe returns one of the input, which still lacks its See.
func (p *path) newProbe() *probe.Probe {
	var inner []probe.InnerField
	for ; p.start.path != nil; p = p.start.path {
		inner = append(inner, probe.InnerField{Expr: p.field, OfItems: p.start.items})
	}
	slices.Reverse(inner)
	return &probe.Probe{Field: p.field, Inner: inner}
}

// isUnconverted reports whether f gives values as they lie in the input: it calls no function but json.
func isUnconverted(f *expr.Expr) bool {
	return !f.Has(func(e *expr.Expr) bool { return !e.IsPath() && !e.Calls(function.JSON) })
}

// withPath spells an unconverted field with another path inside it.
func withPath(f *expr.Expr, path string) string {
	if f.IsPath() {
		return path
	}
	return join("json("+withPath(f.Args[0], path)+")", f.Then.String())
}

func join(outer, path string) string {
	switch {
	case outer == "" || outer == ".":
		return path
	case path == ".":
		return outer
	case strings.HasPrefix(path, "[") || strings.HasPrefix(path, "."):
		return outer + path
	}
	return outer + "." + path
}
