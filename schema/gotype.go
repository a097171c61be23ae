package schema

import (
	"reflect"
	"sync"

	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

var goTypes sync.Map // reflect.Type to *types.Type

// Of returns the schema of what encoding/json would write for a T.
//
// Pointers, slices and maps are nullable, and fields with omitempty or omitzero
// are optional. An interface, and a type with its own MarshalJSON, allow
// anything. A Go string may spell a time, so a query may treat it as either.
func Of[T any]() Schema {
	typ := reflect.TypeFor[T]()
	t, ok := goTypes.Load(typ)
	if !ok {
		t, _ = goTypes.LoadOrStore(typ, reflected{}.of(typ))
	}
	return wrap(t.(*types.Type))
}

// reflected has the types that have been begun, so that a recursive one becomes a cycle.
type reflected map[reflect.Type]*types.Type

func (seen reflected) of(typ reflect.Type) *types.Type {
	if t := seen[typ]; t != nil {
		return t
	}
	if typ.Kind() == reflect.Pointer && typ.Name() == "" { // only a named one can point to itself
		return types.Union(seen.of(typ.Elem()), Null().field().Type)
	}
	m := &types.Member{Kind: semantics.KindOf(typ)}
	if m.Kind == semantics.KindBad {
		return types.Any
	}
	t := types.Of(m)
	if typ.Kind() == reflect.Slice || typ.Kind() == reflect.Map {
		t.Members = append(t.Members, Null().field().Members...)
	}
	switch seen[typ] = t; {
	case m.Kind == semantics.KindNumber:
		m.Integer = reflect.Int <= typ.Kind() && typ.Kind() <= reflect.Uintptr
	case m.Kind == semantics.KindString:
		m.MaybeTime = true
	case m.Kind == semantics.KindArray:
		m.Items = seen.of(typ.Elem())
	case m.Kind == semantics.KindObject && typ.Kind() == reflect.Map:
		m.Rest = seen.of(typ.Elem())
	case m.Kind == semantics.KindObject:
		m.Fields = seen.fields(typ)
	}
	return t
}

func (seen reflected) fields(structure reflect.Type) map[string]types.Field {
	fields := map[string]types.Field{}
	for _, f := range semantics.StructFields(structure) {
		typ := structure.FieldByIndex(f.Index).Type
		if f.Quoted && typ.Kind() == reflect.Pointer {
			typ = reflect.TypeFor[*string]()
		} else if f.Quoted {
			typ = reflect.TypeFor[string]()
		}
		fields[f.Name] = types.Field{Type: seen.of(typ), Optional: f.Optional}
	}
	return fields
}
