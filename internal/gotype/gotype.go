// Package gotype works out once, by reflection, how encoding/json would see a Go
// type and where its parts lie, so that its values can be read straight from memory.
package gotype

import (
	"encoding"
	"encoding/json"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"
)

// A Type is what reflection found out about a Go type. It must not be changed.
type Type struct {
	ID          uint32 // for ByID
	Go          reflect.Type
	Size        uintptr
	Method      Method
	Predeclared bool          // it is an integer type that the language names, such as int32
	Elem        *Type         // of a pointer, slice, array or wrapper
	Fields      []StructField // of a struct
	Wrapper     *Wrapper

	byName map[string]*StructField
}

// UnsafeReflect returns the value at p, which must point to one of this type.
func (t *Type) UnsafeReflect(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t.Go, p).Elem() }

// A Method says how to read the values of a type. It is the reflect.Kind, unless one of the constants applies.
type Method uint8

// The methods for types that are not read by their reflect.Kind. Their numbers are
// close to those of the kinds, so that a switch over both compiles to a jump table.
const (
	AsTime Method = iota + 32
	AsDuration
	AsProtobufTimestamp
	AsProtobufDuration
	AsDecimal
	AsWrapper
	AsError
	AsLogValue
	AsNumber
	AsGJSON
	AsMarshaler
	AsTextMarshaler
	AsBytes
	AsAnys      // []any
	AsMap       // map[string]any
	AsStringMap // map[string]string
	AsAny
)

// typeKey includes addressability, because encoding/json calls a marshaler
// with a pointer receiver only on a value that has an address.
type typeKey struct {
	typ         reflect.Type
	addressable bool
}

// registry holds every Type made so far. It needs no bound, since data cannot add types to a program.
var registry struct {
	ready sync.Map // typeKey to *Type
	byID  atomic.Pointer[[]*Type]

	mu    sync.Mutex
	all   []*Type
	begun map[typeKey]*Type // includes those being built, so that a type can refer to itself
}

// ByID returns the Type with an ID, which takes half the room of a pointer.
func ByID(id uint32) *Type { return (*registry.byID.Load())[id] }

// Of returns the Type for typ. Addressable says whether its values have addresses, as those behind a pointer do.
func Of(typ reflect.Type, addressable bool) *Type {
	key := typeKey{typ, addressable}
	if t, ok := registry.ready.Load(key); ok {
		return t.(*Type)
	}
	registry.mu.Lock()
	defer registry.mu.Unlock()
	if registry.begun == nil {
		registry.begun = map[typeKey]*Type{}
	}
	t := build(typ, addressable)
	all := registry.all
	registry.byID.Store(&all)
	registry.ready.Store(key, t)
	return t
}

func build(typ reflect.Type, addressable bool) *Type {
	key := typeKey{typ, addressable}
	if t := registry.begun[key]; t != nil {
		return t
	}
	t := &Type{
		ID: uint32(len(registry.all)), Go: typ, Size: typ.Size(), Method: methodFor(typ, addressable),
		Predeclared: typ.PkgPath() == "" && reflect.Int <= typ.Kind() && typ.Kind() <= reflect.Uintptr,
	}
	registry.begun[key] = t
	registry.all = append(registry.all, t)
	switch t.Method {
	case AsWrapper:
		t.Wrapper = findWrapper(typ)
		t.Elem = build(t.Wrapper.Value.Type, addressable)
	case Method(reflect.Pointer), Method(reflect.Slice):
		t.Elem = build(typ.Elem(), true)
	case Method(reflect.Array):
		t.Elem = build(typ.Elem(), addressable)
	}
	if typ.Kind() == reflect.Struct && t.Method != AsTime { // even one that marshals itself may be decoded field by field
		t.Fields = structFields(typ, addressable)
		t.byName = make(map[string]*StructField, len(t.Fields))
		for i := range t.Fields {
			t.byName[t.Fields[i].Name] = &t.Fields[i]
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

func methodFor(typ reflect.Type, addressable bool) Method {
	kind := typ.Kind()
	methods := typ
	if addressable {
		methods = reflect.PointerTo(typ)
	}
	switch {
	case typ == anyType:
		return AsAny
	case kind == reflect.Pointer || kind == reflect.Interface:
	case isTime(typ):
		return AsTime
	case typ == reflect.TypeFor[time.Duration]():
		return AsDuration
	case typ == reflect.TypeFor[slog.Value]():
		return AsLogValue
	case typ == reflect.TypeFor[json.Number]():
		return AsNumber
	case typ == reflect.TypeFor[gjson.Result]():
		return AsGJSON
	case isDecimal(typ) || marshals(methods) && holdsDecimal(typ):
		return AsDecimal
	case methods.Implements(marshalerType):
		return AsMarshaler
	case methods.Implements(textMarshalerType):
		return AsTextMarshaler
	case isProtobuf(typ, reflect.TypeFor[ProtobufTimestamp]()):
		return AsProtobufTimestamp
	case isProtobuf(typ, reflect.TypeFor[ProtobufDuration]()):
		return AsProtobufDuration
	case findWrapper(typ) != nil:
		return AsWrapper
	case reflect.PointerTo(typ).Implements(reflect.TypeFor[error]()) && hasOnlyFields(typ):
		return AsError
	case kind == reflect.Slice && typ.Elem() == anyType:
		return AsAnys
	case kind == reflect.Slice && typ.Elem().Kind() == reflect.Uint8 && methodFor(typ.Elem(), true) == Method(reflect.Uint8):
		return AsBytes
	case kind == reflect.Map && typ.Key() == stringType && typ.Elem() == anyType:
		return AsMap
	case kind == reflect.Map && typ.Key() == stringType && typ.Elem() == stringType:
		return AsStringMap
	}
	return Method(kind)
}

func marshals(typ reflect.Type) bool {
	return typ.Implements(marshalerType) || typ.Implements(textMarshalerType)
}

// hasField reports whether typ is a struct that declares such a field.
func hasField(typ reflect.Type, wanted func(reflect.StructField) bool) bool {
	return typ.Kind() == reflect.Struct && slices.ContainsFunc(slices.Collect(typ.Fields()), wanted)
}
