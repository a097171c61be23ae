package gotype

import (
	"encoding/json"
	"math/big"
	"reflect"
	"slices"
	"time"
)

var timeType = reflect.TypeFor[time.Time]()

// isTime reports whether typ is laid out as a time.Time and has no format of its
// own. It may be defined from time.Time, or embed nothing else.
func isTime(typ reflect.Type) bool {
	embeds := typ.Kind() == reflect.Struct && typ.NumField() == 1 && typ.Field(0).Anonymous && typ.Field(0).Type == timeType
	if !embeds && !typ.ConvertibleTo(timeType) {
		return false
	}
	if !marshals(reflect.PointerTo(typ)) {
		return true
	}
	// Reflection cannot tell a promoted method from one that replaces it, so marshal a time to see.
	probe := time.Date(2001, 2, 3, 4, 5, 6, 700_000_080, time.FixedZone("", 9*60))
	pointer := reflect.New(typ)
	*(*time.Time)(pointer.UnsafePointer()) = probe
	var written string
	text, err := json.Marshal(pointer.Interface())
	return err == nil && json.Unmarshal(text, &written) == nil && written == probe.Format(time.RFC3339Nano)
}

// ProtobufTimestamp is implemented by a pointer to a type that is read AsProtobufTimestamp.
type ProtobufTimestamp interface{ AsTime() time.Time }

// ProtobufDuration is implemented by a pointer to a type that is read AsProtobufDuration.
type ProtobufDuration interface{ AsDuration() time.Duration }

// isProtobuf reports whether typ is the message with a method. A struct that embeds the message is not.
func isProtobuf(typ, method reflect.Type) bool {
	return reflect.PointerTo(typ).Implements(method) && hasOnlyFields(typ, "Seconds", "Nanos")
}

// isDecimal reports whether typ is a number from math/big or a decimal library:
// it marshals itself, has a sign, and converts to a binary number.
func isDecimal(typ reflect.Type) bool {
	methods := reflect.PointerTo(typ)
	if !marshals(methods) || !methods.Implements(reflect.TypeFor[interface{ Sign() int }]()) {
		return false
	}
	return slices.ContainsFunc(decimalConversions, methods.Implements)
}

var decimalConversions = []reflect.Type{
	reflect.TypeFor[interface{ Float64() (float64, bool) }](),  // big.Rat, shopspring, govalues
	reflect.TypeFor[interface{ Float64() (float64, error) }](), // apd
	reflect.TypeFor[interface {
		Float64() (float64, big.Accuracy)
	}](), // big.Int, big.Float
	reflect.TypeFor[interface{ InexactFloat64() float64 }](), // udecimal
	reflect.TypeFor[interface{ UnscaledBig() *big.Int }](),   // inf
}

// holdsDecimal reports whether typ is a struct such as NullDecimal, which may marshal as one of its fields.
func holdsDecimal(typ reflect.Type) bool {
	return hasField(typ, func(f reflect.StructField) bool { return f.IsExported() && isDecimal(f.Type) })
}
