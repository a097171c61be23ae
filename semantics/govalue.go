package semantics

import (
	"encoding/json"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unsafe"

	"github.com/winnow/winnow/internal/gotype"
	"github.com/winnow/winnow/internal/jsontext"
)

// Of returns a view of a Go value, which means what encoding/json would write
// for it. A value that has no JSON form is of KindBad. The exceptions:
//
//   - NaN and the infinities are numbers, and a string is its bytes.
//   - omitempty and omitzero hide nothing.
//   - A time.Time or a protobuf timestamp is a time.
//   - A time.Duration or a protobuf duration is nanoseconds, and ReadDuration knows it.
//   - A decimal, or a number from math/big, is a number.
//   - A wrapper, such as sql.NullString or protobuf's StringValue, is its value, and so is a slog.Value.
//   - An error that would be {} is its message.
//   - A map[any]any is an object, with its scalar keys as text.
func Of(x any) Value {
	switch x := x.(type) {
	case string:
		return String(x)
	case float64:
		return Float(x)
	case map[string]any:
		return Map(x)
	case []any:
		return ofAnys(x)
	case bool:
		return Bool(x)
	case nil:
		return Null()
	case int:
		return goInt(int64(x), reflect.Int)
	case int64:
		return goInt(x, reflect.Int64)
	case time.Time:
		return Time(x)
	}
	t, p := locate(x)
	v := unsafeLoad(t, p)
	if v.form == formInt && t.Predeclared {
		v.aux = uint32(t.Go.Kind())
	}
	return v
}

// Map is Of for a map[string]any.
func Map(m map[string]any) Value {
	if m == nil {
		return Null()
	}
	return Value{form: formMap, ptr: *(*unsafe.Pointer)(unsafe.Pointer(&m))}
}

func ofAnys(s []any) Value {
	if s == nil {
		return Null()
	}
	return slice(formAnys, s)
}

// Struct returns a pointer to the Go struct that v is a view of, or nil if it is no such view.
func (v Value) Struct() any {
	if v.form != formStruct {
		return nil
	}
	return reflect.NewAt(gotype.ByID(v.aux).Go, v.ptr).Interface()
}

// Count returns an integer that Any gives back as an int.
func Count(n int) Value { return goInt(int64(n), reflect.Int) }

func goInt(n int64, kind reflect.Kind) Value {
	return Value{form: formInt, num: uint64(n), aux: uint32(kind)}
}

func ofUint(n uint64) Value {
	if n > math.MaxInt64 {
		return BigInt(new(big.Int).SetUint64(n))
	}
	return Int(int64(n))
}

// ofFloat32 gives the number that f is written as: 0.1, not 0.10000000149.
func ofFloat32(f float32) Value {
	var buffer [24]byte
	written := strconv.AppendFloat(buffer[:0], float64(f), 'e', -1, 32)
	wide, _ := strconv.ParseFloat(jsontext.AsString(written), 64)
	return Float(wide)
}

func ofNumber(n json.Number) Value {
	if n == "" {
		return Int(0)
	}
	if v := checkedRaw(string(n)); v.Kind() == KindNumber {
		return v
	}
	return faultyf("the json.Number is not a numeral in range")
}

// Any returns v as encoding/json decodes into an any, except that an integer
// beyond ±2^53 is an int64, a uint64 or a json.Number, and a time is a
// time.Time. What Of was given as a map[string]any, an []any or a predeclared
// integer type comes back as it was.
func (v Value) Any() (any, *Fault) { return v.toAny(jsontext.MaxDepth) }

func (v Value) toAny(depthLeft int) (any, *Fault) {
	switch {
	case v.IsScalar():
		return v.scalarAny(), nil
	case v.form == formMap:
		return v.unsafeGoMap(), nil
	case v.form == formAnys:
		return v.unsafeAnys(), nil
	case v.Raw() != "":
		return decodeRaw(v.unsafeText()), nil
	case v.form == formBad:
		return nil, v.Fault()
	case depthLeft == 0:
		return nil, ErrTooDeep
	case v.form == formColumns:
		return (*Columns)(v.ptr).toMap(depthLeft)
	case v.form == formOverlay:
		if all, base := v.peel(make(layers, 0, fewLayers)); base.form == formMap {
			return overlayToMap(all, base.unsafeGoMap(), depthLeft)
		}
	}
	var fault *Fault
	if v.Kind() == KindArray {
		elements := make([]any, v.num)
		for i := range elements {
			elements[i], fault = v.Index(i).toAny(depthLeft - 1)
			if fault != nil {
				return nil, fault
			}
		}
		return elements, nil
	}
	object := make(map[string]any, v.num/2)
	borrowsKeys := v.borrowsKeys()
	for key, e := range v.Members {
		if borrowsKeys {
			key = strings.Clone(key)
		}
		object[key], fault = e.toAny(depthLeft - 1)
		if fault != nil {
			return nil, fault
		}
	}
	return object, nil
}

// borrowsKeys reports whether some key of an object that is not raw text may lie in memory that is reused.
func (v Value) borrowsKeys() bool {
	if v.form != formRecord {
		return v.form == formOverlay
	}
	for pairs := v.unsafeValues(); len(pairs) > 0; pairs = pairs[2:] {
		if pairs[0].aux == borrowed {
			return true
		}
	}
	return false
}

// toMap keeps a value that is already as Any gives it, which saves allocating it again.
func (c *Columns) toMap(depthLeft int) (_ any, fault *Fault) {
	object := make(map[string]any, len(c.Names))
	for i, x := range c.Values {
		switch x.(type) {
		case string, float64, int64:
		default:
			x, fault = Of(x).toAny(depthLeft - 1)
			if fault != nil {
				return nil, fault
			}
		}
		object[c.Names[i]] = x
	}
	return object, nil
}

func (v Value) scalarAny() any {
	switch v.form {
	case formString:
		return v.Clone().unsafeText()
	case formFloat:
		return v.float()
	case formInt:
		return intAny(int64(v.num), reflect.Kind(v.aux&^unitBits))
	case formBool:
		return v.num == 1
	case formBig:
		if v.unsafeBig().IsUint64() {
			return v.unsafeBig().Uint64()
		}
		return json.Number(v.unsafeBig().String())
	case formTime:
		if v.ptr != nil {
			return v.time().In((*time.Location)(v.ptr))
		}
		return v.time()
	}
	return nil
}

func intAny(n int64, kind reflect.Kind) any {
	switch {
	case kind == reflect.Int:
		return int(n)
	case kind == reflect.Int64:
		return n
	case kind != reflect.Invalid:
		return reflect.ValueOf(n).Convert(integerTypes[kind]).Interface()
	case isSafe(n):
		return float64(n)
	}
	return n
}

var integerTypes = [...]reflect.Type{
	reflect.Int8: reflect.TypeFor[int8](), reflect.Uint8: reflect.TypeFor[uint8](),
	reflect.Int16: reflect.TypeFor[int16](), reflect.Uint16: reflect.TypeFor[uint16](),
	reflect.Int32: reflect.TypeFor[int32](), reflect.Uint32: reflect.TypeFor[uint32](),
	reflect.Uint64: reflect.TypeFor[uint64](),
	reflect.Uint:   reflect.TypeFor[uint](), reflect.Uintptr: reflect.TypeFor[uintptr](),
}
