package winnow_test

import (
	"cmp"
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
}

type modelBad struct{}

// A modelRow is a row on its way through the steps, or else the report of a bad one.
type modelRow struct {
	value     any
	marks     map[string]any        // $score and $tags
	hidden    []string              // the columns of a select after those
	position  int                   // from 1, in the input or in the result of a stats
	fromStats bool                  // which of those
	routes    map[string]modelRoute // of the columns, if a select made the row
	lists     map[*any]modelSource  // of the lists that selects have made
	bad       bool
	blame     *sample.Field // what made it bad, if one field did
}

func (r modelRow) spoiledBy(f *sample.Field) modelRow {
	r.bad, r.blame = true, f
	return r
}

// on returns the model that reads a row's marks.
func (model) on(row modelRow) model {
	marks := maps.Clone(row.marks)
	for _, name := range row.hidden {
		delete(marks, name)
	}
	return model{marks}
}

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
		rows = m.step(step, declared, m.sound(rows, &out))
	}
	for row := range rows {
		out = append(out, row)
	}
	return out
}

func (model) sound(rows iter.Seq[modelRow], reports *[]modelRow) iter.Seq[modelRow] {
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

func (m model) step(step sample.Step, declared []string, rows iter.Seq[modelRow]) iter.Seq[modelRow] {
	switch step.Kind {
	case "sort":
		return m.sort(step.Keys, rows)
	case "search":
		return m.search(step, rows)
	case "stats":
		return m.stats(step, rows)
	}
	return func(yield func(modelRow) bool) {
		if step.Kind == "limit" && step.Count == 0 {
			return
		}
		count := 0
		var seen []any
		for row := range rows {
			count++
			keep := true
			switch step.Kind {
			case "offset":
				keep = count > step.Count
			case "where":
				truth, blame := m.on(row).judge(step.Cond, row.value)
				if keep = truth != modelFalse; truth == modelUnknown {
					row = row.spoiledBy(blame)
				}
			case "tag":
				row = m.tag(step.Rules, declared, row)
			case "select":
				row = m.project(step.Columns, row, sample.Column.Name)
				row.hidden = nil
				for _, column := range step.Columns {
					row.hidden = append(row.hidden, column.Name())
				}
			case "distinct":
				if key := m.project(step.Columns, row, sample.Column.String); key.bad {
					row = key
				} else if keep = !m.among(seen, key.value); keep {
					seen = append(seen, key.value)
				}
			}
			if keep && !yield(row) || step.Kind == "limit" && count == step.Count {
				return
			}
		}
	}
}

func (m model) project(columns []sample.Column, row modelRow, name func(sample.Column) string) modelRow {
	object, routes, lists := map[string]any{}, map[string]modelRoute{}, map[*any]modelSource{}
	maps.Copy(lists, row.lists)
	for _, column := range columns {
		routes[name(column)] = m.on(row).routeOf(column.Field, row)
		switch values, many := m.on(row).field(column.Field, row.value); {
		case m.anyBad(values):
			return row.spoiledBy(&column.Field)
		case len(values) == 0:
		case many:
			object[name(column)], lists[&values[0]] = values, m.on(row).sourceOf(column.Field, row)
		default:
			object[name(column)] = values[0]
		}
	}
	row.value, row.routes, row.lists = object, routes, lists
	return row
}

func (m model) sort(keys []sample.SortKey, rows iter.Seq[modelRow]) iter.Seq[modelRow] {
	return func(yield func(modelRow) bool) {
		var kept []modelRow
		for row := range rows {
			bad := slices.IndexFunc(keys, func(key sample.SortKey) bool {
				return slices.ContainsFunc(m.on(row).items(key.Field, row.value), func(v any) bool { return v == modelBad{} || m.isObject(v) || m.isArray(v) })
			})
			if bad < 0 {
				kept = append(kept, row)
			} else {
				yield(row.spoiledBy(&keys[bad].Field))
			}
		}
		slices.SortStableFunc(kept, func(a, b modelRow) (order int) {
			for _, key := range keys {
				order = cmp.Or(order, m.order(key, m.on(a).sortValue(key, a.value), m.on(b).sortValue(key, b.value)))
			}
			return order
		})
		slices.Values(kept)(yield)
	}
}

// sortValue returns the item other than null that would come first, or else null.
func (m model) sortValue(key sample.SortKey, row any) any {
	items := m.nonNull(m.items(key.Field, row))
	if len(items) == 0 {
		return nil
	}
	return slices.MinFunc(items, func(a, b any) int { return m.order(key, a, b) })
}
