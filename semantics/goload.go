package semantics

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"log/slog"
	"reflect"
	"time"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/winnow/winnow/internal/jsontext"
)

// locate returns the type of x, which is not nil, and memory that holds it.
func locate(x any) (*goType, unsafe.Pointer) {
	v := reflect.ValueOf(x)
	if v.Kind() == reflect.Pointer && !v.IsNil() {
		return goTypeOf(v.Type().Elem(), true), v.UnsafePointer()
	}
	copied := reflect.New(v.Type())
	copied.Elem().Set(v)
	return goTypeOf(v.Type(), false), copied.UnsafePointer()
}

// load returns a view of the value of type t at p.
func (t *goType) load(p unsafe.Pointer) Value {
	for range jsontext.MaxDepth {
		switch t.how {
		case reading(reflect.String):
			return String(*(*string)(p))
		case reading(reflect.Float64):
			return Float(*(*float64)(p))
		case reading(reflect.Int):
			return Int(int64(*(*int)(p)))
		case reading(reflect.Int64):
			return Int(*(*int64)(p))
		case asDuration:
			return ofDuration(*(*time.Duration)(p))
		case reading(reflect.Bool):
			return Bool(*(*bool)(p))
		case reading(reflect.Struct):
			return Value{form: formStruct, ptr: p, aux: t.id}
		case asMap:
			return Map(*(*map[string]any)(p))
		case asAnys:
			return ofAnys(*(*[]any)(p))
		case asTime:
			return Time(*(*time.Time)(p))
		case reading(reflect.Slice):
			// Every slice has the same header, whatever its element type.
			if header := *(*[]struct{})(p); header != nil {
				return Value{form: formGoArray, ptr: *(*unsafe.Pointer)(p), num: uint64(len(header)), aux: t.elem.id}
			}
			return Null()
		case reading(reflect.Pointer):
			if t, p = t.elem, *(*unsafe.Pointer)(p); p == nil {
				return Null()
			}
		case asWrapper:
			if t, p = t.elem, t.wrapper.valueAt(p); p == nil {
				return Null()
			}
		case asAny, asLogValue, reading(reflect.Interface):
			x := t.interfaceAt(p)
			if !mayLeadBack(x) {
				return Of(x)
			}
			t, p = locate(x)
		default:
			return t.loadRare(p)
		}
	}
	return Faulty(ErrTooDeep)
}

// mayLeadBack reports whether x may be a step in a cycle, which load must count.
func mayLeadBack(x any) bool {
	typ := reflect.TypeOf(x)
	return x != nil && (typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Struct && typ != timeType)
}

func isNil(x any) bool {
	v := reflect.ValueOf(x)
	return v.Kind() == reflect.Pointer && v.IsNil()
}

func (t *goType) interfaceAt(p unsafe.Pointer) any {
	switch t.how {
	case asAny:
		return *(*any)(p)
	case asLogValue:
		return logged(*(*slog.Value)(p))
	}
	return t.at(p).Interface()
}

func (t *goType) at(p unsafe.Pointer) reflect.Value { return reflect.NewAt(t.typ, p).Elem() }

func (t *goType) loadRare(p unsafe.Pointer) Value {
	v := t.at(p)
	switch t.how {
	case asNumber:
		return ofNumber(*(*json.Number)(p))
	case asGJSON:
		return ofGJSON((*gjson.Result)(p))
	case asMarshaler:
		return marshaled(v.Addr())
	case asTextMarshaler:
		return ofText(v.Addr().Interface().(encoding.TextMarshaler))
	case asDecimal:
		return ofDecimal(v.Addr())
	case asProtobufTimestamp:
		return Time(v.Addr().Interface().(protobufTimestamp).AsTime())
	case asProtobufDuration:
		return ofProtobufDuration(v.Addr().Interface().(protobufDuration))
	case asError:
		return String(v.Addr().Interface().(error).Error())
	case asBytes:
		if v.IsNil() {
			return Null()
		}
		return String(base64.StdEncoding.EncodeToString(v.Bytes()))
	case reading(reflect.Float32):
		return ofFloat32(*(*float32)(p))
	case reading(reflect.Array):
		return Value{form: formGoArray, ptr: p, num: uint64(v.Len()), aux: t.elem.id}
	case asStringMap, reading(reflect.Map):
		return t.loadMap(p)
	}
	switch {
	case v.CanInt():
		return Int(v.Int())
	case v.CanUint():
		return ofUint(v.Uint())
	}
	return faultyf("%s has no JSON form", t.typ)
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
