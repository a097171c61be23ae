package gotype

import "reflect"

// A Kind is what a type's values are in JSON. It has the number of the
// semantics.Kind of the same name, so that a caller can convert it.
type Kind uint8

// The kinds up to KindTime are scalar.
const (
	KindBool Kind = iota + 2
	KindNumber
	KindString
	KindTime
	KindArray
	KindObject
	KindBad
)

// KindOf returns the kind that a Go type's values have, nil ones aside. It is
// KindBad if that depends on the value, or if they have no JSON form.
func KindOf(typ reflect.Type) Kind {
	method := Of(typ, true).Method
	switch kind := reflect.Kind(method); {
	case method == AsTime || method == AsProtobufTimestamp:
		return KindTime
	case method == AsNumber || method == AsDuration || method == AsProtobufDuration || reflect.Int <= kind && kind <= reflect.Float64:
		return KindNumber
	case method == AsDecimal && isDecimal(typ) && !hasField(typ, func(f reflect.StructField) bool { return f.Anonymous }):
		return KindNumber // one that embeds a decimal may marshal as anything
	case kind == reflect.String || method == AsBytes || method == AsError || method == AsTextMarshaler && typ.Implements(textMarshalerType):
		return KindString
	case kind == reflect.Bool:
		return KindBool
	case kind == reflect.Slice || kind == reflect.Array || method == AsAnys:
		return KindArray
	case kind == reflect.Struct || kind == reflect.Map || method == AsMap || method == AsStringMap:
		return KindObject
	}
	return KindBad
}
