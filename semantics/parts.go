package semantics

import (
	"reflect"
	"time"
)

// These methods show how a value is held, for code that must store it and get back exactly the same.

// Pairs returns what Record was given, if v is one.
func (v Value) Pairs() (pairs []Value, ok bool) {
	if v.form != formRecord {
		return nil, false
	}
	return v.unsafeValues(), true
}

// IsGoValue reports whether v is a view of an array or object of the caller's, or a time in a zone that came with it.
func (v Value) IsGoValue() bool {
	switch v.form {
	case formAnys, formGoArray, formMap, formStruct, formGoMap, formColumns:
		return true
	}
	return v.form == formTime && v.ptr != nil && (*time.Location)(v.ptr) != time.UTC
}

// GoKind returns the kind of Go integer that Any gives v as, if it came as one.
func (v Value) GoKind() reflect.Kind {
	if v.form != formInt {
		return reflect.Invalid
	}
	return reflect.Kind(v.aux &^ unitBits)
}

// GoInt returns an integer that Any gives as a kind. That must be one of Go's integer kinds.
func GoInt(n int64, kind reflect.Kind) Value { return goInt(n, kind) }
