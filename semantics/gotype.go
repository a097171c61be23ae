package semantics

import (
	"encoding"
	"encoding/json"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"
)

// A goType is what reflection found out about a Go type, so that its values
// can be read straight from memory.
type goType struct {
	id          uint32
	typ         reflect.Type
	size        uintptr
	how         reading
	predeclared bool          // an integer type that the language names
	elem        *goType       // of a pointer, slice, array or wrapper
	fields      []StructField // of a struct
	byName      map[string]*StructField
	wrapper     *Wrapper
}

// reading is a reflect.Kind, or one of the cases that take precedence over it.
type reading uint8

const (
	asTime reading = iota + 32 // close enough to the kinds for load to use a jump table
	asDuration
	asProtobufTimestamp
	asProtobufDuration
	asDecimal
	asWrapper
	asError
	asLogValue
	asNumber
	asGJSON
	asMarshaler
	asTextMarshaler
	asBytes
	asAnys
	asMap
	asStringMap
	asAny
)

// typeKey includes addressability, because encoding/json calls a marshaler
// with a pointer receiver only on a value that has an address.
type typeKey struct {
	typ         reflect.Type
	addressable bool
}

// goTypes grows with the types in the program, which data cannot add to.
var goTypes struct {
	ready sync.Map // typeKey to *goType
	byID  atomic.Pointer[[]*goType]

	mu    sync.Mutex
	all   []*goType
	begun map[typeKey]*goType
}

func goTypeByID(id uint32) *goType { return (*goTypes.byID.Load())[id] }

func goTypeOf(typ reflect.Type, addressable bool) *goType {
	key := typeKey{typ, addressable}
	if t, ok := goTypes.ready.Load(key); ok {
		return t.(*goType)
	}
	goTypes.mu.Lock()
	defer goTypes.mu.Unlock()
	if goTypes.begun == nil {
		goTypes.begun = map[typeKey]*goType{}
	}
	t := buildGoType(typ, addressable)
	all := goTypes.all
	goTypes.byID.Store(&all)
	goTypes.ready.Store(key, t)
	return t
}

func buildGoType(typ reflect.Type, addressable bool) *goType {
	key := typeKey{typ, addressable}
	if t := goTypes.begun[key]; t != nil {
		return t
	}
	t := &goType{
		id: uint32(len(goTypes.all)), typ: typ, size: typ.Size(), how: howToRead(typ, addressable),
		predeclared: typ.PkgPath() == "" && reflect.Int <= typ.Kind() && typ.Kind() <= reflect.Uintptr,
	}
	goTypes.begun[key], goTypes.all = t, append(goTypes.all, t)
	switch t.how {
	case asWrapper:
		t.wrapper = findWrapper(typ)
		t.elem = buildGoType(t.wrapper.Value.Type, addressable)
	case reading(reflect.Pointer), reading(reflect.Slice):
		t.elem = buildGoType(typ.Elem(), true)
	case reading(reflect.Array):
		t.elem = buildGoType(typ.Elem(), addressable)
	}
	if typ.Kind() == reflect.Struct && t.how != asTime { // even one that marshals itself may be decoded field by field
		t.fields = structFields(typ, addressable)
		t.byName = make(map[string]*StructField, len(t.fields))
		for i := range t.fields {
			t.byName[t.fields[i].Name] = &t.fields[i]
		}
	}
	return t
}

var (
	anyType           = reflect.TypeFor[any]()
	stringType        = reflect.TypeFor[string]()
	marshalerType     = reflect.TypeFor[json.Marshaler]()
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
)

func howToRead(typ reflect.Type, addressable bool) reading {
	kind, methods := typ.Kind(), typ
	if addressable {
		methods = reflect.PointerTo(typ)
	}
	switch {
	case typ == anyType:
		return asAny
	case kind == reflect.Pointer || kind == reflect.Interface:
	case isTime(typ):
		return asTime
	case typ == reflect.TypeFor[time.Duration]():
		return asDuration
	case typ == reflect.TypeFor[slog.Value]():
		return asLogValue
	case typ == reflect.TypeFor[json.Number]():
		return asNumber
	case typ == reflect.TypeFor[gjson.Result]():
		return asGJSON
	case isDecimal(typ) || marshals(methods) && holdsDecimal(typ):
		return asDecimal
	case methods.Implements(marshalerType):
		return asMarshaler
	case methods.Implements(textMarshalerType):
		return asTextMarshaler
	case isProtobuf(typ, reflect.TypeFor[protobufTimestamp]()):
		return asProtobufTimestamp
	case isProtobuf(typ, reflect.TypeFor[protobufDuration]()):
		return asProtobufDuration
	case findWrapper(typ) != nil:
		return asWrapper
	case reflect.PointerTo(typ).Implements(reflect.TypeFor[error]()) && hasOnlyFields(typ):
		return asError
	case kind == reflect.Slice && typ.Elem() == anyType:
		return asAnys
	case kind == reflect.Slice && typ.Elem().Kind() == reflect.Uint8 && howToRead(typ.Elem(), true) == reading(reflect.Uint8):
		return asBytes
	case kind == reflect.Map && typ.Key() == stringType && typ.Elem() == anyType:
		return asMap
	case kind == reflect.Map && typ.Key() == stringType && typ.Elem() == stringType:
		return asStringMap
	}
	return reading(kind)
}

func marshals(typ reflect.Type) bool {
	return typ.Implements(marshalerType) || typ.Implements(textMarshalerType)
}

// hasField reports whether typ is a struct that declares such a field.
func hasField(typ reflect.Type, wanted func(reflect.StructField) bool) bool {
	return typ.Kind() == reflect.Struct && slices.ContainsFunc(slices.Collect(typ.Fields()), wanted)
}

// KindOf returns the kind that a Go type's values have, nil ones aside. It is
// KindBad if that depends on the value, or if they have no JSON form.
func KindOf(typ reflect.Type) Kind {
	how := goTypeOf(typ, true).how
	switch kind := reflect.Kind(how); {
	case how == asTime || how == asProtobufTimestamp:
		return KindTime
	case how == asNumber || how == asDuration || how == asProtobufDuration || reflect.Int <= kind && kind <= reflect.Float64:
		return KindNumber
	case how == asDecimal && isDecimal(typ) && !hasField(typ, func(f reflect.StructField) bool { return f.Anonymous }):
		return KindNumber // one that embeds a decimal may marshal as anything
	case kind == reflect.String || how == asBytes || how == asError || how == asTextMarshaler && typ.Implements(textMarshalerType):
		return KindString
	case kind == reflect.Bool:
		return KindBool
	case kind == reflect.Slice || kind == reflect.Array || how == asAnys:
		return KindArray
	case kind == reflect.Struct || kind == reflect.Map || how == asMap || how == asStringMap:
		return KindObject
	}
	return KindBad
}
