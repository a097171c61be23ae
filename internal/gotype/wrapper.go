package gotype

import (
	"database/sql/driver"
	"reflect"
	"slices"
	"strings"
	"unsafe"
)

// A Wrapper is a struct that stands for one of its fields, as sql.NullString
// and protobuf's StringValue do.
type Wrapper struct {
	Value reflect.StructField
	Valid *reflect.StructField // if not nil, a bool that is false for null
}

// WrapperOf returns how a type wraps its value, or nil if it is no wrapper.
func WrapperOf(typ reflect.Type) *Wrapper { return Of(typ, true).Wrapper }

func findWrapper(typ reflect.Type) *Wrapper {
	if typ.Kind() != reflect.Struct {
		return nil
	}
	if isProtobufWrapper(typ) {
		value, _ := typ.FieldByName("Value")
		return &Wrapper{Value: value}
	}
	// The only field of a struct lies at its start, so the offsets inside that field hold for the struct too.
	inner := typ
	for inner.NumField() == 1 && inner.Field(0).Anonymous && inner.Field(0).Type.Kind() == reflect.Struct {
		inner = inner.Field(0).Type
	}
	valid, _ := inner.FieldByName("Valid")
	if inner.NumField() != 2 || len(valid.Index) != 1 || valid.Type.Kind() != reflect.Bool {
		return nil
	}
	value := inner.Field(1 - valid.Index[0])
	if !value.IsExported() || !isForSQL(typ, value) {
		return nil
	}
	value, _ = typ.FieldByName(value.Name)
	valid, _ = typ.FieldByName(valid.Name)
	return &Wrapper{Value: value, Valid: &valid}
}

// isForSQL tells a nullable column from data that happens to have a field named Valid. A type
// defined from sql.NullString has lost its methods, but its field is still named after its type.
func isForSQL(typ reflect.Type, value reflect.StructField) bool {
	isNamedAfterType := value.Tag == "" && strings.EqualFold(value.Name, value.Type.Name()) && (value.Type.PkgPath() == "" || value.Type == timeType)
	return isNamedAfterType || reflect.PointerTo(typ).Implements(reflect.TypeFor[driver.Valuer]())
}

var protobufWrappers = []string{
	"BoolValue", "BytesValue", "DoubleValue", "FloatValue", "Int32Value", "Int64Value", "StringValue", "UInt32Value", "UInt64Value",
}

func isProtobufWrapper(typ reflect.Type) bool {
	isMessage := reflect.PointerTo(typ).Implements(reflect.TypeFor[interface{ ProtoMessage() }]())
	return isMessage && slices.Contains(protobufWrappers, typ.Name()) && hasOnlyFields(typ, "Value")
}

// UnsafeValueAt returns the address of the value in the wrapper at p, or nil if it is null.
func (w *Wrapper) UnsafeValueAt(p unsafe.Pointer) unsafe.Pointer {
	if w.Valid != nil && !*(*bool)(unsafe.Add(p, w.Valid.Offset)) {
		return nil
	}
	return unsafe.Add(p, w.Value.Offset)
}
