package semantics

import (
	"fmt"
	"unicode/utf8"
	"unsafe"

	"github.com/winnow/winnow/internal/jsontext"
)

// A Fault says why a value could not be read, tested or aggregated.
type Fault struct {
	Err     error
	Reading string // the reading that would help, such as "number"
	Fix     string // other advice
}

func (f *Fault) Error() string { return f.Err.Error() }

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

var errTooDeep = &Fault{Err: fmt.Errorf("the value holds a cycle or nests more than %d levels deep", jsontext.MaxDepth)}

// Check returns why v, or something inside it, has no JSON form, or else nil.
func (v Value) Check() *Fault { return v.check(jsontext.MaxDepth) }

func (v Value) check(room int) *Fault {
	switch {
	case v.IsScalar() || v.Raw() != "":
		return nil
	case v.form == formBad:
		return v.Fault()
	case room == 0:
		return errTooDeep
	}
	for e := range v.Elements {
		if fault := e.check(room - 1); fault != nil {
			return fault
		}
	}
	for _, e := range v.Members {
		if fault := e.check(room - 1); fault != nil {
			return fault
		}
	}
	return nil
}

// Describe names v for a message, briefly and with control characters escaped.
func (v Value) Describe() string {
	const longest = 40
	switch v.Kind() {
	case KindString:
		if s := v.text(); utf8.RuneCountInString(s) > longest {
			return fmt.Sprintf("the string %.*q...", longest, s)
		}
		return fmt.Sprintf("the string %q", v.text())
	case KindBool, KindNumber, KindTime:
		return fmt.Sprintf("the %s %s", v.Kind(), v.appendText(nil))
	case KindArray, KindObject:
		return "an " + v.Kind().String()
	}
	return v.Kind().String()
}
