package conformance_test

import (
	"iter"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/sample"
)

// A model answers queries slowly and plainly, one row at a time. It is written
// from the documentation and must never call the engine: it reads the syntax
// trees of package sample, and otherwise uses the standard library alone.
//
// Its values are nil, bool, *big.Int, float64, string, time.Time, []any and
// map[string]any. A modelBad stands for one that could not be read.
type model struct {
	marks map[string]any // of the row at hand, outside any(...)
	group []modelRow     // whose aggregates a column of stats reads
	// mayHoldSeconds is set if a step may have put a duration in the row at hand.
	mayHoldSeconds bool
	// thinned has the short arrays that came out of several elements, by their memory.
	thinned map[*any]bool
}

// newModel returns one that can evaluate expressions. The zero model knows only values.
func newModel() model { return model{thinned: map[*any]bool{}} }

type modelBad struct{}

// modelOpen is the panic with which a run ends where the manual leaves the answer open.
type modelOpen struct{}

func (model) leaveOpen() { panic(modelOpen{}) }

// settles runs a part of the model, and reports whether it came to an answer.
func settles(part func()) (settled bool) {
	defer func() {
		if cause := recover(); cause != nil && cause != (modelOpen{}) {
			panic(cause)
		}
	}()
	part()
	return true
}

// A modelRow is a row on its way through the steps, or else the report of a bad one.
type modelRow struct {
	value     any
	marks     map[string]any        // $score and $tags
	hidden    []string              // the columns of a select after those
	position  int                   // from 1, in the input or in the result of a stats
	fromStats bool                  // which of those
	columns   map[string]modelRoute // if a select or stats made the row
	isSet     bool                  // a step has written to it
	isRebuilt bool                  // a step has moved its arrays, so they have no known route
	lists     map[*any]modelSource  // of the lists that selects have made
	bad       bool
	blame     *sample.Expr // what made it bad, if one field did
}

func (r modelRow) badAt(f *sample.Expr) modelRow {
	r.bad, r.blame = true, f
	return r
}

// on returns the model that reads a row's marks.
func (m model) on(row modelRow) model {
	m.marks, m.mayHoldSeconds = maps.Clone(row.marks), row.columns != nil || row.isSet
	for _, name := range row.hidden {
		delete(m.marks, name)
	}
	return m
}

// inside returns the model that reads an item.
func (m model) inside() model { return model{thinned: m.thinned} }

func (r modelRow) marked(name string, value any) modelRow {
	marks := map[string]any{name: value}
	for other, v := range r.marks {
		if other != name {
			marks[other] = v
		}
	}
	r.marks, r.hidden = marks, slices.DeleteFunc(slices.Clone(r.hidden), func(column string) bool { return column == name })
	return r
}

// run returns the result rows and the bad rows, in the order they are met.
func (m model) run(query sample.Query, input []any) []modelRow {
	var out []modelRow
	var rows iter.Seq[modelRow] = func(yield func(modelRow) bool) {
		for i, row := range input {
			_, isObject := row.(map[string]any)
			if !yield(modelRow{value: m.value(row), position: i + 1, bad: !isObject}) {
				return
			}
		}
	}
	var declared []string
	for _, step := range m.merged(query) {
		for _, rule := range step.Rules {
			declared = append(slices.Clip(declared), rule.Tag)
		}
		if step.Kind == "stats" {
			declared = nil
		}
		// Each step takes its bad rows out of the stream, so the next never sees them.
		rows = m.step(step, declared, m.withoutBadRows(rows, &out))
	}
	for row := range rows {
		out = append(out, row)
	}
	return out
}

func (model) withoutBadRows(rows iter.Seq[modelRow], reports *[]modelRow) iter.Seq[modelRow] {
	return func(yield func(modelRow) bool) {
		for row := range rows {
			if row.bad {
				*reports = append(*reports, row)
			} else if !yield(row) {
				return
			}
		}
	}
}

// merged makes one step of consecutive wheres, and of consecutive sorts.
func (model) merged(query sample.Query) (steps sample.Query) {
	for _, step := range query {
		last := len(steps) - 1
		switch repeated := last >= 0 && steps[last].Kind == step.Kind; {
		case repeated && step.Kind == "where":
			steps[last].Cond = sample.Cond{Op: "and", Conds: []sample.Cond{steps[last].Cond, step.Cond}}
		case repeated && step.Kind == "sort":
			steps[last].Keys = slices.Concat(steps[last].Keys, step.Keys)
		default:
			steps = append(steps, step)
		}
	}
	return steps
}
