package function

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

// Ordered is the values that have an order without text(). They can also be added and subtracted.
var Ordered = Domain{Name: "a number or a time", Kinds: []semantics.Kind{semantics.KindNumber, semantics.KindTime}}

var arithmeticOperators = []*Function{
	binaryOperator(numtext.Add, "the sum"),
	binaryOperator(numtext.Subtract, "the difference"),
	binaryOperator(numtext.Multiply, "the product"),
	binaryOperator(numtext.Divide, "the quotient"),
	binaryOperator(numtext.Remainder, "the remainder"),
	{
		Name:      "-",
		Help:      "a number with the other sign",
		Params:    []Param{{Name: "x", Takes: Numbers}},
		Gives:     semantics.KindNumber,
		Cost:      2,
		KeepsUnit: true,
		Apply:     negate,
		Bind: func(f *Function, args []Argument) error {
			_, err := operandKind(f, args[0])
			return err
		},
	},
}

// Operator returns the arithmetic operator that has a symbol and so many operands, or nil. It is not in All.
func Operator(symbol string, operands int) *Function {
	for _, f := range arithmeticOperators {
		if f.Name == symbol && len(f.Params) == operands {
			return f
		}
	}
	return nil
}

// An OperandError is the Err of a fault that one operand causes. The fault's Function goes around that operand.
type OperandError struct {
	Index int // from 0
	Err   error
}

func (e *OperandError) Error() string { return e.Err.Error() }
func (e *OperandError) Unwrap() error { return e.Err }

func badOperand(index int, conversion string, err error) semantics.Value {
	return semantics.Faulty(&semantics.Fault{Err: &OperandError{Index: index, Err: err}, Function: conversion})
}

var (
	errTwoTimes        = errors.New("two times cannot be added")
	errNumberMinusTime = errors.New("a time cannot be subtracted from a number")
	errTwoUnits        = errors.New("one number counts seconds, and another nanoseconds")
)

func binaryOperator(op numtext.Op, help string) *Function {
	takes, gives := Numbers, semantics.KindNumber
	if op == numtext.Add || op == numtext.Subtract {
		takes, gives = Ordered, semantics.KindMissing
	}
	f := &Function{
		Name:      string(rune(op)),
		Help:      help,
		Params:    []Param{{Name: "x", Takes: takes}, {Name: "y", Takes: takes}},
		Gives:     gives,
		Cost:      4,
		KeepsUnit: true,
		Bind:      func(f *Function, args []Argument) error { return bindOperator(f, op, args) },
	}
	f.Operate = func(x, y semantics.Value) semantics.Value {
		switch {
		case x.Kind() != semantics.KindNumber || y.Kind() != semantics.KindNumber:
			return operateOnTimes(f, op, x, y)
		case x.Unit()|y.Unit() != 0:
			return operateWithUnits(op, x, y)
		}
		// Decoded JSON has only floats. Whole ones stay exact here, since they are small.
		a, xIsFloat := x.HeldFloat()
		b, yIsFloat := y.HeldFloat()
		if xIsFloat && yIsFloat {
			if result, ok := op.Thousandths(a, b); ok {
				return semantics.Float(result + 0) // -0 becomes 0
			}
		}
		return calculate(op, x, y)
	}
	return f
}

func bindOperator(f *Function, op numtext.Op, args []Argument) error {
	const number, instant = semantics.KindNumber, semantics.KindTime
	x, xErr := operandKind(f, args[0])
	y, yErr := operandKind(f, args[1])
	switch {
	case xErr != nil || yErr != nil:
		return cmp.Or(xErr, yErr)
	case x == semantics.KindMissing || y == semantics.KindMissing:
	case x == number && y == number:
		f.Gives = number
	case y == number:
		f.Gives = instant
	case x == number && op == numtext.Add:
		f.Gives, f.Clock = instant, args[1].Clock
	case x == number:
		return errNumberMinusTime
	case op == numtext.Add:
		return errTwoTimes
	default:
		f.Gives, f.GivesSeconds, f.Clock = number, true, semantics.Clock{}
	}
	return nil
}

// operandKind returns whether an operand is a number or a time, or KindMissing if only a row can tell.
func operandKind(f *Function, arg Argument) (semantics.Kind, error) {
	takes := f.Params[0].Takes
	switch kind := arg.Gives; {
	case !arg.Constant.IsNull():
		v := readOperand(f, 0, arg.Constant)
		if fault := v.Fault(); fault != nil {
			return 0, fault.Err
		}
		return v.Kind(), nil
	case kind <= semantics.KindNull || kind == semantics.KindArray: // the items of an array may fit
		return semantics.KindMissing, nil
	case kind == semantics.KindString && takes.Has(semantics.KindTime):
		return semantics.KindTime, nil
	case takes.Has(kind):
		return kind, nil
	}
	return 0, fmt.Errorf("%s takes %s, not %ss", f.Name, takes.Name, arg.Gives)
}

// readOperand returns a value of a kind that f takes, with a spelled time parsed, or else a bad one.
func readOperand(f *Function, index int, v semantics.Value) semantics.Value {
	takes := &f.Params[0].Takes
	if takes.Has(v.Kind()) {
		return v
	}
	if t, isTime := v.SpelledTime(); isTime && takes.Has(semantics.KindTime) {
		return t
	}
	return refuseOperand(f.Name, takes, index, v)
}

func refuseOperand(name string, takes *Domain, index int, v semantics.Value) semantics.Value {
	conversion := semantics.FunctionFor(v)
	if conversion == Datetime && !takes.Has(semantics.KindTime) {
		conversion = ""
	}
	return badOperand(index, conversion, fmt.Errorf("%s takes %s, not %s", name, takes.Name, v.Describe()))
}

// operateOnTimes takes operands that are not both numbers.
func operateOnTimes(f *Function, op numtext.Op, x, y semantics.Value) semantics.Value {
	if result, ok := badOrNull(x, y); ok {
		return result
	}
	x, y = readOperand(f, 0, x), readOperand(f, 1, y)
	if result, ok := badOrNull(x, y); ok {
		return result
	}
	switch {
	case y.Kind() == semantics.KindNumber && op == numtext.Add:
		return timeAfter(x, y)
	case y.Kind() == semantics.KindNumber:
		return timeAfter(x, negated(y))
	case x.Kind() == semantics.KindNumber && op == numtext.Add:
		return timeAfter(y, x)
	case x.Kind() == semantics.KindNumber:
		return badOperand(0, Datetime, errNumberMinusTime)
	case op == numtext.Add:
		return badOperand(1, "", errTwoTimes)
	}
	return secondsBetween(x, y)
}

func operateWithUnits(op numtext.Op, x, y semantics.Value) semantics.Value {
	unit := x.Unit() | y.Unit()
	switch {
	case unit == semantics.Seconds|semantics.Nanoseconds && x.IsDuration():
		return badOperand(0, Duration, errTwoUnits)
	case unit == semantics.Seconds|semantics.Nanoseconds:
		return badOperand(1, Duration, errTwoUnits)
	case op == numtext.Multiply && x.Unit() == y.Unit(), op == numtext.Divide && y.Unit() != 0:
		unit = 0
	}
	return calculate(op, x, y).In(unit)
}

func negate(v semantics.Value, _ *arena.Arena) semantics.Value {
	switch {
	case v.Kind() == semantics.KindNumber:
		return negated(v)
	case v.IsNull():
		return semantics.Value{}
	case v.Kind() == semantics.KindBad:
		return v
	}
	return refuseOperand("-", &Numbers, 0, v)
}
