package semantics

import (
	"math"
	"reflect"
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
	return marshaled(pointer).Str() == probe.Format(time.RFC3339Nano)
}

type (
	protobufTimestamp interface{ AsTime() time.Time }
	protobufDuration  interface{ AsDuration() time.Duration }
)

// isProtobuf reports whether typ is the message with a method. A struct that embeds the message is not.
func isProtobuf(typ, method reflect.Type) bool {
	return reflect.PointerTo(typ).Implements(method) && hasOnlyFields(typ, "Seconds", "Nanos")
}

func ofProtobufDuration(message protobufDuration) Value {
	d := message.AsDuration()
	if d == math.MaxInt64 || d == math.MinInt64 { // AsDuration saturates
		return faultyf("the duration is longer than 292 years")
	}
	return ofDuration(d)
}
