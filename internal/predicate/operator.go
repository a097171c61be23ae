// Package predicate binds an operator, such as < or contains, to its operands, which gives
// a function that tests one value. Like semantics, it knows nothing of rows, paths or plans.
package predicate

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/winnow/winnow/semantics"
)

// Op is an operator that tests one value.
type Op string

// The operators. Between takes two operands, In any number, Exists none and the others one.
const (
	Eq         Op = "=="
	In         Op = "in"
	Lt         Op = "<"
	Le         Op = "<="
	Gt         Op = ">"
	Ge         Op = ">="
	Between    Op = "between"
	Contains   Op = "contains"
	StartsWith Op = "startswith"
	EndsWith   Op = "endswith"
	Matches    Op = "matches"
	Exists     Op = "exists"
)

// An Operand is a fixed value, or else a time relative to now.
type Operand struct {
	Value    semantics.Value
	FromNow  time.Duration
	Relative bool
	AsText   bool // a string is ordered by its bytes against any other, even one that spells a time
	Natural  bool // and then with its runs of digits by value
}

// Kind returns the kind of the operand's value.
func (o Operand) Kind() semantics.Kind {
	if o.Relative {
		return semantics.KindTime
	}
	return o.Value.Kind()
}

// At returns the operand's value at a given time.
func (o Operand) At(now *time.Time) semantics.Value {
	if o.Relative {
		return semantics.Time(now.Add(o.FromNow))
	}
	return o.Value
}

// A Test is an operator bound to its operands. It is safe for concurrent use.
type Test struct {
	Predicate Predicate
	// Instructions is the size of the compiled pattern, if there is one.
	Instructions int
	Literal      Literal // of a string test

	operands []Operand
	set      *set      // of == and in
	bounds   boundList // of an ordering test
	pattern  *regexp.Regexp
}

// A Predicate tests one candidate. A missing one stands for a field that has none.
// Only relative operands read now.
type Predicate func(candidate semantics.Value, now *time.Time) Truth

// NewTest binds op to its operands, or says why they can never fit it.
func NewTest(op Op, operands []Operand, ignoreCase bool) (Test, error) {
	t := Test{operands: operands}
	var err error
	switch op {
	case Eq, In:
		err = t.bindSet(ignoreCase)
		return t, err
	case Contains, StartsWith, EndsWith, Matches:
		if operands[0].Kind() != semantics.KindString {
			return t, fmt.Errorf("%s takes a string, not %s", op, operands[0].describe())
		}
		if op == Matches {
			err = t.bindPattern(operands[0].Value.Str(), ignoreCase)
		} else {
			t.Predicate = stringTest(op, operands[0].Value.Str(), ignoreCase)
			t.Literal = Literal{operands[0].Value.Str(), ignoreCase}
		}
		return t, err
	case Lt, Le, Gt, Ge, Between:
		t.bounds, err = newBounds(op, operands)
		t.Predicate = t.bounds.predicate()
	case Exists:
		t.Predicate = func(v semantics.Value, _ *time.Time) Truth { return unlessBad(v, v.Kind() != semantics.KindMissing) }
	default:
		return t, fmt.Errorf("unknown operator %q", op)
	}
	if err == nil && ignoreCase {
		err = errors.New("ignorecase does not apply to " + string(op))
	}
	return t, err
}

func (o Operand) describe() string {
	if o.Relative {
		return "a time"
	}
	return o.Value.Describe()
}

// unlessBad returns the outcome of a test of v, or Bad if v could not be read.
func unlessBad(v semantics.Value, outcome bool) Truth {
	if v.Kind() == semantics.KindBad {
		return Bad
	}
	return truth(outcome)
}

// Why explains a candidate that Predicate found Bad.
func (t Test) Why(candidate semantics.Value) *semantics.Fault {
	if fault := candidate.Check(); fault != nil {
		return fault
	}
	if t.bounds != nil {
		return t.bounds.why(candidate)
	}
	return lookAlikeFault(candidate, t.operands)
}

// ReadsNow reports whether an operand is relative to now.
func (t Test) ReadsNow() bool {
	return slices.ContainsFunc(t.operands, func(o Operand) bool { return o.Relative })
}
