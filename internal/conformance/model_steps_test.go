package conformance_test

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/sample"
)

func (m model) step(step sample.Step, declared []string, rows iter.Seq[modelRow]) iter.Seq[modelRow] {
	switch step.Kind {
	case "sort":
		return m.sort(step.Keys, rows)
	case "search":
		return m.search(step, rows)
	case "stats":
		return m.stats(step, rows)
	case "tail":
		return m.tail(step.Count, rows)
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
				truth, blame := m.on(row).evaluate(step.Cond, row.value)
				if keep = truth != modelFalse; truth == modelUnknown {
					row = row.badAt(blame)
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

// tail reads all of its input, even to give none of it.
func (model) tail(count int, rows iter.Seq[modelRow]) iter.Seq[modelRow] {
	return func(yield func(modelRow) bool) {
		all := slices.Collect(rows)
		slices.Values(all[max(len(all)-count, 0):])(yield)
	}
}

func (m model) project(columns []sample.Column, row modelRow, name func(sample.Column) string) modelRow {
	object, routes, lists := map[string]any{}, map[string]modelRoute{}, map[*any]modelSource{}
	maps.Copy(lists, row.lists)
	for _, column := range columns {
		routes[name(column)] = m.on(row).routeOf(column.Field, row)
		switch values, many := m.on(row).field(column.Field, row.value); {
		case m.anyBad(values):
			return row.badAt(&column.Field)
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
				yield(row.badAt(&keys[bad].Field))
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

func (m model) tag(rules []sample.Rule, declared []string, row modelRow) modelRow {
	had, _ := row.marks["$tags"].([]any)
	tags := slices.Clone(had)
	for _, rule := range rules {
		switch truth, blame := m.on(row).evaluate(rule.When, row.value); truth {
		case modelUnknown:
			return row.badAt(blame)
		case modelTrue:
			tags = append(tags, rule.Tag)
		}
	}
	slices.SortFunc(tags, func(a, b any) int { return slices.Index(declared, a.(string)) - slices.Index(declared, b.(string)) })
	return row.marked("$tags", append([]any{}, slices.Compact(tags)...))
}
