package typecheck

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/edit"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// change checks a step that changes fields, and returns the type of the rows after it.
func (c *checker) change(s *check.Step, row *types.Type) *types.Type {
	for _, path := range s.Paths {
		// A path that is kept or dropped may go through any number of arrays.
		if _, err := walk(opened(row, path.Segments()), path); err != nil && (s.Exposes || !hasDottedKeyUnder(row, path)) {
			c.note(err)
		}
	}
	switch {
	case s.Keeps:
		return kept(row, s.Paths, s.Exposes)
	case s.Paths != nil:
		for _, path := range s.Paths {
			row = written(row, path.Segments(), nil)
		}
		return row
	case s.Roles[0] == plan.Opened:
		return c.unnest(s.Fields[0], row)
	}
	value := c.valueOf(s, row)
	for n := 1; n < s.Target.Len() && !s.Overwrites; n++ {
		parent, err := walk(row, s.Target.Prefix(n))
		if err == nil && !parent.one.IsEmpty() && !parent.one.Has(semantics.KindObject) && parent.one.Has(semantics.KindArray, semantics.KindNumber, semantics.KindString, semantics.KindBool, semantics.KindTime) {
			c.note(fmt.Errorf("%s has type %s, so it cannot be given a key", brief(s.Target.Prefix(n)), parent.one))
		}
	}
	return written(row, s.Target.Segments(), value)
}

// valueOf returns the type of what a step writes.
func (c *checker) valueOf(s *check.Step, row *types.Type) *types.Type {
	f := s.Fields[0]
	switch {
	case s.OpensArrays():
		items, err := walk(c.unnest(f, row), f.Path)
		if err != nil {
			return types.Any
		}
		return items.values()
	case s.Table != nil:
		return c.lookup(s, c.field(f, row))
	case s.Roles[0] == plan.Spread:
		return c.quantified(f, c.field(f, row), "unnest takes an array")
	}
	return c.field(f, row).column()
}

func (c *checker) unnest(f *expr.Expr, row *types.Type) *types.Type {
	after := opened(row, f.Path.Segments())
	_, err := walk(after, f.Path)
	c.note(err)
	if r, err := walk(row, f.Path); err == nil {
		c.quantified(f, r, "unnest takes an array")
	}
	return after
}

// lookup returns the type of the table's rows.
func (c *checker) lookup(s *check.Step, key reached) *types.Type {
	table := &types.Member{Kind: semantics.KindObject, Fields: map[string]types.Field{}}
	for _, row := range s.Table.Rows {
		for name := range row.InOrder {
			table.Fields[name] = types.Field{Type: types.Any, Optional: true}
		}
	}
	values, kinds := key.values(), s.Table.Kinds()
	isTime := slices.Contains(kinds, semantics.KindTime) && values.MayHoldTimes() || values.Has(semantics.KindTime)
	if len(kinds) > 0 && !values.Has(kinds...) && !isTime || key.one.IsEmpty() {
		c.note(fmt.Errorf("%s, which is not one value of the kind of the table's keys", hasType(s.Fields[0], key.column())))
	}
	if len(table.Fields) == 0 {
		return types.Any
	}
	return types.Of(table)
}

func hasDottedKeyUnder(row *types.Type, path field.Path) bool {
	return slices.ContainsFunc(row.Members, func(m *types.Member) bool {
		for key := range m.Fields {
			if strings.HasPrefix(key, path.Name()+".") {
				return true
			}
		}
		return false
	})
}

// mapObjects returns t with each object, also inside arrays, as change makes it from a copy.
func mapObjects(t *types.Type, change func(*types.Member)) *types.Type {
	made := map[*types.Type]*types.Type{} // since an array may be its own item
	var visit func(*types.Type) *types.Type
	visit = func(t *types.Type) *types.Type {
		if t.IsEmpty() || made[t] != nil {
			return cmp.Or(made[t], t)
		}
		result := new(types.Type)
		made[t] = result
		for _, m := range t.Meant().Members {
			copied := *m
			if m.Kind == semantics.KindObject {
				copied.Fields = map[string]types.Field{}
				maps.Copy(copied.Fields, m.Fields)
				change(&copied)
			}
			copied.Items = visit(m.Items)
			result.Members = append(result.Members, &copied)
		}
		return result
	}
	return visit(t)
}

// written returns t with a value at some segments or, if that is nil, with nothing there.
func written(t *types.Type, segments []field.Segment, value *types.Type) *types.Type {
	if t == types.Any && value == nil || segments[0].IsIndex {
		return t
	}
	return mapObjects(t, func(object *types.Member) {
		keys := segments[0].Keys
		for n, key := range keys {
			if f, ok := object.Fields[key]; ok && n+1 < len(segments) && (n > 0 || value == nil) {
				object.Fields[key] = types.Field{Type: written(f.Type, segments[n+1:], nil), Optional: f.Optional}
			} else if n+1 == len(segments) {
				maps.DeleteFunc(object.Fields, func(name string, _ types.Field) bool {
					return name == key || !segments[n].IsQuoted && strings.HasPrefix(name, key+".")
				})
			}
		}
		if value == nil {
			return
		}
		inner := value
		if len(segments) > 1 {
			old := cmp.Or(object.Fields[keys[0]].Type, object.Rest, types.Of())
			if !old.Has(semantics.KindObject) {
				old = types.Of(&types.Member{Kind: semantics.KindObject})
			}
			inner = written(old, segments[1:], value)
		}
		object.Fields[keys[0]] = types.Field{Type: inner, Optional: true}
	})
}

// opened returns t with the arrays on the way of some segments, and at its end, replaced by their items.
func opened(t *types.Type, segments []field.Segment) *types.Type {
	if t == types.Any || t.IsEmpty() || len(segments) > 0 && segments[0].IsIndex {
		return t
	}
	if len(segments) == 0 {
		return types.Union(t.WithoutArrays(), t.Elements())
	}
	for range field.MaxSegments { // which ends an array that is its own item
		if t == types.Any || !t.Has(semantics.KindArray) {
			break
		}
		t = opened(t.Meant(), nil)
	}
	return mapObjects(t, func(object *types.Member) {
		for n, key := range segments[0].Keys {
			f, ok := object.Fields[key]
			if !ok && n == 0 && object.Rest != nil && object.Rest != types.Any {
				f, ok = types.Field{Type: object.Rest}, true
			}
			if ok {
				object.Fields[key] = types.Field{Type: opened(f.Type, segments[n+1:]), Optional: true}
			}
		}
	})
}

// kept returns the type of rows with only the keys that some paths begin with.
func kept(row *types.Type, paths []field.Path, onlyNested bool) *types.Type {
	rests := make([][]field.Segment, len(paths))
	for i, path := range paths {
		rests[i] = path.Segments()
	}
	return keptBy(row, rests, onlyNested)
}

func keptBy(t *types.Type, rests [][]field.Segment, onlyNested bool) *types.Type {
	if t == types.Any || slices.ContainsFunc(rests, func(rest []field.Segment) bool { return len(rest) == 0 || rest[0].IsIndex }) {
		return t
	}
	return mapObjects(t, func(object *types.Member) {
		for key, f := range object.Fields {
			var inner [][]field.Segment
			for _, rest := range rests {
				inner = edit.AppendRests(inner, rest, key, onlyNested)
			}
			if inner == nil {
				delete(object.Fields, key)
			} else {
				object.Fields[key] = types.Field{Type: keptBy(f.Type, inner, onlyNested), Optional: true}
			}
		}
	})
}
