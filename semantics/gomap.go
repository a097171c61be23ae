package semantics

import (
	"encoding"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/winnow/winnow/internal/gotype"
)

// A textMap is an object built from other Go values, such as a map with integer keys. It
// is a type of its own because Any would return a map[string]any without converting its values.
type (
	textMap map[keyText]any
	keyText string
)

// unsafeLoadMap gives a view of a map with string keys, and a copy of any other.
func unsafeLoadMap(t *gotype.Type, p unsafe.Pointer) Value {
	m := t.UnsafeReflect(p)
	keyType := t.Go.Key()
	switch {
	case !mayBeKey(keyType):
		return faultyf("%s has no JSON form", t.Go)
	case m.IsNil():
		return Null()
	case keyType.Kind() == reflect.String:
		return Value{form: formGoMap, ptr: p, aux: t.ID}
	}
	copied := make(textMap, m.Len())
	var bad Value
	for entry := m.MapRange(); entry.Next(); {
		key := mapKey(entry.Key())
		if _, taken := copied[keyText(key.Str())]; taken && key.form != formBad {
			key = faultyf("two keys of the map are both written %.40q", key.unsafeText())
		}
		switch {
		case key.form != formBad:
			copied[keyText(key.unsafeText())] = entry.Value().Interface()
		case bad.form != formBad || key.Fault().Error() < bad.Fault().Error(): // the same cause in any order
			bad = key
		}
	}
	if bad.form == formBad {
		return bad
	}
	return Of(&copied)
}

func mayBeKey(typ reflect.Type) bool {
	zero := reflect.Zero(typ)
	return typ.Kind() == reflect.String || zero.CanInt() || zero.CanUint() || typ == anyType || typ.Implements(textMarshalerType)
}

func mapKey(key reflect.Value) Value {
	x := key.Interface()
	if key.Type() == anyType {
		return scalarKey(x)
	}
	if x == nil || isNil(x) {
		return String("")
	}
	if m, ok := x.(encoding.TextMarshaler); ok {
		return ofText(m)
	}
	if key.CanInt() {
		return String(strconv.FormatInt(key.Int(), 10))
	}
	return String(strconv.FormatUint(key.Uint(), 10))
}

// scalarKey gives the text of a key of a map[any]any, as YAML decodes into.
func scalarKey(x any) Value {
	switch x := x.(type) {
	case string:
		return String(x)
	case nil:
		return String("null")
	}
	// The type is asked first, since a pointer could lead back to the map.
	if gotype.KindOf(reflect.TypeOf(x)) <= gotype.KindTime {
		if key := ReadText(Of(x)); key.form == formString {
			return key
		}
	}
	return faultyf("a key of type %T has no JSON form", x)
}

// unsafeLookUp finds a key in the map at p.
func unsafeLookUp(t *gotype.Type, p unsafe.Pointer, key string) Value {
	if t.Method == gotype.AsStringMap {
		if s, ok := (*(*map[string]string)(p))[key]; ok {
			return String(s)
		}
	} else if e := t.UnsafeReflect(p).MapIndex(reflect.ValueOf(key).Convert(t.Go.Key())); e.IsValid() {
		return Of(e.Interface())
	}
	return Value{}
}

func unsafeAppendEntries(t *gotype.Type, members []member, p unsafe.Pointer) []member {
	for entry := t.UnsafeReflect(p).MapRange(); entry.Next(); {
		members = append(members, member{entry.Key().String(), Of(entry.Value().Interface())})
	}
	return members
}
