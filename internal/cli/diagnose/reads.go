package diagnose

import (
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/probe"
	"github.com/winnow/winnow/plan"
)

// reads is what the steps of a query read of the input.
type reads struct {
	paths      []*path // in the order written
	orderings  []*ordering
	digitTests []*digitTest

	known  map[pathKey]*path
	inRule bool
	given  []field.Mark // by the input, so no row need have them
}

type pathKey struct {
	start place
	field string
}

// A scope says where the fields of a step or a condition begin.
type scope struct {
	start   place
	columns map[string]*place // if a step made the rows. A column that it computed has no place.
	written map[string]*place // by the head of each path that a step has set. It has a place if it holds the items of one.
}

func readsOf(steps []*check.Step, given []field.Mark) *reads {
	r := &reads{known: map[pathKey]*path{}, given: given}
	var rows scope
	for _, step := range steps {
		rows = r.addStep(step, rows)
	}
	return r
}

// addStep returns the scope of the next step.
func (r *reads) addStep(step *check.Step, rows scope) scope {
	r.inRule = step.Rules != nil
	for _, c := range step.Conds() {
		r.addCond(c, rows)
	}
	columns := map[string]*place{}
	for _, name := range step.Names {
		columns[name] = nil
	}
	var items *place
	for i, f := range step.Reads() {
		p := r.addField(f, rows)
		switch {
		case p == nil || i >= len(step.Roles): // the rest are aggregated
		case step.Roles[i] == plan.SortKey && step.Plan.Operation.(plan.Sort).Order.Natural:
		case step.Roles[i] == plan.SortKey:
			r.orderings = append(r.orderings, newOrdering(f.String(), &probe.Probe{Sort: step, Field: f}))
		case step.Roles[i] == plan.Spread:
			items = &place{path: p, items: true}
		case step.Reshapes():
			columns[step.Names[i]] = &place{path: p, items: step.Roles[i] == plan.GroupKey}
		}
	}
	if step.Reshapes() {
		return scope{columns: columns}
	}
	for _, path := range step.Paths {
		if step.Keeps { // to drop what is not there is no mistake
			r.addField(expr.NewPath(nil, path, ""), rows)
		}
	}
	if !step.Target.IsRoot() {
		written := map[string]*place{}
		maps.Copy(written, rows.written)
		written[step.Target.Head()] = items
		rows.written = written
	}
	return rows
}

func (r *reads) addCond(c *expr.Cond, within scope) {
	if c.Field == nil {
		for _, part := range c.Conds {
			r.addCond(part, within)
		}
		return
	}
	p := r.addField(c.Field, within)
	for _, operand := range c.Against {
		r.addField(operand, within)
	}
	switch {
	case p == nil || c.Natural:
	case c.Op == plan.Any:
		r.addCond(c.Conds[0], scope{start: place{path: p, items: true}})
	case c.Op.Orders():
		r.addTest(c, p)
	case p.digits == nil && looksForDigits(c):
		p.digits = newDigitTest(c, p.newProbe())
		r.digitTests = append(r.digitTests, p.digits)
	}
}

// addTest gives all the ordering tests of a path one ordering.
func (r *reads) addTest(c *expr.Cond, p *path) {
	if p.tested == nil {
		p.tested = newOrdering(c.Field.String(), p.newProbe())
		r.orderings = append(r.orderings, p.tested)
	}
	p.tested.addOperands(c.Operands)
}

// addField notes the paths that a field reads. If it gives the values at one unconverted, it returns that.
func (r *reads) addField(f *expr.Expr, within scope) *path {
	if f.Form == expr.OfCondition {
		r.addCond(f.Cond, within)
		return nil
	}
	if !isUnconverted(f) {
		for _, arg := range f.Args {
			if p := r.addField(arg, within); p != nil && f.Cond != nil {
				r.addCond(f.Cond, scope{start: place{path: p, items: true}})
			}
		}
		return nil
	}
	inner := f.OnlyPath()
	start, segments := within.resolve(inner)
	if start == nil || slices.Contains(r.given, inner.InputMark) {
		return nil
	}
	return r.addPath(*start, withPath(f, inner.Path.Suffix(segments).String()))
}

func (r *reads) addPath(start place, text string) *path {
	key := pathKey{start, text}
	p := r.known[key]
	if p == nil {
		f, err := expr.Parse(text)
		if err != nil {
			return nil
		}
		p = newPath(start, f)
		r.known[key] = p
		if !p.isItsStart() {
			r.paths = append(r.paths, p)
		}
	}
	p.inQuery = p.inQuery || !r.inRule
	return p
}

// resolve returns where in the input a field begins, or nil, and how many of its segments lead there.
func (s scope) resolve(f *expr.Expr) (start *place, segments int) {
	switch written, isWritten := s.written[f.Path.Head()]; {
	case f.Mark != "":
		return nil, 0
	case isWritten:
		return written, 1
	case s.columns == nil:
		return &s.start, 0
	case f.Path.IsRoot():
		return nil, 0
	}
	for i, key := range f.Path.FirstKeys() {
		column, isColumn := s.columns[key]
		switch {
		case !isColumn:
		case segments > 0:
			return nil, 0 // either of two columns may give it
		default:
			start, segments = column, i+1
		}
	}
	return start, segments
}
