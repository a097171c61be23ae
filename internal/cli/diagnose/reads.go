package diagnose

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// reads is what the steps of a query read of the input.
type reads struct {
	paths      []*path // in the order written
	orderings  []*ordering
	digitTests []*digitTest

	known  map[pathKey]*path
	inRule bool
}

type pathKey struct {
	start place
	field string
}

// A scope says where the fields of a step or a condition begin.
type scope struct {
	start   place
	columns map[string]*place // if a step made the rows. A column that it computed has no place.
}

func readsOf(steps []*check.Step) *reads {
	r := &reads{known: map[pathKey]*path{}}
	var rows scope
	for _, step := range steps {
		rows = r.addStep(step, rows)
	}
	return r
}

// addStep returns the scope of the next step.
func (r *reads) addStep(step *check.Step, rows scope) scope {
	r.inRule = step.Plan.Kind == plan.Tag
	for _, c := range step.Conds() {
		r.addCond(c, rows)
	}
	columns := map[string]*place{}
	for _, name := range step.Names {
		columns[name] = nil
	}
	for i, f := range step.Reads() {
		p := r.addField(f, rows)
		switch {
		case p == nil:
		case step.Plan.Kind == plan.Sort:
			r.orderings = append(r.orderings, newOrdering(f.String(), &exec.Probe{Sort: step, Field: f}))
		case step.Reshapes() && i < len(step.Fields):
			columns[step.Names[i]] = &place{path: p, items: step.Plan.Kind == plan.Stats}
		}
	}
	if step.Reshapes() {
		return scope{columns: columns}
	}
	return rows
}

func (r *reads) addCond(c *check.Cond, within scope) {
	if c.Field == nil {
		for _, part := range c.Conds {
			r.addCond(part, within)
		}
		return
	}
	p := r.addField(c.Field, within)
	switch {
	case p == nil:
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
func (r *reads) addTest(c *check.Cond, p *path) {
	if p.tested == nil {
		p.tested = newOrdering(c.Field.String(), p.newProbe())
		r.orderings = append(r.orderings, p.tested)
	}
	p.tested.addOperands(c.Operands)
}

// addField notes the path that a field reads. It returns that if the field gives its values unconverted, and else nil.
func (r *reads) addField(f *field.Field, within scope) *path {
	start, segments := within.resolve(f)
	if start == nil {
		return nil
	}
	text, isAll := unconverted(f, segments)
	p := r.addPath(*start, text)
	if p == nil || !isAll {
		return nil
	}
	return p
}

func (r *reads) addPath(start place, text string) *path {
	key := pathKey{start, text}
	p := r.known[key]
	if p == nil {
		f, err := field.Parse(text)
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
func (s scope) resolve(f *field.Field) (start *place, segments int) {
	switch {
	case f.Mark != "":
		return nil, 0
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
