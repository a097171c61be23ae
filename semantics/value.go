// Package semantics decides what a value means: its kind, equality and order, and
// how it is read as a number, a time or text. It is what an adapter or a function
// needs to agree with the engine. It knows nothing of rows, paths or plans.
package semantics

import (
	"math"
	"math/big"
	"strings"
	"time"
	"unsafe"

	"github.com/winnow/winnow/internal/numtext"
)

// Kind is the kind of a Value.
type Kind uint8

// The kinds up to KindTime are scalar. KindBad stands in for something that
// could not be read, and carries a Fault.
const (
	KindMissing Kind = iota
	KindNull
	KindBool
	KindNumber
	KindString
	KindTime
	KindArray
	KindObject
	KindBad
)

// String returns the name of the kind, as messages spell it.
func (k Kind) String() string {
	return [...]string{"missing", "null", "boolean", "number", "string", "time", "array", "object", "bad value"}[k]
}

// A form is one way to hold a value. Its high four bits are the Kind. The comment on
// each form says what the other fields of a Value hold. The form of a missing value is 0.
type form uint8

const (
	formNull      = form(KindNull << 4)
	formBool      = form(KindBool << 4)   // num is 0 or 1
	formFloat     = form(KindNumber << 4) // num has the bits; ptr and aux are the numeral that it was read from, if any
	formInt       = formFloat + 1         // num is an int64; aux is the reflect.Kind it came as, if any
	formBig       = formFloat + 2         // ptr is a *big.Int that no int64 can hold
	formString    = form(KindString << 4) // ptr and num are the bytes; aux is borrowed or 0
	formTime      = form(KindTime << 4)   // num and aux are Unix seconds and nanoseconds; ptr is the zone, if any
	formAnys      = form(KindArray << 4)  // ptr and num are a []any
	formList      = formAnys + 1          // ptr and num are a []Value; aux is its Origin
	formRawArray  = formAnys + 2          // as formString, of valid JSON text
	formGoArray   = formAnys + 3          // num elements at ptr, of gotype.Type aux
	formMap       = form(KindObject << 4) // ptr is a map[string]any
	formRecord    = formMap + 1           // ptr and num are a []Value of keys and values in turn
	formRawObject = formMap + 2           // as formString, of valid JSON text
	formStruct    = formMap + 3           // ptr points to a struct of gotype.Type aux
	formGoMap     = formMap + 4           // ptr points to a map of gotype.Type aux
	formColumns   = formMap + 5           // ptr is a *Columns
	formOverlay   = formMap + 6           // ptr and num are a []Value of an object, a key and its value; aux is hidesDotted or 0
	formBad       = form(KindBad << 4)    // ptr is a *Fault
)

// borrowed is the aux of text whose bytes may be overwritten later, which Clone must copy.
const borrowed = 1

// A Value is a view of a JSON value, wherever that lives: in decoded data, in any Go
// value, or in raw text. It takes 24 bytes, and making one seldom allocates. It is
// valid while the memory that it views is unchanged. The zero Value is missing.
//
// Compare values with [Equal]. The == operator compares only how they are held.
type Value struct {
	// ptr points to what the value is a view of: the bytes of a string, of raw text or of
	// a float's numeral, the first element of a slice, a Go map or struct, a big.Int or a Fault.
	// For a time it is the zone, if one is known.
	ptr unsafe.Pointer
	// num is a boolean, an int64, the bits of a float64 or the Unix seconds of a time.
	// For text or a slice, it is the length.
	num uint64
	// aux is a further detail, such as the nanoseconds of a time or the ID of a Go type.
	// For any number, it also holds the Unit.
	aux uint32
	// form says how to read the other three. There is no fifth field, not even an empty one
	// to forbid ==, because the compiler keeps a struct in registers only if it has at most four.
	form form
}

// ValueSize is how many bytes a Value takes, besides what it is a view of.
const ValueSize = int(unsafe.Sizeof(Value{}))

// Null returns null.
func Null() Value { return Value{form: formNull} }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{form: formBool, num: 1}
	}
	return Value{form: formBool}
}

// Float returns a number.
func Float(f float64) Value { return Value{form: formFloat, num: math.Float64bits(f)} }

// Int returns an exact integer.
func Int(n int64) Value { return Value{form: formInt, num: uint64(n)} }

// BigInt returns an exact integer of any size. n must not change afterwards.
func BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return Value{form: formBig, ptr: unsafe.Pointer(n)}
}

// String returns a string whose bytes never change. For part of another Value's text, use BorrowedString.
func String(s string) Value { return textual(formString, s, 0) }

// BorrowedString returns a string whose bytes may be overwritten later. Clone
// and Any copy them.
func BorrowedString(s string) Value { return textual(formString, s, borrowed) }

func textual(f form, s string, aux uint32) Value {
	return Value{form: f, ptr: unsafe.Pointer(unsafe.StringData(s)), num: uint64(len(s)), aux: aux}
}

// List returns an array that is a view of elements.
func List(elements []Value) Value { return slice(formList, elements) }

// ListFrom is List with an origin, a number in which the caller records where the elements came from.
func ListFrom(origin uint32, elements []Value) Value {
	v := List(elements)
	v.aux = origin
	return v
}

// Origin returns what ListFrom was given, and 0 for any other value. Clone keeps it.
func (v Value) Origin() uint32 {
	if v.form != formList {
		return 0
	}
	return v.aux
}

// Record returns an object that is a view of pairs: distinct keys, each
// followed by its value. A key with a missing value is not a member.
func Record(pairs []Value) Value { return slice(formRecord, pairs) }

// Columns is an object as a table has it: distinct names, and a Go value for each.
type Columns struct {
	Names  []string
	Values []any
}

// Value returns a view of c.
func (c *Columns) Value() Value { return Value{form: formColumns, ptr: unsafe.Pointer(c)} }

func slice[T any](f form, s []T) Value {
	return Value{form: f, ptr: unsafe.Pointer(unsafe.SliceData(s)), num: uint64(len(s))}
}

// Kind returns the kind of v.
func (v Value) Kind() Kind { return Kind(v.form >> 4) }

// IsScalar reports whether v is missing, null, a boolean, a number, a string or a time.
func (v Value) IsScalar() bool { return v.form < formAnys }

// IsNull reports whether v is null or missing.
func (v Value) IsNull() bool { return v.form <= formNull }

// IsTrue reports whether v is the boolean true.
func (v Value) IsTrue() bool { return v.form == formBool && v.num == 1 }

// Str returns the text of a string, and "" for any other kind. If the string was borrowed, so is any part of that text.
func (v Value) Str() string {
	if v.Kind() != KindString {
		return ""
	}
	return v.unsafeText()
}

// Raw returns the JSON text of an array or object that is a view of such text,
// and "" for any other value.
func (v Value) Raw() string {
	if v.form != formRawArray && v.form != formRawObject {
		return ""
	}
	return v.unsafeText()
}

// Clone returns a Value equal to v that shares no memory with raw text, a
// borrowed string, a List, a Record or an Overlay.
func (v Value) Clone() Value {
	switch v.form {
	case formFloat:
		return floatFrom(v.float(), strings.Clone(numtext.IfUnusual(v.unsafeNumeral()))).In(v.Unit())
	case formString, formRawArray, formRawObject:
		if v.aux == borrowed {
			return textual(v.form, strings.Clone(v.unsafeText()), 0)
		}
	case formList, formRecord, formOverlay:
		values := make([]Value, v.num)
		for i, e := range v.unsafeValues() {
			values[i] = e.Clone()
		}
		v.ptr = unsafe.Pointer(unsafe.SliceData(values))
	}
	return v
}

// These accessors do not check the form, so the caller must. The unsafe ones would read the wrong memory.

func (v Value) unsafeText() string          { return unsafe.String((*byte)(v.ptr), v.num) }
func (v Value) float() float64              { return math.Float64frombits(v.num) }
func (v Value) unsafeBig() *big.Int         { return (*big.Int)(v.ptr) }
func (v Value) unsafeValues() []Value       { return unsafe.Slice((*Value)(v.ptr), v.num) }
func (v Value) unsafeAnys() []any           { return unsafe.Slice((*any)(v.ptr), v.num) }
func (v Value) unsafeGoMap() map[string]any { return *(*map[string]any)(unsafe.Pointer(&v.ptr)) }
func (v Value) time() time.Time             { return time.Unix(int64(v.num), int64(v.aux)).UTC() }
