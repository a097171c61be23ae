package numtext

import (
	"math"
	"math/big"
	"math/bits"
)

// An Op is an arithmetic operator, as it is written. Its methods are ways to apply it, from the fastest to the surest.
// All that succeed agree with Exact, rounded once. No divisor may be 0.
type Op byte

// The operators. A Remainder has the sign of the dividend.
const (
	Add       Op = '+'
	Subtract  Op = '-'
	Multiply  Op = '*'
	Divide    Op = '/'
	Remainder Op = '%'
)

// MaxSafe bounds the range in which a float64 holds every integer.
const MaxSafe = 1 << 53

// Integers fails unless the result is an int64.
func (op Op) Integers(x, y int64) (_ int64, ok bool) {
	switch op {
	case Add:
		return x + y, (x+y > x) == (y > 0)
	case Subtract:
		return x - y, (x-y < x) == (y > 0)
	case Multiply:
		high, low := bits.Mul64(uint64(x), uint64(y))
		return int64(low), int64(high)-(x>>63)&y-(y>>63)&x == int64(low)>>63
	case Divide:
		return x / y, x%y == 0 && (x != math.MinInt64 || y != -1)
	}
	return x % y, true
}

// Thousandths is for the usual floats, which have at most three places. It fails for others, and for a divisor of 0.
func (op Op) Thousandths(x, y float64) (_ float64, ok bool) {
	m, xFits := DigitsAt(x, 1e3)
	n, yFits := DigitsAt(y, 1e3)
	a, b := float64(m), float64(n)
	switch {
	case !xFits || !yFits:
	case op == Multiply:
		return a * b / 1e6, math.Abs(a*b) < MaxSafe
	case op == Divide:
		return a / b, b != 0
	case op == Add:
		return (a + b) / 1e3, true
	case op == Subtract:
		return (a - b) / 1e3, true
	}
	return 0, false
}

// Short returns a float as a decimal if it has a few places, as most do. Its digits may end in zeros.
func Short(f float64) (_ Decimal, ok bool) {
	for scale := 3; scale <= 9; scale += 3 {
		if digits, ok := DigitsAt(f, PowersOfTen[scale]); ok {
			return Decimal{digits, scale}, true
		}
	}
	return Decimal{}, false
}

// Decimals takes those of Short, or integers. It fails unless every step but the last is exact in a float64.
func (op Op) Decimals(x, y Decimal) (_ float64, ok bool) {
	a, b := float64(x.Digits), float64(y.Digits)
	if op == Multiply {
		return a * b / PowersOfTen[x.Scale+y.Scale], math.Abs(a*b) < MaxSafe
	}
	scale := max(x.Scale, y.Scale)
	a *= PowersOfTen[scale-x.Scale]
	b *= PowersOfTen[scale-y.Scale]
	switch {
	case math.Abs(a)+math.Abs(b) >= MaxSafe:
		return 0, false
	case op == Add:
		a += b
	case op == Subtract:
		a -= b
	case op == Divide:
		return a / b, true
	default:
		a = float64(int64(a) % int64(b))
	}
	return a / PowersOfTen[scale], true
}

// Pairs fails if it cannot be sure how the result rounds.
func (op Op) Pairs(x, y Pair) (_ float64, ok bool) {
	if x.Low == 0 && y.Low == 0 {
		return op.Floats(x.High, y.High), true
	}
	switch op {
	case Subtract:
		y = Pair{-y.High, -y.Low}
		fallthrough
	case Add:
		high, lost := TwoSum(x.High, y.High)
		return Pair{high, lost + x.Low + y.Low}.Round(math.Abs(x.High) + math.Abs(y.High))
	case Multiply:
		high := float64(x.High * y.High)
		return Pair{high, math.FMA(x.High, y.High, -high) + x.High*y.Low + x.Low*y.High}.Round(math.Abs(high))
	case Divide:
		quotient := x.Over(y.High)
		quotient.Low -= quotient.High * (y.Low / y.High)
		return quotient.Round(math.Abs(quotient.High))
	}
	return 0, false
}

// Floats follows IEEE 754, so it is for floats that count as their binary value, and those that are not finite.
func (op Op) Floats(x, y float64) float64 {
	switch op {
	case Add:
		return x + y
	case Subtract:
		return x - y
	case Multiply:
		return x * y
	case Divide:
		return x / y
	}
	return math.Mod(x, y)
}

// Exact stores the result in x, and returns it.
func (op Op) Exact(x, y *big.Rat) *big.Rat {
	switch op {
	case Add:
		return x.Add(x, y)
	case Subtract:
		return x.Sub(x, y)
	case Multiply:
		return x.Mul(x, y)
	case Divide:
		return x.Quo(x, y)
	}
	times := new(big.Rat).Quo(x, y)
	times.SetInt(new(big.Int).Quo(times.Num(), times.Denom()))
	return x.Sub(x, times.Mul(times, y))
}
