package conformance_test

import (
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/sample"
)

// reach returns the values at a path, and whether it crossed an array to get them.
func (m model) reach(path sample.Path, v any, crossed bool) (values []any, many bool) {
	if len(path) == 0 {
		return []any{v}, crossed
	}
	switch v := v.(type) {
	case map[string]any:
		for i, key := range m.joins(path) {
			if member, ok := v[key]; ok {
				if values, many = m.reach(path[i+1:], member, crossed); len(values) > 0 {
					return values, many
				}
			}
		}
	case []any:
		if i, err := strconv.Atoi(path[0].Key); err == nil && path[0].Style != sample.Quoted {
			if i < -len(v) || i >= len(v) {
				return nil, false
			}
			return m.reach(path[1:], v[(i+len(v))%len(v)], crossed)
		}
		if crossed && len(v) > 0 {
			return []any{modelBad{}}, true
		}
		for _, element := range v {
			found, _ := m.reach(path, element, true)
			values = append(values, found...)
		}
	}
	return values, len(values) > 0
}

// field returns the values that a field gives, and whether select shows them as an array.
func (m model) field(f sample.Field, row any) (values []any, many bool) {
	if m.isMark(f) {
		row = m.marks
	}
	values, many = m.reach(f.Path, row, false)
	for i, function := range f.Functions {
		if function.Name != "len" {
			many = many || slices.ContainsFunc(values, m.isArray)
			values = m.flatten(values)
		}
		var converted []any
		for _, v := range m.nonNull(values) {
			found, several := m.call(function, v, m.clockOf(f.Functions[:i]).zone)
			converted, many = append(converted, found...), many || several
		}
		values = converted
	}
	return values, many
}

func (m model) items(f sample.Field, row any) []any {
	values, _ := m.field(f, row)
	return m.flatten(values)
}

func (model) isArray(v any) bool {
	_, ok := v.([]any)
	return ok
}

func (model) isObject(v any) bool {
	_, ok := v.(map[string]any)
	return ok
}

// flatten replaces each array with its elements.
func (m model) flatten(values []any) (items []any) {
	for _, v := range values {
		if m.isArray(v) {
			items = append(items, v.([]any)...)
		} else {
			items = append(items, v)
		}
	}
	return items
}
