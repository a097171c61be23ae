package function

import (
	"fmt"
	"math"
	"math/big"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

var numberFunctions = []*Function{
	{
		Name:         "number",
		Help:         "a number, also from a string that holds one",
		Params:       []Param{{Name: "f", Takes: numerals}},
		Gives:        semantics.KindNumber,
		Cost:         8,
		IsConversion: true,
		Apply:        func(v semantics.Value, _ *arena.Arena) semantics.Value { return semantics.ReadNumber(v) },
	},
	{
		Name:         "bucket",
		Help:         "a number or time, rounded down to the width",
		Params:       []Param{{Name: "f", Takes: numerals}, {Name: "width", Constant: NumberOrDuration}, {Name: "zone", Constant: String, Optional: true}},
		Gives:        semantics.KindNumber,
		Cost:         8,
		IsConversion: true,
		KeepsUnit:    true,
		Bind:         bindBucket,
	},
	ofOneNumber("abs", "a number without its sign", absolute),
	ofOneNumber("ceil", "a number, rounded up", toWhole(math.Ceil)),
	ofOneNumber("floor", "a number, rounded down", toWhole(math.Floor)),
	{
		Name:      "round",
		Help:      "a number, rounded half away from zero",
		Params:    []Param{{Name: "x", Takes: Numbers}, {Name: "digits", Takes: Numbers, Optional: true}},
		Gives:     semantics.KindNumber,
		Cost:      4,
		KeepsUnit: true,
		Apply:     func(v semantics.Value, _ *arena.Arena) semantics.Value { return round(v, semantics.Int(0)) },
		Combine:   func(args []semantics.Value, _ *arena.Arena) semantics.Value { return round(args[0], args[1]) },
	},
	extremeFunction("least", semantics.Order{}),
	extremeFunction("greatest", semantics.Order{Descending: true}),
	{
		Name:   "bytes",
		Help:   `the bytes of a size such as "95.4MB" or "2 GiB"`,
		Params: []Param{{Name: "x", Takes: Domain{Name: numerals.Name, Kinds: numerals.Kinds}}},
		Gives:  semantics.KindNumber,
		Cost:   8,
		Apply:  readByteSize,
	},
}

func ofOneNumber(name, help string, apply func(semantics.Value) semantics.Value) *Function {
	return &Function{
		Name:      name,
		Help:      help,
		Params:    []Param{{Name: "x", Takes: Numbers}},
		Gives:     semantics.KindNumber,
		Cost:      2,
		KeepsUnit: true,
		Apply: func(v semantics.Value, _ *arena.Arena) semantics.Value {
			if v.Kind() != semantics.KindNumber {
				return Numbers.refuse(name, v)
			}
			return apply(v).In(v.Unit())
		},
	}
}

func absolute(number semantics.Value) semantics.Value {
	if f, isFloat := number.HeldFloat(); isFloat {
		return semantics.Float(math.Abs(f))
	}
	if clampedFloat(number) < 0 {
		return negated(number)
	}
	return number
}

// toWhole may round the float itself, since no integer lies between a float and the decimal that spells it.
func toWhole(round func(float64) float64) func(semantics.Value) semantics.Value {
	return func(number semantics.Value) semantics.Value {
		if f, isFloat := number.HeldFloat(); isFloat {
			return semantics.Float(round(f) + 0) // -0 becomes 0
		}
		return number
	}
}

func round(x, digits semantics.Value) semantics.Value {
	if result, ok := badOrNull(x, digits); ok {
		return result
	}
	switch {
	case x.Kind() != semantics.KindNumber:
		return Numbers.refuse("round", x)
	case digits.Kind() != semantics.KindNumber || !isFinite(digits) || math.Trunc(clampedFloat(digits)) != clampedFloat(digits):
		return semantics.Faulty(&semantics.Fault{Err: fmt.Errorf("round takes a whole number of digits, not %s", digits.Describe())})
	}
	const farthest = 1100 // no number has a digit so far from its point
	scale := int(max(-farthest, min(clampedFloat(digits), farthest)))
	return roundAt(x, scale).In(x.Unit())
}

func roundAt(number semantics.Value, scale int) semantics.Value {
	if _, isFloat := number.HeldFloat(); !isFinite(number) || !isFloat && scale >= 0 {
		return number
	}
	if f := clampedFloat(number); math.Abs(f) < numtext.MaxSafe {
		if rounded, ok := numtext.RoundFloat(f, scale); ok {
			return semantics.Float(rounded)
		}
	}
	rounded := new(big.Rat).SetInt(numtext.Round(numtext.Shift(rational(number), scale)))
	return fromRational(numtext.Shift(rounded, -scale), number.IsInteger())
}
