package semantics

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"strconv"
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
		case asAny, reading(reflect.Interface):
			x := t.interfaceAt(p)
			if x == nil || reflect.TypeOf(x).Kind() != reflect.Pointer {
				return Of(x)
			}
			t, p = locate(x)
		default:
			return t.loadRare(p)
		}
	}
	return Faulty(ErrTooDeep)
}

func (t *goType) interfaceAt(p unsafe.Pointer) any {
	if t.how == asAny {
		return *(*any)(p)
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
		text, err := v.Addr().Interface().(json.Marshaler).MarshalJSON()
		if err != nil {
			return faultyf("%s has no JSON form: %w", t.typ, err)
		}
		if t.typ == reflect.TypeFor[json.RawMessage]() {
			return checkedRaw(jsontext.AsString(text))
		}
		return checkedRaw(string(text)) // a marshaler may use its buffer again
	case asTextMarshaler:
		return ofText(v.Addr().Interface().(encoding.TextMarshaler))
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

// loadMap gives a view of a map with string keys, and a copy of any other.
func (t *goType) loadMap(p unsafe.Pointer) Value {
	m, keyType := t.at(p), t.typ.Key()
	zero := reflect.Zero(keyType)
	switch {
	case keyType.Kind() != reflect.String && !zero.CanInt() && !zero.CanUint() && !keyType.Implements(textMarshalerType):
		return faultyf("%s has no JSON form", t.typ)
	case m.IsNil():
		return Null()
	case keyType.Kind() == reflect.String:
		return Value{form: formGoMap, ptr: p, aux: t.id}
	}
	copied := make(map[string]any, m.Len())
	for entry := m.MapRange(); entry.Next(); {
		key := mapKey(entry.Key())
		if key.form == formBad {
			return key
		}
		copied[key.text()] = entry.Value().Interface()
	}
	return Map(copied)
}

func mapKey(key reflect.Value) Value {
	if (key.Kind() == reflect.Pointer || key.Kind() == reflect.Interface) && key.IsNil() {
		return String("")
	}
	if m, ok := key.Interface().(encoding.TextMarshaler); ok {
		return ofText(m)
	}
	if key.CanInt() {
		return String(strconv.FormatInt(key.Int(), 10))
	}
	return String(strconv.FormatUint(key.Uint(), 10))
}

// lookUp finds a key in the map at p.
func (t *goType) lookUp(p unsafe.Pointer, key string) Value {
	if t.how == asStringMap {
		if s, ok := (*(*map[string]string)(p))[key]; ok {
			return String(s)
		}
	} else if e := t.at(p).MapIndex(reflect.ValueOf(key).Convert(t.typ.Key())); e.IsValid() {
		return Of(e.Interface())
	}
	return Value{}
}

func (t *goType) appendEntries(members []member, p unsafe.Pointer) []member {
	for entry := t.at(p).MapRange(); entry.Next(); {
		members = append(members, member{entry.Key().String(), Of(entry.Value().Interface())})
	}
	return members
}
