package semantics

import (
	"fmt"
	"unicode/utf8"
	"unsafe"

	"github.com/winnow/winnow/internal/jsontext"
)

// A Fault says why a value could not be read, tested or aggregated.
type Fault struct {
	Err      error
	Function string // one to put around the whole field, such as "number". A fault inside a function has a Fix instead
	Argument string // the second argument of that function, if it needs one
	Fix      string // other advice, shown after the function
}

// Error gives the cause.
func (f *Fault) Error() string { return f.Err.Error() }

// Unwrap returns the cause.
func (f *Fault) Unwrap() error { return f.Err }

// Faulty returns a Value of KindBad.
func Faulty(f *Fault) Value { return Value{form: formBad, ptr: unsafe.Pointer(f)} }

func faultyf(format string, args ...any) Value {
	return Faulty(&Fault{Err: fmt.Errorf(format, args...)})
}

// Fault returns the fault of a Value of KindBad, and nil for any other.
func (v Value) Fault() *Fault {
	if v.form != formBad {
		return nil
	}
	return (*Fault)(v.ptr)
}

// ErrTooDeep is the fault of a Go value that nests past the limit.
var ErrTooDeep = &Fault{Err: fmt.Errorf("the value holds a cycle or nests more than %d levels deep", jsontext.MaxDepth)}

// Check returns why v, or something inside it, has no JSON form, or else nil.
func (v Value) Check() *Fault {
	_, fault := v.Size()
	return fault
}

// Size is Check, and also returns roughly how many bytes a copy of v would take.
func (v Value) Size() (int, *Fault) { return v.size(jsontext.MaxDepth) }

func (v Value) size(depthLeft int) (int, *Fault) {
	switch {
	case v.form == formBig:
		return 3*ValueSize + v.unsafeBig().BitLen()/4, nil // including the spare capacity that parsing leaves
	case v.form == formFloat:
		return ValueSize + len(v.unsafeNumeral()), nil
	case v.IsScalar() || v.Raw() != "":
		return ValueSize + len(v.Str()) + len(v.Raw()), nil
	case v.form == formBad:
		return 0, v.Fault()
	case depthLeft == 0:
		return 0, ErrTooDeep
	}
	total := ValueSize
	for e := range v.Elements {
		size, fault := e.size(depthLeft - 1)
		if fault != nil {
			return 0, fault
		}
		total += size
	}
	for key, e := range v.Members {
		size, fault := e.size(depthLeft - 1)
		if fault != nil {
			return 0, fault
		}
		total += ValueSize + len(key) + size
	}
	return total, nil
}

// Describe names v for a message, briefly and with control characters escaped.
func (v Value) Describe() string {
	const longest = 40
	switch v.Kind() {
	case KindString:
		if s := v.unsafeText(); utf8.RuneCountInString(s) > longest {
			return fmt.Sprintf("the string %.*q...", longest, s)
		}
		return fmt.Sprintf("the string %q", v.unsafeText())
	case KindBool, KindNumber, KindTime:
		return fmt.Sprintf("the %s %s", v.Kind(), v.appendText(nil))
	case KindArray, KindObject:
		return "an " + v.Kind().String()
	}
	return v.Kind().String()
}
