package conformance_test

import (
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/winnow/winnow/internal/sample"
)

// A modelResult is what an expression gives for one row.
type modelResult struct {
	values  []any
	many    bool // it went through an array, so select shows the values as one
	several bool // that array has several elements
}

func (model) one(v any) modelResult { return modelResult{values: []any{v}} }

func (r *modelResult) add(more modelResult) {
	r.values, r.many = append(r.values, more.values...), r.many || more.many
	r.several = r.several || more.several || len(r.values) > 1
}

// whole returns a result as the one value that select would show, or else null.
func (m model) whole(r modelResult) any {
	switch {
	case m.anyBad(r.values):
		return modelBad{}
	case len(r.values) == 0:
		return nil
	case r.many:
		return m.array(r.values, r.several)
	}
	return r.values[0]
}

// array makes one of some values, which remembers if they came out of several.
func (m model) array(values []any, ofSeveral bool) []any {
	if len(values) < 2 && ofSeveral {
		values = append(make([]any, 0, 1), values...)
		m.thinned[&values[:1][0]] = true
	}
	return values
}

func (m model) isThinned(v any) bool {
	array, _ := v.([]any)
	return cap(array) > 0 && m.thinned[&array[:1][0]]
}

func (m model) hasSeveral(array []any) bool { return len(array) > 1 || m.isThinned(array) }

// opened returns the items of a result.
func (m model) opened(r modelResult) modelResult {
	for _, v := range r.values {
		if array, ok := v.([]any); ok {
			r.many, r.several = true, r.several || m.hasSeveral(array)
		}
	}
	r.values = m.flatten(r.values)
	return r
}

// index returns the place in an array that a segment names, if it is an index. It may lie outside.
func (model) index(segment sample.Segment, array []any) (i int, ok bool) {
	i, err := strconv.Atoi(segment.Key)
	if i < 0 {
		i += len(array)
	}
	return i, err == nil && segment.Style != sample.Quoted
}

// joins returns the keys by which a path can enter an object: its first, that joined with the next, and so on.
func (model) joins(path sample.Path) (keys []string) {
	for i, segment := range path {
		if i > 0 && (segment.Style == sample.Quoted || path[0].Style == sample.Quoted) {
			break
		}
		keys = append(keys, path[:i+1].Joined())
	}
	return keys
}

// reach returns the values at a path.
func (m model) reach(path sample.Path, v any, crossed bool) (r modelResult) {
	if len(path) == 0 || v == (modelBad{}) {
		return m.one(v)
	}
	switch v := v.(type) {
	case map[string]any:
		for i, key := range m.joins(path) {
			if member, ok := v[key]; ok {
				if r = m.reach(path[i+1:], member, crossed); len(r.values) > 0 {
					return r
				}
			}
		}
	case []any:
		if i, ok := m.index(path[0], v); ok {
			if i < 0 || i >= len(v) {
				return modelResult{}
			}
			return m.reach(path[1:], v[i], crossed)
		}
		if crossed && len(v) > 0 {
			return m.one(modelBad{})
		}
		for _, element := range v {
			r.add(m.reach(path, element, true))
		}
		r.many = len(r.values) > 0
		r.several = r.many && m.hasSeveral(v)
	}
	return r
}

// field evaluates an expression for a row, or for an item of one.
func (m model) field(e sample.Expr, row any) modelResult {
	switch {
	case e.IsConstant:
		return m.one(m.constant(e.Constant))
	case e.Aggregate != nil:
		return m.one(m.aggregate(*e.Aggregate, m.group))
	case e.Cond != nil:
		truth, _ := m.evaluate(*e.Cond, row)
		return m.one(m.boolean(truth))
	case m.isMark(e):
		return m.reach(e.Path, m.marks, false)
	case e.IsPath():
		return m.reach(e.Path, row, false)
	}
	return m.follow(e.Path, m.call(e, row))
}

// follow takes a path from each value that a call gave.
func (m model) follow(path sample.Path, given modelResult) modelResult {
	r := modelResult{many: given.many, several: given.several}
	for _, v := range given.values {
		r.add(m.reach(path, v, false))
	}
	if len(r.values) == 0 {
		return modelResult{}
	}
	return r
}

// constant returns the value of a constant. A duration is its seconds.
func (m model) constant(v any) any {
	switch v := v.(type) {
	case sample.Param:
		return m.value(v.Value)
	case sample.FromNow:
		return time.Now().Add(time.Duration(v))
	case time.Duration:
		return m.float(big.NewRat(int64(v), 1e9))
	}
	return m.value(v)
}

func (m model) isMark(e sample.Expr) bool {
	return e.IsPath() && len(e.Path) > 0 && e.Path[0].Style != sample.Quoted && m.marks[e.Path[0].Key] != nil
}

func (m model) items(e sample.Expr, row any) []any { return m.flatten(m.field(e, row).values) }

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
	return slices.Clip(items)
}
