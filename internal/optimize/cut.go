package optimize

import (
	"errors"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// A Phase is the stretch of a query between two shuffles, for rows that lie on many machines and have no order.
type Phase struct {
	// Steps take one row at a time. Of those that set an order, they only work out the row's key.
	Steps []*check.Step
	// InOrder is set instead if all the rows come to one machine, in order. Steps may then be any at all.
	InOrder bool

	// Shuffled is the step that ends the phase by bringing together the rows with one key, if one does.
	Shuffled *check.Step

	// TopK is set instead if the phase ends by picking the rows that can be among the first Limit of its
	// ordering, once they have been through the steps Ahead.
	TopK  bool
	Ahead []*check.Step
	Limit int
	// Kept is how many of the Steps those rows have been through. They take the others again.
	Kept int
}

const noOrder = "a collection has no order"

// Cut cuts steps at their shuffles. It refuses one that cannot travel, or that depends on the order of rows.
func Cut(steps []*check.Step) ([]Phase, error) {
	if slices.ContainsFunc(steps, (*check.Step).CallsFunc) {
		return nil, errors.New("a Func or a Function is Go code, which cannot travel to another machine: write it in the query language")
	}
	if slices.ContainsFunc(steps, func(s *check.Step) bool { return s.ReadsInputMark(field.File, field.Line, field.Prefix) }) {
		return nil, errors.New(`$file, $line and $prefix do not travel to another machine: for a key of the row, write ["$file"]`)
	}
	if slices.ContainsFunc(steps, takesNoRow) {
		return []Phase{{TopK: true}, {Steps: steps, InOrder: true}}, nil
	}
	var phases []Phase
	for rest := steps; ; {
		end := slices.IndexFunc(rest, needsOtherRows)
		if end < 0 {
			return append(phases, Phase{Steps: rest}), refuseSorts(rest, "put a limit after it")
		}
		before, s, later := rest[:end], rest[end], rest[end+1:]
		switch {
		case is[plan.Limit](s) || is[plan.Offset](s):
			// The top k only rules rows out. The few that are left take all the steps again.
			topK, err := topKPhase(before, rest[end:])
			return append(phases, topK, Phase{Steps: rest[topK.Kept:], InOrder: true}), err
		case s.Ordering == plan.NeedsOrder:
			return nil, s.Refuse(noOrder + ", and this step depends on one: put a sort with a limit before it")
		}
		err := refuseSorts(before, "move it after the "+s.Plan.Keyword()+", or put a limit right after it")
		if err == nil && s.Ordering == plan.KeepsFirst {
			err = checkKeepsAny(s, steps[:len(steps)-len(later)-1], later)
		}
		if err != nil {
			return nil, err
		}
		phases = append(phases, Phase{Steps: before, Shuffled: s})
		if len(s.Fields) == 0 && s.Cardinality == plan.MergesRows {
			return append(phases, Phase{Steps: later, InOrder: true}), nil // one row has an order
		}
		rest = later
	}
}

func needsOtherRows(s *check.Step) bool {
	return s.Flow != plan.Stateless && s.Ordering != plan.SetsOrder
}

// refuseSorts lets a search pass, since that also filters and scores.
func refuseSorts(steps []*check.Step, fix string) error {
	for _, s := range steps {
		if s.Ordering == plan.SetsOrder && s.Output != plan.AddsScore {
			return s.Refuse(noOrder + ", so the sort would be lost: " + fix)
		}
	}
	return nil
}

// topKPhase takes the steps before a limit or offset, and those from it on.
func topKPhase(before, cuts []*check.Step) (Phase, error) {
	end := len(before)
	for end > 0 && before[end-1].Ordering != plan.SetsOrder {
		end--
	}
	p := Phase{Steps: before[:end], TopK: true, Ahead: before[end:], Limit: math.MaxInt}
	for _, s := range slices.Backward(cuts) {
		p.Limit = rowsNeeded(s, p.Limit)
	}
	switch {
	case end == 0:
		return p, cuts[0].Refuse(noOrder + ", so no row is first: put a sort before it, after any stats or distinct")
	case p.Limit == math.MaxInt && is[plan.Limit](cuts[0]):
		return p, cuts[0].Refuse("all the rows would have to be sorted in one place: lower the limit")
	case p.Limit == math.MaxInt:
		return p, cuts[0].Refuse("all the rows would have to be sorted in one place: put a limit right after the offset")
	}
	return p, p.keepAfterUnnest(slices.Concat(before, cuts))
}

// keepAfterUnnest has the top k keep rows only once each has one place in the order. It takes the steps from the phase's first on.
func (p *Phase) keepAfterUnnest(steps []*check.Step) error {
	for i, s := range p.Steps {
		if s.Cardinality == plan.AddsRows {
			p.Kept = i + 1
		}
	}
	for _, s := range steps[:p.Kept] {
		if s.Ordering == plan.SetsOrder {
			return s.Refuse(noOrder + ", so its ties would be lost in the unnest after it: move it after that")
		}
		if s.Output == plan.AddsTags && readsMarks(steps[p.Kept:]) {
			return s.Refuse("the tags would not travel past the unnest to the sort: move it after the unnest")
		}
	}
	return nil
}

// checkKeepsAny refuses a step that keeps the first of the rows with one key, unless any other would do as well.
func checkKeepsAny(s *check.Step, earlier, later []*check.Step) error {
	const reason = "it keeps the first of several rows, and " + noOrder + ": "
	var columns []string
	marked := false
	for _, e := range earlier {
		if e.Reshapes() || e.Output == plan.ChangesFields {
			columns = e.Names // which is nil for a change
		}
		marked = e.Output == plan.AddsTags || e.Output == plan.AddsScore || marked && e.Cardinality != plan.MergesRows
	}
	switch {
	case !isWholeRow(s.Fields, columns):
		return s.Refuse(reason + `select just the fields that matter, and then name every column, or write "distinct ."`)
	case marked && readsMarks(later):
		return s.Refuse(reason + "the rows may differ in $score or $tags, so select those before it")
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
		if !f.IsPath() || f.Mark != "" {
			return false
		}
		if f.Path.IsRoot() {
			return len(fields) == 1
		}
		// The path must reach a whole column, and never look inside another first.
		keys := f.Path.FirstKeys()
		if slices.IndexFunc(keys, func(key string) bool { return isColumn[key] }) != f.Path.Len()-1 {
			return false
		}
		isNamed[keys[len(keys)-1]] = true
	}
	return len(isNamed) == len(columns)
}

// readsMarks reports whether steps can see the marks that their rows come with.
func readsMarks(steps []*check.Step) bool {
	for _, s := range steps {
		if s.Needs()&expr.Marks != 0 {
			return true
		}
		if s.Cardinality == plan.MergesRows {
			break
		}
	}
	return false
}
