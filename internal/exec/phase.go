package exec

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// A Phase is the stretch of a query between two shuffles, for rows that lie on
// many machines and have no order. Any number of Workers take rows through it.
// Those of the last phase give result rows. The others give keyed bytes, which
// one Part for each key merges into rows for the next phase.
type Phase struct {
	steps   []*check.Step // that take one row at a time
	inOrder bool          // instead, steps are any at all, and all the rows come at once

	groups *check.Step // the stats or distinct that ends the phase, if one does

	// Or else the phase may end by picking the rows that can be among the first of its ordering.
	ranks bool
	ahead []*check.Step // between the ordering and the limit
	limit int
}

// HasOneKey reports whether the phase shuffles everything under OnlyKey. A Part
// must then be asked for its rows even if there was nothing to merge.
func (p Phase) HasOneKey() bool { return p.ranks || p.groups != nil && len(p.groups.Fields) == 0 }

// OnlyKey is the key of a phase that HasOneKey.
const OnlyKey = "\x00"

// Phases checks a plan and cuts it at its shuffles. It refuses a step that cannot travel, or that depends on the order of rows.
func Phases(query plan.Plan) ([]Phase, error) {
	checked, err := check.Pipeline{}.Add(query...)
	if err != nil {
		return nil, err
	}
	steps := checked.Steps
	for _, s := range steps {
		if anyCond(s.Conds(), func(c *check.Cond) bool { return c.Op == plan.Func }) {
			return nil, errors.New("a Func is Go code, which cannot travel to another machine: write it as a condition")
		}
	}
	if slices.ContainsFunc(steps, takesNoRow) {
		return []Phase{{ranks: true}, {steps: steps, inOrder: true}}, nil
	}
	var phases []Phase
	for {
		end := slices.IndexFunc(steps, needsOtherRows)
		if end < 0 {
			return append(phases, Phase{steps: steps}), refuseSorts(steps, "put a limit after it")
		}
		before, s, later := steps[:end], steps[end], steps[end+1:]
		if s.Plan.Keyword() == "limit" || s.Plan.Keyword() == "offset" {
			// Ranking only rules rows out. The few that are left take all the steps again.
			ranking, err := rankingPhase(before, steps[end:])
			return append(phases, ranking, Phase{steps: steps, inOrder: true}), err
		}
		if err := refuseSorts(before, "move it after the "+s.Plan.Keyword()+", or put a limit right after it"); err != nil {
			return nil, err
		}
		if s.Plan.Keyword() == "distinct" {
			if err := checkDistinct(s, phases, before, later); err != nil {
				return nil, err
			}
		}
		phases, steps = append(phases, Phase{steps: before, groups: s}), later
		if len(s.Fields) == 0 {
			return append(phases, Phase{steps: later, inOrder: true}), nil // one row has an order
		}
	}
}

func needsOtherRows(s *check.Step) bool {
	return slices.Contains([]string{"stats", "distinct", "limit", "offset"}, s.Plan.Keyword())
}

func refuse(s *check.Step, reason string) error {
	return fmt.Errorf("%s: %s", syntax.Brief(strings.TrimSpace(s.Plan.String()), 80), reason)
}

func refuseSorts(steps []*check.Step, fix string) error {
	for _, s := range steps {
		if s.Plan.Keyword() == "sort" {
			return refuse(s, "a collection has no order, so the sort would be lost: "+fix)
		}
	}
	return nil
}

// rankingPhase takes the steps before a limit or offset, and those from it on.
func rankingPhase(before, cuts []*check.Step) (Phase, error) {
	end := len(before)
	for end > 0 && !orders(before[end-1]) {
		end--
	}
	p := Phase{steps: before[:end], ranks: true, ahead: before[end:], limit: rowsNeeded(cuts)}
	switch {
	case end == 0:
		return p, refuse(cuts[0], "a collection has no order, so no row is first: put a sort before it, after any stats or distinct")
	case p.limit == math.MaxInt && cuts[0].Plan.Keyword() == "limit":
		return p, refuse(cuts[0], "all the rows would have to be sorted in one place: lower the limit")
	case p.limit == math.MaxInt:
		return p, refuse(cuts[0], "all the rows would have to be sorted in one place: put a limit right after the offset")
	}
	return p, nil
}

// checkDistinct refuses a distinct unless it makes no difference which of the equal rows it keeps.
func checkDistinct(s *check.Step, phases []Phase, before, later []*check.Step) error {
	const reason = "it keeps the first of several rows, and a collection has no order: "
	var earlier []*check.Step
	for _, p := range phases {
		earlier = append(append(earlier, p.steps...), p.groups)
	}
	var columns []string
	marked := false
	for _, e := range append(earlier, before...) {
		if e.Reshapes() {
			columns = e.Names
		}
		marked = e.Plan.Keyword() == "tag" || e.Plan.Keyword() == "search" || marked && e.Plan.Keyword() != "stats"
	}
	switch {
	case !isWholeRow(s.Fields, columns):
		return refuse(s, reason+`select just the fields that matter, and then name every column, or write "distinct ."`)
	case marked && readsMarks(later):
		return refuse(s, reason+"the rows may differ in $score or $tags, so select those before it")
	}
	return nil
}

// isWholeRow reports whether rows are equal exactly when the fields are.
func isWholeRow(fields []*expr.Expr, columns []string) bool {
	isColumn, isNamed := map[string]bool{}, map[string]bool{}
	for _, name := range columns {
		isColumn[name] = true
	}
	for _, f := range fields {
		if !f.IsPath() || f.OnlyPath().Mark != "" {
			return false
		}
		if f.OnlyPath().Path.IsRoot() {
			return len(fields) == 1
		}
		// The path must reach a whole column, and never look inside another first.
		keys := f.OnlyPath().Path.FirstKeys()
		if slices.IndexFunc(keys, func(key string) bool { return isColumn[key] }) != f.OnlyPath().Path.Len()-1 {
			return false
		}
		isNamed[keys[len(keys)-1]] = true
	}
	return len(isNamed) == len(columns)
}

// readsMarks reports whether steps can see the marks that their rows come with.
func readsMarks(steps []*check.Step) bool {
	isMark := func(f *expr.Expr) bool { return f != nil && f.OnlyPath().Mark != "" }
	for _, s := range steps {
		if slices.ContainsFunc(s.Reads(), isMark) || anyCond(s.Conds(), func(c *check.Cond) bool { return isMark(c.Field) }) {
			return true
		}
		if s.Plan.Keyword() == "stats" {
			break
		}
	}
	return false
}

func anyCond(conds []*check.Cond, is func(*check.Cond) bool) bool {
	return slices.ContainsFunc(conds, func(c *check.Cond) bool { return is(c) || anyCond(c.Conds, is) })
}
