// Package function describes the functions of the query language. Each is one
// [Function] in the file of its family. The parser, the checkers, the evaluator
// and the command's help know it only by that.
//
// A function is handed values, and knows nothing of rows, paths or plans.
package function

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// All lists the functions, a family at a time.
var All = slices.Concat(numberFunctions, timeFunctions, containerFunctions, stringFunctions)

// A Function is the signature and the code of one function.
type Function struct {
	Name   string
	Help   string // what it gives, in a few words
	Params []Param
	// Gives is the kind of its result. It is KindMissing if that varies.
	Gives semantics.Kind
	// Cost decides which tests of a condition run first. Comparing two values costs 2, and parsing or copying a short string 8.
	Cost int

	// Apply is the code of a function that reads one field. It gets one value at a time, which may
	// be missing, null or bad. The result is missing for "no value", and bad to make the row bad.
	//
	// The text of a string may be overwritten when the batch ends. So return a part of it with
	// semantics.BorrowedString, and never with String. Build any new string in the arena.
	Apply func(v semantics.Value, a *arena.Arena) semantics.Value
	// Combine takes the place of Apply if several Params are fields. It gets one value for each, as Apply would. If one
	// field goes through an array, it is called for each item, with the other values the same. If two do, the row is bad.
	Combine func(args []semantics.Value, a *arena.Arena) semantics.Value
	// Flatten is for a function that makes many items of one array or object, as text does. It gets those
	// whole, and appends the items to the arena's Values. Apply still gets the other kinds.
	Flatten func(v semantics.Value, a *arena.Arena)
	// Bind is for a function with constant Params. It runs once for each call in a query, and gets the constants
	// that are written there, so none for an Optional one that is left out. It checks them, and sets Apply or
	// Combine in f, which is a copy. It may also change the Params and Gives.
	Bind func(f *Function, constants []semantics.Value) error

	// Clock passes the unit and zone of an inner datetime(f, ...) outwards, so that bucket and
	// the operands of a test read times in the same way. Only datetime sets it.
	Clock semantics.Clock
	// IsConversion is set on number, datetime, duration, bucket, len, text and json, and must be on no new function.
	// Their column is named after their field, with the ColumnPrefix, and a field string in Go code may call them.
	IsConversion bool
	ColumnPrefix string
}

// A Param is a place for an argument. The first is always a field.
type Param struct {
	Name string
	// Takes is what a schema must allow the field to hold.
	Takes Domain
	// Whole has the function take an array as one value. Otherwise it is called for each element.
	Whole bool
	// Constant is set if the argument is written out in the query, and not read from the row.
	Constant Constant
	Optional bool
}

// A Constant says how a constant argument is written.
type Constant uint8

// The kinds of constant. Bind gets a duration as a number of nanoseconds that IsDuration.
const (
	String Constant = iota + 1
	Number
	NumberOrDuration
)

// Named returns the function with a name in lower case, or nil.
func Named(name string) *Function {
	for _, f := range All {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// Unknown is the error for a name that no function has.
func Unknown(name string) error {
	names := make([]string, len(All))
	for i, f := range All {
		names[i] = f.Name
	}
	return fmt.Errorf("unknown function %.40q: there are %s", name, List(names))
}

// List joins two or more names, as in "a, b and c".
func List(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// Signature returns how a call is written, as in "datetime(f[, unit or zone])".
func (f *Function) Signature() string {
	text := f.Name + "(" + f.Params[0].Name
	for _, p := range f.Params[1:] {
		if p.Optional {
			text += "[, " + p.Name + "]"
		} else {
			text += ", " + p.Name
		}
	}
	return text + ")"
}

// With returns f for one call, given its constant arguments and the clock of its first argument.
func (f *Function) With(constants []semantics.Value, clock semantics.Clock) (*Function, error) {
	if f.Bind == nil && clock == (semantics.Clock{}) {
		return f, nil
	}
	bound := *f
	bound.Clock = clock
	if f.Bind == nil {
		return &bound, nil
	}
	return &bound, f.Bind(&bound, constants)
}

// Field returns the parameter for the nth of the arguments that are not constants.
func (f *Function) Field(n int) Param {
	i := 0
	for ; n > 0 || f.Params[i].Constant != 0; i++ {
		if f.Params[i].Constant == 0 {
			n--
		}
	}
	return f.Params[i]
}

// Fits reports whether a value can be a constant of this kind.
func (c Constant) Fits(v semantics.Value) bool {
	if c == String {
		return v.Kind() == semantics.KindString
	}
	return v.Kind() == semantics.KindNumber && (c == NumberOrDuration || !v.IsDuration())
}
