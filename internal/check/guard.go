package check

import (
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
)

// Text parsed under Allow is untrusted. If it ran on a row that the host had
// dropped, its running time would tell what the row holds. So it is guarded
// wherever anything but the same text comes before it.

// guardStep sets Guarded on the step that comes next, and on its condition.
func (p *Pipeline) guardStep(s *Step) {
	text := s.Plan.Allowed
	if s.Cond != nil {
		text = s.Cond.Text
	}
	if len(p.Steps) == 0 || text != nil && text == p.onlyText {
		p.onlyText = text
		return
	}
	p.onlyText = nil
	s.Guarded = text != nil && len(s.Reads()) > 0 || slices.ContainsFunc(s.Conds(), (*expr.Cond).IsUntrusted)
	p.guardInView(s)
	if s.Guarded && s.Cond != nil {
		where := expr.Cond{Op: plan.And, Conds: []*expr.Cond{s.Cond}}
		guard(where.Parts())
	}
}

// guard takes parts of an "and" or an "or" that have something before them.
func guard(parts []*expr.Cond) {
	for _, c := range parts {
		c.Guarded = c.Untrusted
	}
}

// Conjunction returns the one condition that consecutive where steps make.
func Conjunction(wheres []*Step) *expr.Cond {
	if len(wheres) == 1 && !wheres[0].Guarded {
		return wheres[0].Cond
	}
	parts := make([]*expr.Cond, 0, len(wheres))
	var group *expr.Cond // of the steps of one text, which need no guard against each other
	for _, s := range wheres {
		if !s.Guarded || s.Cond.Text == nil {
			parts = append(parts, s.Cond)
			group = nil
			continue
		}
		if group == nil || group.Text != s.Cond.Text {
			group = &expr.Cond{Op: plan.And, Guarded: true, Text: s.Cond.Text, Untrusted: true}
			parts = append(parts, group)
		}
		part := *s.Cond
		part.Guarded = false
		group.Conds = append(group.Conds, &part)
	}
	return &expr.Cond{Op: plan.And, Conds: parts}
}
