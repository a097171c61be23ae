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
	"github.com/winnow/winnow/internal/spelling"
	"github.com/winnow/winnow/semantics"
)

// All lists the functions, a family at a time.
var All = slices.Concat(
	controlFunctions,
	numberFunctions,
	timeFunctions,
	containerFunctions,
	stringFunctions,
	patternFunctions,
	logFunctions,
)

// A Function is the signature and the code of one function.
type Function struct {
	Name   string
	Help   string // what it gives, in a few words
	Params []Param
	usage  string // its signature, if the Params do not say enough
	// Gives is the kind of its result. It is KindMissing if that varies.
	Gives semantics.Kind
	Items semantics.Kind // of an array that it gives, if that is known
	// Cost decides which tests of a condition run first. Comparing two values costs 2, and parsing or copying a short string 8.
	Cost int

	// Apply is the code for a call with one argument besides the constants. It gets one value at a time, which may
	// be missing, null or bad. The result is missing for "no value", and bad to make the row bad.
	//
	// The text of a string may be overwritten when the batch ends. So return a part of it with
	// semantics.BorrowedString, and never with String. Build any new string, array or object in the arena.
	Apply func(v semantics.Value, a *arena.Arena) semantics.Value
	// Combine is the code for any other call. It gets one value for each argument that is not a constant, as Apply
	// would, and must not keep or change the slice. If one argument goes through an array, it is called for each item,
	// with the other values the same. If two do, the row is bad.
	Combine func(args []semantics.Value, a *arena.Arena) semantics.Value
	// Operate takes the place of Combine for an arithmetic operator with two operands.
	Operate func(x, y semantics.Value) semantics.Value
	// Flatten is for a function that makes many items of one array or object, as text does. It gets those
	// whole, and appends the items to the arena's Values. Apply still gets the other kinds.
	Flatten func(v semantics.Value, a *arena.Arena)
	// Next is for a function that picks one of its arguments, and evaluates no more than it must. Given the value of
	// one of so many, it returns the next to evaluate: that same one if it is the result, and one past the last for no value.
	Next func(at, count int, v semantics.Value) int
	// Most is for a function that tests the items of its first argument with its second. It is how many it keeps.
	// If that is 1 the item is the result, and otherwise an array of them.
	Most int

	// Bind runs once for each call in a query, and is told of all the arguments that are written there. It checks
	// them, and may change f, which is a copy: its code, Params, Gives and Instructions.
	Bind func(f *Function, args []Argument) error

	// Instructions is the size of the pattern that Bind has compiled, which counts towards the limit on patterns.
	Instructions int
	// IsVolatile is set if two calls with the same arguments may differ. Such a call is never cached or pushed down.
	IsVolatile bool
	// IsCallers is set if it is the caller's Go code, which is volatile, and runs on the caller's goroutine unless Workers is set.
	IsCallers bool
	// GivesSeconds is set if its numbers are seconds, which a duration may then stand beside.
	GivesSeconds bool
	// KeepsUnit is set if it gives seconds when an argument does.
	KeepsUnit bool
	// ReadOperand, if it is set, converts a string that the result is tested against. It gives a bad value to refuse one.
	ReadOperand func(semantics.Value) semantics.Value

	// Clock passes the unit and zone of an inner datetime(f, ...) outwards, so that bucket and
	// the operands of a test read times in the same way. Only datetime sets it.
	Clock semantics.Clock
	// IsConversion is set on number, datetime, duration, bucket, len, text and json, and must be on no new function.
	// Their column is named after their field, with the ColumnPrefix, and a field string in Go code may call them.
	IsConversion bool
	ColumnPrefix string

	// Windows is set on window, once it is bound.
	Windows *Windows
}

// An Argument is what is known of one before any row is read.
type Argument struct {
	Constant semantics.Value // missing unless it is the same for every row
	Gives    semantics.Kind  // KindMissing if that is not known
	IsText   bool            // it is a call of text, which asks for the order of bytes
	Clock    semantics.Clock
}

// A Param is a place for an argument. The first is never a constant.
type Param struct {
	Name string
	// Takes is what a schema must allow the field to hold.
	Takes Domain
	// Whole has the function take an array as one value. Otherwise it is called for each element.
	Whole bool
	// Gathers has it take all that a path reaches through an array as one array, as select gives that. It implies Whole.
	Gathers bool
	// Constant is set if the argument must be the same for every row: written out in the query, or a parameter.
	Constant Constant
	// Optional ones come last. The last may be one that Repeats, which takes any number of further arguments.
	Optional, Repeats bool
}

// A Constant says how a constant argument is written.
type Constant uint8

// The kinds of constant. Bind gets a duration as a number of nanoseconds that IsDuration,
// and a number of weeks or months as a string such as "1w" or "3mo".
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
	if meant, ok := spelling.Closest([]string{name}, names()); ok {
		return fmt.Errorf("unknown function %.40q; did you mean %s?", name, meant)
	}
	return fmt.Errorf("unknown function %.40q: there are %s", name, List(names()))
}

// IsMisspelled reports whether a name is close to that of a function.
func IsMisspelled(name string) bool {
	_, ok := spelling.Closest([]string{name}, names())
	return ok
}

func names() (sorted []string) {
	for _, f := range All {
		sorted = append(sorted, f.Name)
	}
	slices.Sort(sorted)
	return sorted
}

// List joins two or more names, as in "a, b and c".
func List(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// Signature returns how a call is written, as in "datetime(f[, unit or zone])".
func (f *Function) Signature() string {
	if f.usage != "" {
		return f.usage
	}
	text := f.Name + "("
	for i, p := range f.Params {
		name := p.Name
		if i > 0 {
			name = ", " + name
		}
		if p.Repeats {
			name += ", ..."
		}
		if p.Optional {
			name = "[" + name + "]"
		}
		text += name
	}
	return text + ")"
}

// With returns f for one call.
func (f *Function) With(args []Argument) (*Function, error) {
	var clock semantics.Clock
	if len(args) > 0 {
		clock = args[0].Clock
	}
	if f.Bind == nil && clock == (semantics.Clock{}) {
		return f, nil
	}
	bound := *f
	bound.Clock = clock
	if f.Bind == nil {
		return &bound, nil
	}
	return &bound, f.Bind(&bound, args)
}

// Takes reports whether a call may have so many arguments.
func (f *Function) Takes(count int) bool {
	if count < len(f.Params) {
		return f.Params[count].Optional
	}
	return count == len(f.Params) || len(f.Params) > 0 && f.Params[len(f.Params)-1].Repeats
}

// Param returns the parameter for the nth argument of a call that f Takes.
func (f *Function) Param(n int) Param { return f.Params[min(n, len(f.Params)-1)] }

// Field returns the parameter for the nth of the arguments that are not constants.
func (f *Function) Field(n int) Param {
	i := 0
	for ; n > 0 || f.Param(i).Constant != 0; i++ {
		if f.Param(i).Constant == 0 {
			n--
		}
	}
	return f.Param(i)
}

// TakesCondition reports whether the nth argument is a condition, which may depend on whether it is the last.
func (f *Function) TakesCondition(n int, isLast bool) bool {
	return f.Most > 0 && n == 1 || f.Next != nil && f.Name == ifName && n%2 == 0 && (n == 0 || !isLast)
}

// Fits reports whether a value can be the constant. A string that Repeats may also be a list of them.
func (p Param) Fits(v semantics.Value) bool {
	switch v.Kind() {
	case semantics.KindString:
		return p.Constant != Number
	case semantics.KindNumber:
		return p.Constant == NumberOrDuration || p.Constant == Number && !v.IsDuration()
	}
	return v.Kind() == semantics.KindArray && p.Constant == String && p.Repeats
}
