// Package schema describes rows, so that a query that makes no sense for them
// is refused before it reads one: see WithSchema in package winnow.
//
// A Schema is declared with the functions here, or comes from a Go type ([Of]),
// from sample rows ([Infer]) or from JSON Schema ([FromJSONSchema]), which is
// also the form in which encoding/json stores it.
package schema

import (
	"iter"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

// A Schema is a set of JSON values. It never changes, and the zero Schema is [Any].
type Schema types.Handle

func wrap(t *types.Type) Schema      { return wrapField(types.Field{Type: t}) }
func wrapField(f types.Field) Schema { return Schema(types.Wrap(f)) }
func (s Schema) field() types.Field  { return types.Unwrap(types.Handle(s)) }

// Any allows every value, and so every query.
func Any() Schema { return wrap(types.Any) }

// Null allows null.
func Null() Schema { return wrap(types.OfKind(semantics.KindNull)) }

// Bool allows true and false.
func Bool() Schema { return wrap(types.OfKind(semantics.KindBool)) }

// Number allows numbers.
func Number() Schema { return wrap(types.OfKind(semantics.KindNumber)) }

// Integer allows numbers with no fraction.
func Integer() Schema {
	return wrap(types.Of(&types.Member{Kind: semantics.KindNumber, Integer: true}))
}

// String allows strings. A query may not treat them as times.
func String() Schema { return wrap(types.OfKind(semantics.KindString)) }

// Time allows a time.Time and strings that spell a time. A query may not treat them as strings.
func Time() Schema { return wrap(types.OfKind(semantics.KindTime)) }

// Enum allows just these values, which should be strings, numbers, booleans or nil.
func Enum[T any](values ...T) Schema {
	list := make([]semantics.Value, len(values))
	for i, v := range values {
		list[i] = semantics.Of(v)
	}
	return wrap(types.EnumOf(list))
}

// Array allows arrays whose elements all fit items.
func Array(items Schema) Schema { return wrap(types.ArrayOf(items.field().Type)) }

// Fields are the keys of an object. Each is one key, even if it has dots.
type Fields map[string]Schema

// Object allows objects with these fields and, unless it is made [Schema.Open], no others.
func Object(fields Fields) Schema {
	object := &types.Member{Kind: semantics.KindObject, Fields: map[string]types.Field{}}
	for key, s := range fields {
		object.Fields[key] = s.field()
	}
	return wrap(types.Of(object))
}

// Map allows objects with any keys, whose values all fit values.
func Map(values Schema) Schema {
	return wrap(types.Of(&types.Member{Kind: semantics.KindObject, Rest: values.field().Type}))
}

// Union allows what one of the members does.
func Union(members ...Schema) Schema {
	var union types.Field
	all := make([]*types.Type, len(members))
	for i, s := range members {
		all[i] = s.field().Type
		union.Optional = union.Optional || s.IsOptional()
	}
	union.Type = types.Union(all...)
	return wrapField(union)
}

// Nullable also allows null.
func (s Schema) Nullable() Schema { return Union(s, Null()) }

// Optional is for a field that an object may lack.
func (s Schema) Optional() Schema {
	return wrapField(types.Field{Type: s.field().Type, Optional: true})
}

// IsOptional reports whether s is a field that its object may lack.
func (s Schema) IsOptional() bool { return s.field().Optional }

// Open lets the objects of s have further keys, with any values.
func (s Schema) Open() Schema {
	f := s.field()
	members := slices.Clone(f.Members)
	for i, m := range members {
		if m.Kind == semantics.KindObject {
			members[i] = &types.Member{Kind: m.Kind, Fields: m.Fields, Rest: types.Any}
		}
	}
	f.Type = types.Of(members...)
	return wrapField(f)
}

// String describes s briefly, as in "array of string | null".
func (s Schema) String() string { return s.field().String() }

// Paths iterates over the declared fields at every depth, in order, each
// spelled as in a query. The fields of an array's elements follow that array's
// path. A recursive type is listed down to where it repeats.
func (s Schema) Paths() iter.Seq2[string, Schema] {
	return func(yield func(string, Schema) bool) {
		listPaths(s.field().Type, "", 0, map[*types.Member]bool{}, yield)
	}
}

func listPaths(t *types.Type, prefix string, depth int, above map[*types.Member]bool, yield func(string, Schema) bool) bool {
	var objects []*types.Member
	for members := slices.Clone(t.Members); len(members) > 0 && depth < field.MaxSegments; members = members[1:] {
		if m := members[0]; m.Kind >= semantics.KindArray && !above[m] {
			above[m] = true
			defer delete(above, m)
			if m.Kind == semantics.KindArray {
				members = append(members, m.Items.Members...)
			} else {
				objects = append(objects, m)
			}
		}
	}
	declared := map[string][]Schema{}
	for _, object := range objects {
		for key, f := range object.Fields {
			declared[key] = append(declared[key], wrapField(f))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(declared)) {
		path, s := field.AppendKey(prefix, key), Union(declared[key]...)
		if len(declared[key]) < len(objects) {
			s = s.Optional()
		}
		if !yield(path, s) || !listPaths(s.field().Type, path, depth+1, above, yield) {
			return false
		}
	}
	return true
}
