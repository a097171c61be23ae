package check

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// An expose step makes a view. Each later path is restricted to it, as under Allow, and so gives the
// same for a whole row as for what the view keeps of it. That lets the optimiser cut the rows down late.

// bindExposed binds one path of a view.
func (p *Pipeline) bindExposed(s *Step, written plan.Path) error {
	if written.Parsed().HasIndex() { // the element would move, once those before it were gone
		return fmt.Errorf(`%.80s has an index, and a view has all of an array's elements or none; a key of digits is written in quotes, as in ["0"]`, written)
	}
	s.Exposes = true
	return p.bindRemoved(s, plan.Input{Role: plan.Kept, Expr: written})
}

// openView holds the later steps to the paths of an expose step.
func (p *Pipeline) openView(s *Step) {
	p.view, p.HasView = field.NewAllowList(s.Paths), true
	// Marks may tell of the hidden fields.
	s.EndsMarks = p.score != unmarked || p.tags != unmarked
	p.score, p.tags = unmarked, unmarked
}

// enterView applies the view to the items of a path. It returns the list for those.
func (p *Pipeline) enterView(items *expr.Expr) (inside *field.AllowList) {
	if p.visible != nil && items.Mark == "" {
		inside = p.visible.Within(items.Path)
	}
	if inside != nil {
		p.visible = nil      // the way to an exposed path is open
		p.readsTheWay = true // but not what else lies on it
	}
	return inside
}

// guardInView has a step in a view wait for the earlier steps that drop rows.
func (p *Pipeline) guardInView(s *Step) {
	if !p.HasView || !p.dropsRows || s.Needs() == 0 {
		return
	}
	s.Guarded = true
	if s.Cond != nil && s.Cond.Text == nil { // it is guarded as one text of its own
		s.Cond.Text, s.Cond.Untrusted = field.NewAllowList(nil), true
	}
}

// SeesMoreThanItsPaths reports whether the step could tell a whole row from what a view keeps of it.
func (s *Step) SeesMoreThanItsPaths() bool {
	return s.readsTheWay || s.Output == plan.ChangesFields || s.HasCond(func(c *expr.Cond) bool { return c.Op == plan.Func })
}

// keepsColumn reports whether a keep or an expose step leaves a column, or a part of it.
func (s *Step) keepsColumn(column string) bool {
	return slices.ContainsFunc(s.Paths, func(path field.Path) bool {
		return liesUnder(column, path) && !s.Exposes || slices.Contains(path.FirstKeys(), column)
	})
}
