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
		isPlainLimit := step.Kind == "limit" && len(step.Columns) == 0
		if isPlainLimit && step.Count == 0 {
			return
		}
		count := 0
		var seen []any
		for row := range rows {
			count++
			for _, made := range m.on(row).rowsOf(step, declared, row, &seen) {
				if (step.Kind != "offset" || count > step.Count) && !yield(made) {
					return
				}
			}
			if isPlainLimit && count == step.Count {
				return
			}
		}
	}
}

// rowsOf returns what a step makes of one row. It has seen the keys of the rows that it kept before.
func (m model) rowsOf(step sample.Step, declared []string, row modelRow, seen *[]any) []modelRow {
	switch step.Kind {
	case "where":
		if truth, blame := m.evaluate(step.Cond, row.value); truth == modelUnknown {
			row = row.badAt(blame)
		} else if truth == modelFalse {
			return nil
		}
	case "tag":
		row = m.tag(step.Rules, declared, row)
	case "select":
		row = m.project(step.Columns, row, sample.Column.Name)
		row.hidden = slices.Collect(maps.Keys(row.columns))
	case "distinct", "limit":
		key := m.project(step.Columns, row, sample.Column.String)
		if key.bad {
			return []modelRow{key}
		}
		alike := slices.DeleteFunc(slices.Clone(*seen), func(other any) bool { return !m.equal(key.value, other) })
		if len(alike) >= max(step.Count, 1) {
			return nil
		}
		*seen = append(*seen, key.value)
	case "set":
		for _, a := range step.Sets {
			if !row.bad {
				row = m.set(row, a.Target, m.on(row).field(a.Field, row.value))
			}
		}
		row.isRebuilt = true
	case "lookup":
		found := m.lookUp(m.constant(step.Table).([]any), step.Paths[0], m.field(step.Sets[0].Field, row.value))
		row = m.set(row, step.Sets[0].Target, found)
	case "keep":
		row.value, _ = m.keep(row.value, step.Paths)
		row.isRebuilt = row.isRebuilt || row.columns != nil
	case "drop":
		row.value, row.isRebuilt = m.drop(row.value, step.Paths), row.isRebuilt || row.columns != nil
	case "unnest":
		return m.unnested(step, row)
	}
	return []modelRow{row}
}

func (m model) unnested(step sample.Step, row modelRow) (rows []modelRow) {
	row.isRebuilt = row.isRebuilt || row.columns != nil
	if len(step.Sets) == 0 {
		copies, _ := m.unnest(row.value, step.Paths[0], true)
		for _, row.value = range copies {
			rows = append(rows, row)
		}
		return rows
	}
	given := m.field(step.Sets[0].Field, row.value)
	if e := step.Sets[0].Field; e.IsPath() && !m.isMark(e) && !e.Path.HasIndex() {
		items, _ := m.unnest(row.value, e.Path, false)
		given = m.one(items)
	}
	if bad := slices.Index(given.values, any(modelBad{})); bad >= 0 && (!isPlain(step.Sets[0].Field) || m.anyBad(given.values[bad+1:])) {
		m.leaveOpen() // how many reports one row's bad items make
	}
	for _, item := range m.flatten(m.nonNull(given.values)) {
		rows = append(rows, m.set(row, step.Sets[0].Target, m.one(item)))
	}
	return rows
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
		routes[name(column)] = m.routeOf(column.Field, row)
		given := m.field(column.Field, row.value)
		if m.anyBad(given.values) {
			return row.badAt(&column.Field)
		}
		if len(given.values) == 0 {
			continue
		}
		if object[name(column)] = m.whole(given); given.many {
			lists[&object[name(column)].([]any)[0]] = m.sourceOf(column.Field, row)
		}
	}
	row.value, row.columns, row.lists = object, routes, lists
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
