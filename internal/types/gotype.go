package types

import (
	"reflect"
	"sync"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/semantics"
)

var goTypes sync.Map // reflect.Type to *Type

// OfGo returns the type of the values of a Go type.
func OfGo(typ reflect.Type) *Type {
	t, ok := goTypes.Load(typ)
	if !ok {
		t, _ = goTypes.LoadOrStore(typ, reflected{}.of(typ))
	}
	return t.(*Type)
}

var goRows sync.Map // of reflect.Type to *Type

// RowsOfGo is OfGo and then Rows. It gives the same pointer each time.
func RowsOfGo(typ reflect.Type) *Type {
	t, ok := goRows.Load(typ)
	if !ok {
		t, _ = goRows.LoadOrStore(typ, OfGo(typ).Rows())
	}
	return t.(*Type)
}

var null = OfKind(semantics.KindNull)

// reflected holds the types whose conversion has begun, so that a recursive one becomes a cycle.
type reflected map[reflect.Type]*Type

func (seen reflected) of(typ reflect.Type) *Type {
	if t := seen[typ]; t != nil {
		return t
	}
	if typ.Kind() == reflect.Pointer && typ.Name() == "" { // only a named one can point to itself
		return Union(seen.of(typ.Elem()), null)
	}
	if w := gotype.WrapperOf(typ); w != nil {
		return seen.wrapped(typ, w)
	}
	m := &Member{Kind: semantics.Kind(gotype.KindOf(typ))}
	if m.Kind == semantics.KindBad {
		return Any
	}
	t := Of(m)
	if typ.Kind() == reflect.Slice || typ.Kind() == reflect.Map {
		t.Members = append(t.Members, null.Members...)
	}
	seen[typ] = t
	switch {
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

func (seen reflected) wrapped(typ reflect.Type, w *gotype.Wrapper) *Type {
	seen[typ] = Any // in case it wraps itself
	t := seen.of(w.Value.Type)
	if w.Valid != nil {
		t = Union(t, null)
	}
	seen[typ] = t
	return t
}

func (seen reflected) fields(structure reflect.Type) map[string]Field {
	fields := map[string]Field{}
	for _, f := range gotype.StructFields(structure) {
		typ := structure.FieldByIndex(f.Index).Type
		if f.Quoted && typ.Kind() == reflect.Pointer {
			typ = reflect.TypeFor[*string]()
		} else if f.Quoted {
			typ = reflect.TypeFor[string]()
		}
		fields[f.Name] = Field{Type: seen.of(typ), Optional: f.Optional}
	}
	return fields
}
