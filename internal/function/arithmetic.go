package function

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

var (
	errFloatOverflow   = semantics.Faulty(&semantics.Fault{Err: errors.New("the result is too large for a float64")})
	errIntegerOverflow = semantics.Faulty(&semantics.Fault{Err: fmt.Errorf("the result has more than %d digits", jsontext.MaxNumeral)})

	integerBound = sync.OnceValue(func() *big.Int { return numtext.BigPowerOfTen(jsontext.MaxNumeral) })
)

// calculate applies an operator to two numbers. The result is exact or rounded once, and has no unit.
func calculate(op numtext.Op, x, y semantics.Value) semantics.Value {
	m, xIsInteger := x.Int64()
	n, yIsInteger := y.Int64()
	if yIsInteger && n == 0 && (op == numtext.Divide || op == numtext.Remainder) {
		return semantics.Value{}
	}
	a, xIsShort := numtext.Decimal{Digits: m}, xIsInteger
	b, yIsShort := numtext.Decimal{Digits: n}, yIsInteger
	if xIsInteger && yIsInteger {
		if result, ok := op.Integers(m, n); ok {
			return semantics.Int(result)
		}
		if op != numtext.Divide || n == -1 { // the result is whole, but no int64
			return calculateExactly(op, x, y)
		}
	}
	if f, isFloat := x.HeldFloat(); isFloat && !xIsInteger {
		a, xIsShort = numtext.Short(f)
	}
	if f, isFloat := y.HeldFloat(); isFloat && !yIsInteger {
		b, yIsShort = numtext.Short(f)
	}
	if xIsShort && yIsShort {
		if result, ok := op.Decimals(a, b); ok {
			return semantics.Float(result + 0) // -0 becomes 0
		}
	}
	return calculateInPairs(op, x, y)
}

func calculateInPairs(op numtext.Op, x, y semantics.Value) semantics.Value {
	if !isFinite(x) || !isFinite(y) {
		return calculateNonFinite(op, x, y)
	}
	a, xFits := floatPair(x)
	b, yFits := floatPair(y)
	if xFits && yFits {
		if result, ok := op.Pairs(a, b); ok && !math.IsInf(result, 0) {
			return semantics.Float(result + 0)
		}
	}
	return calculateExactly(op, x, y)
}

func calculateExactly(op numtext.Op, x, y semantics.Value) semantics.Value {
	return fromRational(op.Exact(rational(x), rational(y)), x.IsInteger() && y.IsInteger())
}

func calculateNonFinite(op numtext.Op, x, y semantics.Value) semantics.Value {
	if op == numtext.Remainder && isFinite(x) && !y.IsNaN() {
		return calculate(numtext.Add, x, semantics.Int(0)) // which keeps a large integer exact
	}
	return semantics.Float(op.Floats(clampedFloat(x), clampedFloat(y)) + 0)
}

func isFinite(number semantics.Value) bool {
	f, isFloat := number.HeldFloat()
	return !isFloat || f-f == 0
}

// clampedFloat returns the nearest float64, which for an integer of any size is finite.
func clampedFloat(number semantics.Value) float64 {
	f, _ := number.Float()
	if isFinite(number) {
		return max(-math.MaxFloat64, min(f, math.MaxFloat64))
	}
	return f
}

func floatPair(number semantics.Value) (_ numtext.Pair, ok bool) {
	if n, ok := number.Int64(); ok {
		return numtext.PairOfInteger(n), true
	}
	if f, isFloat := number.HeldFloat(); isFloat {
		return numtext.PairOf(f)
	}
	return numtext.Pair{}, false
}

// rational returns what a finite number counts as.
func rational(number semantics.Value) *big.Rat {
	if f, isFloat := number.HeldFloat(); isFloat {
		return numtext.Exact(f)
	}
	exact, _ := number.BigFloat().Rat(nil)
	return exact
}

// fromRational rounds a result to a float, unless it is whole and was made of integers.
func fromRational(exact *big.Rat, ofIntegers bool) semantics.Value {
	if ofIntegers && exact.IsInt() {
		if exact.Num().CmpAbs(integerBound()) >= 0 {
			return errIntegerOverflow
		}
		return semantics.BigInt(exact.Num())
	}
	f, _ := exact.Float64()
	if math.IsInf(f, 0) {
		return errFloatOverflow
	}
	return semantics.Float(f + 0)
}

// negated keeps the unit of a number.
func negated(number semantics.Value) semantics.Value {
	if f, isFloat := number.HeldFloat(); isFloat {
		return semantics.Float(0 - f).In(number.Unit())
	}
	return calculate(numtext.Subtract, semantics.Int(0), number).In(number.Unit())
}

// secondsBetween returns one time minus another.
func secondsBetween(later, earlier semantics.Value) semantics.Value {
	seconds := semantics.Int(later.Unix() - earlier.Unix())
	fraction := semantics.Float(float64(later.Time().Nanosecond()-earlier.Time().Nanosecond()) / 1e9)
	return calculate(numtext.Add, seconds, fraction).In(semantics.Seconds)
}

// timeAfter adds a number of seconds, or of nanoseconds if that is its unit, to a time.
func timeAfter(t, offset semantics.Value) semantics.Value {
	seconds, nanos := splitOffset(offset)
	return semantics.Time(time.Unix(t.Unix()+seconds, int64(t.Time().Nanosecond())+nanos).UTC())
}

// splitOffset rounds an offset to nanoseconds.
func splitOffset(offset semantics.Value) (seconds, nanos int64) {
	const tooFar = 1e12 // seconds, which take any time past the year 9999
	scale := 9
	if offset.IsDuration() {
		scale = 0
	}
	f, _ := offset.Float()
	if math.IsNaN(f) || math.Abs(f) > tooFar*numtext.PowersOfTen[9-scale] {
		return tooFar, 0
	}
	if n, ok := offset.Int64(); ok {
		if offset.IsDuration() {
			return n / 1e9, n % 1e9
		}
		return n, 0
	}
	if nanos, ok := numtext.RoundedDigits(f, scale); ok {
		return 0, nanos
	}
	whole := numtext.Round(numtext.Shift(rational(offset), scale))
	whole, rest := whole.QuoRem(whole, big.NewInt(1e9), new(big.Int))
	return whole.Int64(), rest.Int64()
}
