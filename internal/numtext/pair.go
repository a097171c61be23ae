package numtext

import "math"

// A Pair is a number held as the sum of two floats, which keeps about 100 bits. Low is far smaller than High.
type Pair struct{ High, Low float64 }

// TwoSum returns a + b rounded, and exactly what the rounding lost (Knuth).
func TwoSum(a, b float64) (rounded, lost float64) {
	rounded = a + b
	fromB := rounded - a
	return rounded, (a - (rounded - fromB)) + (b - fromB)
}

// PairOfInteger returns n exactly.
func PairOfInteger(n int64) Pair {
	const lowBits = 1<<11 - 1 // a float64 has 53 bits, so both parts convert exactly
	high, low := TwoSum(float64(n&^lowBits), float64(n&lowBits))
	return Pair{high, low}
}

// PairOf is Exact for a float other than 0. It fails for a decimal whose power of ten no float64 holds.
func PairOf(f float64) (_ Pair, ok bool) {
	d, isDecimal := DecimalOf(f)
	switch {
	case !isDecimal:
		return Pair{High: f}, true
	case max(d.Scale, -d.Scale) >= len(PowersOfTen):
		return Pair{}, false
	case d.Scale < 0:
		return Pair{f, math.FMA(float64(d.Digits), PowersOfTen[-d.Scale], -f)}, true
	}
	return Pair{High: float64(d.Digits)}.Over(PowersOfTen[d.Scale]), true
}

// Over divides p.
func (p Pair) Over(by float64) Pair {
	quotient := p.High / by
	return Pair{quotient, (math.FMA(-quotient, by, p.High) + p.Low) / by}
}

// Round returns the float64 nearest to a number that p estimates, from a few terms that total some size.
// It fails if p is too close to halfway between two floats to be sure, or so small that Low has lost bits.
func (p Pair) Round(size float64) (_ float64, ok bool) {
	margin := size * 0x1p-90
	return p.High + p.Low, p.High+(p.Low-margin) == p.High+(p.Low+margin) && size > 0x1p-800
}
