package exec

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/predicate"
)

// guarded returns the layout for a guarded step or condition, which reads each
// row by itself. An index, a fetch ahead and the scanner would read dropped rows too.
func (l layout) guarded() layout { return layout{columns: l.columns} }

// isGuarded leaves out a where step, whose condition says which of its parts are.
func isGuarded(s *check.Step) bool { return s.Guarded && s.Cond == nil }

// then joins c and a guarded condition, which runs only if c has left the row open.
// If c is bad, so is the whole: "false and bad" would tell what the row holds.
func (c condition) then(guarded condition, decisive predicate.Truth) condition {
	open := decisive.Not()
	return condition{func(r *row) predicate.Truth {
		outcome := c.holds(r)
		if outcome != open {
			return outcome
		}
		return guarded.holds(r)
	}, addCosts(c.cost, guarded.cost)}
}
