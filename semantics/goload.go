package semantics

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/jsontext"
)

var (
	anyType           = reflect.TypeFor[any]()
	timeType          = reflect.TypeFor[time.Time]()
	textMarshalerType = reflect.TypeFor[encoding.TextMarshaler]()
)

// locate returns the type of x, which is not nil, and the address of x or of a copy.
func locate(x any) (*gotype.Type, unsafe.Pointer) {
	v := reflect.ValueOf(x)
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		return gotype.Of(v.Type().Elem(), true), v.UnsafePointer()
	}
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return gotype.Of(v.Type(), false), copied.UnsafePointer()
}

// unsafeLoad returns a view of the value of type t at p.
func unsafeLoad(t *gotype.Type, p unsafe.Pointer) Value {
	for range jsontext.MaxDepth {
		switch t.Method {
		case gotype.Method(reflect.String):
			return String(*(*string)(p))
		case gotype.Method(reflect.Float64):
			return Float(*(*float64)(p))
		case gotype.Method(reflect.Int):
			return Int(int64(*(*int)(p)))
		case gotype.Method(reflect.Int64):
			return Int(*(*int64)(p))
		case gotype.AsDuration:
			return ofDuration(*(*time.Duration)(p))
		case gotype.Method(reflect.Bool):
			return Bool(*(*bool)(p))
		case gotype.Method(reflect.Struct):
			return Value{form: formStruct, ptr: p, aux: t.ID}
		case gotype.AsMap:
			return Map(*(*map[string]any)(p))
		case gotype.AsAnys:
			return ofAnys(*(*[]any)(p))
		case gotype.AsTime:
			return Time(*(*time.Time)(p))
		case gotype.Method(reflect.Slice):
			// Every slice has the same header, whatever its element type.
			if header := *(*[]struct{})(p); header != nil {
				return Value{form: formGoArray, ptr: *(*unsafe.Pointer)(p), num: uint64(len(header)), aux: t.Elem.ID}
			}
			return Null()
		case gotype.Method(reflect.Pointer):
			t, p = t.Elem, *(*unsafe.Pointer)(p)
			if p == nil {
				return Null()
			}
		case gotype.AsWrapper:
			t, p = t.Elem, t.Wrapper.UnsafeValueAt(p)
			if p == nil {
				return Null()
			}
		case gotype.AsAny, gotype.AsLogValue, gotype.Method(reflect.Interface):
			x := unsafeInterfaceAt(t, p)
			if !mayLeadBack(x) {
				return Of(x)
			}
			t, p = locate(x)
		default:
			return unsafeLoadRare(t, p)
		}
	}
	return Faulty(ErrTooDeep)
}

// unsafeLoadField reads a field of the struct at p. Behind a nil embedded pointer it is missing.
func unsafeLoadField(f *gotype.StructField, p unsafe.Pointer) Value {
	p = f.UnsafeAddressIn(p)
	if p == nil {
		return Value{}
	}
	if f.Quoted {
		if text, err := json.Marshal(f.Type.UnsafeReflect(p).Interface()); err == nil && string(text) != "null" {
			return String(string(text))
		}
	}
	return unsafeLoad(f.Type, p)
}

// mayLeadBack reports whether x may be a step in a cycle, which unsafeLoad must count.
func mayLeadBack(x any) bool {
	typ := reflect.TypeOf(x)
	return x != nil && (typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Struct && typ != timeType)
}

func isNil(x any) bool {
	v := reflect.ValueOf(x)
	return v.Kind() == reflect.Pointer && v.IsNil()
}

func unsafeInterfaceAt(t *gotype.Type, p unsafe.Pointer) any {
	switch t.Method {
	case gotype.AsAny:
		return *(*any)(p)
	case gotype.AsLogValue:
		return logged(*(*slog.Value)(p))
	}
	return t.UnsafeReflect(p).Interface()
}

func unsafeLoadRare(t *gotype.Type, p unsafe.Pointer) Value {
	v := t.UnsafeReflect(p)
	switch t.Method {
	case gotype.AsNumber:
		return ofNumber(*(*json.Number)(p))
	case gotype.AsGJSON:
		return ofGJSON((*gjson.Result)(p))
	case gotype.AsMarshaler:
		return marshaled(v.Addr())
	case gotype.AsTextMarshaler:
		return ofText(v.Addr().Interface().(encoding.TextMarshaler))
	case gotype.AsDecimal:
		return ofDecimal(v.Addr())
	case gotype.AsProtobufTimestamp:
		return Time(v.Addr().Interface().(gotype.ProtobufTimestamp).AsTime())
	case gotype.AsProtobufDuration:
		return ofProtobufDuration(v.Addr().Interface().(gotype.ProtobufDuration))
	case gotype.AsError:
		return String(v.Addr().Interface().(error).Error())
	case gotype.AsBytes:
		if v.IsNil() {
			return Null()
		}
		return String(base64.StdEncoding.EncodeToString(v.Bytes()))
	case gotype.Method(reflect.Float32):
		return ofFloat32(*(*float32)(p))
	case gotype.Method(reflect.Array):
		return Value{form: formGoArray, ptr: p, num: uint64(v.Len()), aux: t.Elem.ID}
	case gotype.AsStringMap, gotype.Method(reflect.Map):
		return unsafeLoadMap(t, p)
	}
	switch {
	case v.CanInt():
		return Int(v.Int())
	case v.CanUint():
		return ofUint(v.Uint())
	}
	return faultyf("%s has no JSON form", t.Go)
}

// marshaled gives what a pointer's MarshalJSON writes, or else its MarshalText.
func marshaled(pointer reflect.Value) Value {
	m, ok := pointer.Interface().(json.Marshaler)
	if !ok {
		return ofText(pointer.Interface().(encoding.TextMarshaler))
	}
	text, err := m.MarshalJSON()
	if err != nil {
		return faultyf("%s has no JSON form: %w", pointer.Type().Elem(), err)
	}
	if _, isRaw := m.(*json.RawMessage); isRaw {
		return checkedRaw(jsontext.AsString(text))
	}
	return checkedRaw(string(text)) // a marshaler may use its buffer again
}

func ofText(m encoding.TextMarshaler) Value {
	text, err := m.MarshalText()
	if err != nil {
		return faultyf("%T has no JSON form: %w", m, err)
	}
	return String(string(text))
}

func ofGJSON(r *gjson.Result) Value {
	if r.Raw == "" {
		return Of(r.Value())
	}
	return checkedRaw(r.Raw)
}

func ofProtobufDuration(message gotype.ProtobufDuration) Value {
	d := message.AsDuration()
	if d == math.MaxInt64 || d == math.MinInt64 { // AsDuration saturates
		return faultyf("the duration is longer than 292 years")
	}
	return ofDuration(d)
}
