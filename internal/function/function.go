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
	// Cost puts cheap tests first. Comparing two values costs about 2, and parsing a number 8.
	Cost int

	// Apply is the code of a function that reads one field. It gets one value at a
	// time, which may be missing, null or bad. The result is missing for "no value",
	// and bad to make the row bad. A string that it makes belongs in the arena.
	Apply func(v semantics.Value, a *arena.Arena) semantics.Value
	// Combine takes the place of Apply if several of the Params are fields. It gets a value for each.
	Combine func(args []semantics.Value, a *arena.Arena) semantics.Value
	// Flatten, if it is set, takes arrays and objects, and appends any number of results to the arena's Values.
	Flatten func(v semantics.Value, a *arena.Arena)
	// Bind is for a function with constant Params. It checks them once for each query, and sets
	// Apply or Combine in f, which is a copy. It may also change the Params and Gives.
	Bind func(f *Function, constants []semantics.Value) error

	// Clock is the unit and zone of times that the call names, or else that its first argument does.
	Clock semantics.Clock
	// IsConversion marks the few functions that only give a field in another form. Their column is
	// named after that field, with the ColumnPrefix, and the builder's field strings may call them.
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
