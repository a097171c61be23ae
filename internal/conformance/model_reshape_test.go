package conformance_test

import (
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/sample"
)

// set writes what a field gave at a path, or only drops the path if it gave no value.
func (m model) set(row modelRow, target sample.Path, given modelResult) modelRow {
	if _, isColumn := row.columns[target.Joined()]; isColumn && len(m.joins(target)) == len(target) {
		row.value = m.drop(row.value, []sample.Path{target})
		target = sample.Path{{Key: target.Joined(), Style: sample.Quoted}}
	}
	row.value = m.drop(row.value, []sample.Path{target})
	if len(given.values) > 0 {
		row.value = m.put(row.value, target, m.whole(given))
	}
	row.bad, row.isSet = row.value == modelBad{}, true
	return row
}

// put returns a copy of parent with a value at a path.
func (m model) put(parent any, path sample.Path, v any) any {
	if len(path) == 0 {
		return v
	}
	members, isObject := parent.(map[string]any)
	member := m.put(members[path[0].Key], path[1:], v)
	if member == (modelBad{}) || !isObject && parent != nil {
		return modelBad{}
	}
	object := map[string]any{}
	maps.Copy(object, members)
	object[path[0].Key] = member
	return object
}

// underKey returns what is left of the paths that lead through a key. One that takes in all of the key leaves an empty path.
func (m model) underKey(paths []sample.Path, key string) (rests []sample.Path) {
	for _, path := range paths {
		for i, joined := range m.joins(path) {
			if key == joined || i == len(path)-1 && path[0].Style != sample.Quoted && strings.HasPrefix(key, joined+".") {
				rests = append(rests, path[i+1:])
			}
		}
	}
	return rests
}

// underElement is underKey for an element of an array.
func (m model) underElement(paths []sample.Path, array []any, place int) (rests []sample.Path) {
	for _, path := range paths {
		if i, isIndex := m.index(path[0], array); !isIndex {
			rests = append(rests, path)
		} else if i == place {
			rests = append(rests, path[1:])
		}
	}
	return rests
}

func (model) anyEnds(paths []sample.Path) bool {
	return slices.ContainsFunc(paths, func(path sample.Path) bool { return len(path) == 0 })
}

// drop returns v without some paths.
func (m model) drop(v any, paths []sample.Path) any {
	if len(paths) == 0 {
		return v
	}
	switch v := v.(type) {
	case map[string]any:
		object := map[string]any{}
		for key, member := range v {
			if rests := m.underKey(paths, key); !m.anyEnds(rests) {
				object[key] = m.drop(member, rests)
			}
		}
		return object
	case []any:
		array := []any{}
		for i, element := range v {
			if rests := m.underElement(paths, v, i); !m.anyEnds(rests) {
				array = append(array, m.drop(element, rests))
			}
		}
		return array
	}
	return v
}

// keep returns v with only some paths, and whether anything is left. An array that they enter always is.
func (m model) keep(v any, paths []sample.Path) (kept any, found bool) {
	if m.anyEnds(paths) {
		return v, true
	}
	switch v := v.(type) {
	case map[string]any:
		object := map[string]any{}
		for key, member := range v {
			if kept, found := m.keep(member, m.underKey(paths, key)); found {
				object[key] = kept
			}
		}
		return object, len(object) > 0
	case []any:
		array := []any{}
		for i, element := range v {
			rests := m.underElement(paths, v, i)
			if kept, has := m.keep(element, rests); has || len(rests) > 0 && m.isObject(element) {
				array = append(array, kept)
			}
		}
		return array, len(paths) > 0
	}
	return nil, false
}

// unnest returns each item at a path, alone or in its place in a copy of v, and whether the path reaches anything.
func (m model) unnest(v any, path sample.Path, inPlace bool) (copies []any, reaches bool) {
	if len(path) == 0 {
		return m.flatten(m.nonNull([]any{v})), true
	}
	switch v := v.(type) {
	case map[string]any:
		for i, key := range m.joins(path) {
			member, has := v[key]
			if items, reaches := m.unnest(member, path[i+1:], inPlace); has && reaches {
				for _, item := range items {
					if inPlace {
						item = m.put(v, sample.Path{{Key: key}}, item)
					}
					copies = append(copies, item)
				}
				return copies, true
			}
		}
	case []any:
		for _, element := range v {
			more, has := m.unnest(element, path, inPlace)
			copies, reaches = append(copies, more...), reaches || has
		}
	}
	return copies, reaches
}

// lookUp returns the row of a table whose key a value equals.
func (m model) lookUp(table []any, key sample.Path, given modelResult) modelResult {
	v := m.whole(given)
	if v == (modelBad{}) || m.isArray(v) {
		return m.one(modelBad{})
	}
	var found modelResult
	for _, row := range table {
		switch own := m.whole(m.reach(key, row, false)); {
		case own == nil:
		case m.passes(v, own, false):
			return m.one(row)
		case m.looksLike(v, own, false):
			found = m.one(modelBad{})
		}
	}
	return found
}
