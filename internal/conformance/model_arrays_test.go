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
	keys   []string
	end    string // "len" or "text", if that function takes what the keys reach
	isLost bool   // the values are not one for one those of any path
}

// splits reports whether the elements of an array differ in a key, or only some have it, while an aggregate reads from that array.
func (m model) splits(key, aggregated sample.Expr, row modelRow) bool {
	given, read := m.field(key, row.value), m.field(aggregated, row.value)
	groups := len(m.distinct(m.flatten(given.values)))
	if groups == 0 || len(m.nonNull(m.flatten(read.values))) == 0 {
		return false
	}
	own, other := m.routeOf(key, row), m.routeOf(aggregated, row)
	if own.isLost {
		if m.opened(given).many {
			m.leaveOpen()
		}
		return false
	}
	source := m.sourceOf(key, row)
	hasEmpty := given.many && slices.ContainsFunc(given.values, func(v any) bool { return m.equal(v, []any{}) })
	if groups == 1 && !source.isSparse && !hasEmpty {
		return false
	}
	if other.isLost {
		m.leaveOpen()
	}
	isLone := !read.many && !slices.ContainsFunc(read.values, func(v any) bool { return m.isArray(v) || m.isObject(v) })
	if own.end == "text" && isLone {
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

// goesByItems reports whether a call gives at most one value for each item of its first argument, or is len or text.
func (model) goesByItems(e sample.Expr) bool {
	_, hasBase := e.Base()
	return hasBase && !slices.Contains([]string{"kind", "keys", "values", "entries", "join", "split", "extract", "cidr", "coalesce", "least", "greatest"}, e.Func)
}

func (m model) routeOf(e sample.Expr, row modelRow) modelRoute {
	keys := func(path sample.Path) (keys []string) {
		for _, segment := range path {
			keys = append(keys, segment.Key)
		}
		return keys
	}
	if !m.goesByItems(e) {
		return modelRoute{isLost: true}
	}
	if !e.IsPath() {
		route := m.routeOf(e.Args[0], row)
		if route.end == "" && (e.Args[0].IsPath() || e.Args[0].Func == "json") && (e.Func == "len" || e.Func == "text") {
			route.end = e.Func
		}
		route.keys = slices.Concat(route.keys, keys(e.Path))
		return route
	}
	route := modelRoute{keys: append([]string{strconv.FormatBool(m.isMark(e))}, keys(e.Path)...), isLost: row.isRebuilt}
	for i, name := range m.joins(e.Path) {
		if column, ok := row.columns[name]; ok && !m.isMark(e) {
			route = modelRoute{slices.Concat(column.keys, keys(e.Path[i+1:])), column.end, column.isLost || row.isRebuilt}
		}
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
	if len(path) == 0 || len(m.reach(path, v, false).values) == 0 {
		return own
	}
	if object, ok := v.(map[string]any); ok {
		for i, key := range m.joins(path) {
			if member, has := object[key]; has && len(m.reach(path[i+1:], member, false).values) > 0 {
				return m.sourceAt(path[i+1:], member, lists)
			}
		}
	}
	if i, ok := m.index(path[0], array); ok {
		return m.sourceAt(path[1:], array[i], lists)
	}
	return own.then(len(path), array, modelSource{}, func(element any) []any { return m.reach(path, element, true).values })
}

// then returns the source of what some more keys give for each of some values.
func (s modelSource) then(keys int, values []any, ofOnly modelSource, gives func(any) []any) modelSource {
	if len(values) < 2 && s == (modelSource{}) {
		return ofOnly
	}
	isSparse := slices.ContainsFunc(values, func(v any) bool { return len(gives(v)) == 0 })
	return modelSource{s.keysAfter + keys, s.isSparse || isSparse}
}

func (m model) sourceOf(e sample.Expr, row modelRow) modelSource {
	switch {
	case !m.goesByItems(e):
		return modelSource{}
	case m.isMark(e):
		return m.sourceAt(e.Path, m.marks, nil)
	case e.IsPath():
		return m.sourceAt(e.Path, row.value, row.lists)
	}
	given := m.field(e.Args[0], row.value)
	if e.Func == "len" && !given.many {
		return modelSource{}
	}
	values := given.values
	if e.Func != "len" && e.Func != "text" {
		values = m.flatten(values)
	}
	call := func(v any) modelResult {
		args := []any{v}
		for _, arg := range e.Args[1:] {
			args = append(args, m.constant(arg.Constant))
		}
		return m.apply(e, args)
	}
	var ofOnly modelSource
	if len(values) == 1 && e.Func == "json" {
		if decoded := m.whole(call(values[0])); decoded != (modelBad{}) {
			ofOnly = m.sourceAt(e.Path, decoded, row.lists)
		}
	}
	return m.sourceOf(e.Args[0], row).then(len(e.Path), values, ofOnly, func(v any) []any { return m.follow(e.Path, call(v)).values })
}
