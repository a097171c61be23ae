package plancache

import (
	"math"
	"reflect"
)

// same is a stricter and faster reflect.DeepEqual. It does not follow pointers, since whatever a copy of a plan points to
// never changes, and it tells -0 from 0. It goes no deeper than copied does. Go functions cannot be compared, and so differ.
func same(copied, v reflect.Value) bool {
	if !copied.IsValid() || !v.IsValid() {
		return copied.IsValid() == v.IsValid()
	}
	if copied.Type() != v.Type() {
		return false
	}
	return sameOfType(copied, v)
}

func sameOfType(copied, v reflect.Value) bool {
	switch copied.Kind() {
	case reflect.Interface:
		return same(copied.Elem(), v.Elem())
	case reflect.Struct:
		for i := range copied.NumField() {
			if !sameOfType(copied.Field(i), v.Field(i)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Map:
		return copied.IsNil() == v.IsNil() && copied.Len() == v.Len() && sameElements(copied, v)
	case reflect.Pointer:
		return copied.UnsafePointer() == v.UnsafePointer()
	case reflect.String:
		return copied.String() == v.String()
	case reflect.Float64:
		return math.Float64bits(copied.Float()) == math.Float64bits(v.Float())
	case reflect.Func:
		return copied.IsNil() && v.IsNil()
	}
	return (copied.Kind() == reflect.Bool || copied.CanInt() || copied.CanUint()) && copied.Equal(v)
}

func sameElements(copied, v reflect.Value) bool {
	if copied.Kind() == reflect.Map {
		for entry := copied.MapRange(); entry.Next(); {
			if !same(entry.Value(), v.MapIndex(entry.Key())) {
				return false
			}
		}
		return true
	}
	for i := range copied.Len() {
		if !sameOfType(copied.Index(i), v.Index(i)) {
			return false
		}
	}
	return true
}
