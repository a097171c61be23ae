package check

import (
	"slices"

	"github.com/winnow/winnow/plan"
)

// Text parsed under Allow is untrusted. If it ran on a row that the host had
// dropped, its running time would tell what the row holds. So it is guarded
// wherever anything but the same text comes before it.

// guardStep sets Guarded on the step that comes next, and on its condition.
func (p *Pipeline) guardStep(s *Step) {
	text := s.Plan.Allowed
	if s.Cond != nil {
		text = s.Cond.text
	}
	if len(p.Steps) == 0 || text != nil && text == p.onlyText {
		p.onlyText = text
		return
	}
	p.onlyText = nil
	s.Guarded = text != nil && len(s.Reads()) > 0 || slices.ContainsFunc(s.Conds(), isUntrusted)
	if s.Guarded && s.Cond != nil {
		where := Cond{Op: plan.And, Conds: []*Cond{s.Cond}}
		guard(where.Parts())
	}
}

func isUntrusted(c *Cond) bool { return c.untrusted }

// guard takes parts of an "and" or an "or" that have something before them.
func guard(parts []*Cond) {
	for _, c := range parts {
		c.Guarded = c.untrusted
	}
}

// Parts returns what an "and" or an "or" joins. It flattens a junction that the
// host has put around untrusted text, so that the host's tests there need no guard.
func (c *Cond) Parts() []*Cond {
	if !slices.ContainsFunc(c.Conds, isUntrusted) {
		return c.Conds
	}
	var parts []*Cond
	for _, part := range c.Conds {
		if part.untrusted && part.text == nil && part.Op == c.Op {
			parts = append(parts, part.Parts()...)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// Conjunction returns the one condition that consecutive where steps make.
func Conjunction(wheres []*Step) *Cond {
	if len(wheres) == 1 && !wheres[0].Guarded {
		return wheres[0].Cond
	}
	parts := make([]*Cond, 0, len(wheres))
	var group *Cond // of the steps of one text, which need no guard against each other
	for _, s := range wheres {
		if !s.Guarded || s.Cond.text == nil {
			parts = append(parts, s.Cond)
			group = nil
			continue
		}
		if group == nil || group.text != s.Cond.text {
			group = &Cond{Op: plan.And, Guarded: true, text: s.Cond.text, untrusted: true}
			parts = append(parts, group)
		}
		part := *s.Cond
		part.Guarded = false
		group.Conds = append(group.Conds, &part)
	}
	return &Cond{Op: plan.And, Conds: parts}
}
