package conformance_test

import (
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/sample"
)

// A modelSource says which array some values came from: the outermost of several elements on their way.
type modelSource struct {
	keysAfter int  // how many keys lead on from that array
	isSparse  bool // some element gave no value
}

// A modelRoute is the keys that lead to a field's values in a row of the input.
type modelRoute struct {
	keys []string
	end  string // "len" or "text", if that function takes what the keys reach
}

// splits reports whether the elements of an array differ in a key, or only some have it, while an aggregate reads from that array.
func (m model) splits(key, aggregated sample.Field, row modelRow) bool {
	values, many := m.field(key, row.value)
	source := m.sourceOf(key, row)
	hasEmpty := many && slices.ContainsFunc(values, func(v any) bool { return m.equal(v, []any{}) })
	if groups := len(m.distinct(m.flatten(values))); groups == 0 || groups == 1 && !source.isSparse && !hasEmpty {
		return false
	}
	read, readsMany := m.field(aggregated, row.value)
	own, other := m.routeOf(key, row), m.routeOf(aggregated, row)
	isLone := !readsMany && !slices.ContainsFunc(read, func(v any) bool { return m.isArray(v) || m.isObject(v) })
	if len(m.nonNull(m.flatten(read))) == 0 || own.end == "text" && isLone {
		return false
	}
	// An index from the end may be any from the start.
	other.keys = slices.Clone(other.keys)
	for i, key := range own.keys[:min(len(own.keys), len(other.keys))] {
		from, notIndex := strconv.Atoi(key)
		if to, err := strconv.Atoi(other.keys[i]); notIndex == nil && err == nil && min(from, to) < 0 && max(from, to) >= 0 {
			other.keys[i] = key
		}
	}
	array := strings.Join(own.keys[:max(len(own.keys)-source.keysAfter, 1)], ".") + "."
	way := strings.Join(other.keys, ".") + "."
	if way == array {
		return other.end != "len"
	}
	return strings.HasPrefix(way, array) || other.end == "text" && strings.HasPrefix(array, way)
}

// joins returns the keys by which a path can enter an object: its first, that joined with the next, and so on.
func (model) joins(path sample.Path) (keys []string) {
	for i, segment := range path {
		if i > 0 && (segment.Style == sample.Quoted || path[0].Style == sample.Quoted) {
			break
		}
		keys = append(keys, sample.Column{Field: sample.Field{Path: path[:i+1]}}.Name())
	}
	return keys
}

func (m model) isMark(f sample.Field) bool {
	return len(f.Path) > 0 && f.Path[0].Style != sample.Quoted && m.marks[f.Path[0].Key] != nil
}

func (m model) routeOf(f sample.Field, row modelRow) modelRoute {
	keys := func(path sample.Path) (keys []string) {
		for _, segment := range path {
			keys = append(keys, segment.Key)
		}
		return keys
	}
	route := modelRoute{keys: append([]string{strconv.FormatBool(m.isMark(f))}, keys(f.Path)...)}
	for i, name := range m.joins(f.Path) {
		if column, ok := row.routes[name]; ok && !m.isMark(f) {
			route = modelRoute{slices.Concat(column.keys, keys(f.Path[i+1:])), column.end}
		}
	}
	previous := "json"
	for _, function := range f.Functions {
		if route.end == "" && previous == "json" && (function.Name == "len" || function.Name == "text") {
			route.end = function.Name
		}
		route.keys, previous = append(route.keys, keys(function.Then)...), function.Name
	}
	return route
}

// sourceAt follows a path as reach does. The lists that selects have made are known by their first elements.
func (m model) sourceAt(path sample.Path, v any, lists map[*any]modelSource) modelSource {
	array, _ := v.([]any)
	var own modelSource
	if len(array) > 0 {
		own = lists[&array[0]]
	}
	if found, _ := m.reach(path, v, false); len(path) == 0 || len(found) == 0 {
		return own
	}
	if object, ok := v.(map[string]any); ok {
		for i, key := range m.joins(path) {
			member, has := object[key]
			if found, _ := m.reach(path[i+1:], member, false); has && len(found) > 0 {
				return m.sourceAt(path[i+1:], member, lists)
			}
		}
	}
	if i, err := strconv.Atoi(path[0].Key); err == nil && path[0].Style != sample.Quoted {
		return m.sourceAt(path[1:], array[(i+len(array))%len(array)], lists)
	}
	return own.then(len(path), array, modelSource{}, func(element any) []any {
		found, _ := m.reach(path, element, true)
		return found
	})
}

// then returns the source of what some more keys give for each of some values.
func (s modelSource) then(keys int, values []any, ofOnly modelSource, gives func(any) []any) modelSource {
	if len(values) < 2 && s == (modelSource{}) {
		return ofOnly
	}
	isSparse := slices.ContainsFunc(values, func(v any) bool { return len(gives(v)) == 0 })
	return modelSource{s.keysAfter + keys, s.isSparse || isSparse}
}

func (m model) sourceOf(f sample.Field, row modelRow) modelSource {
	var source modelSource
	if m.isMark(f) {
		source = m.sourceAt(f.Path, m.marks, nil)
	} else {
		source = m.sourceAt(f.Path, row.value, row.lists)
	}
	for i, function := range f.Functions {
		values, many := m.field(sample.Field{Path: f.Path, Functions: f.Functions[:i]}, row.value)
		if function.Name == "len" && !many {
			source = modelSource{}
			continue
		}
		if function.Name != "len" && function.Name != "text" {
			values = m.flatten(values)
		}
		gives := func(v any) (found []any) {
			if v != nil {
				found, _ = m.call(function, v, m.clockOf(f.Functions[:i]).zone)
			}
			return found
		}
		var ofOnly modelSource
		if len(values) == 1 && function.Name == "json" {
			if decoded, _ := m.decoded(values[0], nil); len(decoded) == 1 {
				ofOnly = m.sourceAt(function.Then, decoded[0], row.lists)
			}
		}
		source = source.then(len(function.Then), values, ofOnly, gives)
	}
	return source
}
