package numtext

import (
	"math"
	"math/big"
)

// RoundedDigits returns Exact(f) times 10^scale, rounded half away from zero. It fails where floats cannot be sure of that.
func RoundedDigits(f float64, scale int) (_ int64, ok bool) {
	if scale < 0 || scale+1 >= len(PowersOfTen) {
		return 0, false
	}
	scaled := float64(f * PowersOfTen[scale])
	nearest := math.RoundToEven(scaled)
	// The float may differ from its decimal by half an ULP, and scaling adds another half.
	if 0.5-math.Abs(scaled-nearest) > math.Abs(scaled)*0x1p-50 {
		return int64(nearest), true
	}
	tenths, ok := DigitsAt(f, PowersOfTen[scale+1])
	return (tenths + int64(math.Copysign(5, f))) / 10, ok
}

// RoundFloat rounds Exact(f) to a number of places, which may be negative. It fails where floats cannot be sure of the result.
func RoundFloat(f float64, scale int) (_ float64, ok bool) {
	if scale >= 0 {
		digits, ok := RoundedDigits(f, scale)
		if !ok {
			return 0, false
		}
		return float64(digits) / PowersOfTen[scale], true
	}
	if -scale >= mostDigits || !(math.Abs(f) < digitsBound) {
		return 0, false
	}
	// Halfway is a whole number here, so the fraction of f cannot matter.
	step := int64(PowersOfTen[-scale])
	away := int64(f) + int64(math.Copysign(PowersOfTen[-scale]/2, f))
	return float64(away / step * step), true
}

// Round returns the integer nearest to x, with a half going away from zero.
func Round(x *big.Rat) *big.Int {
	whole, rest := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	if rest.Lsh(rest, 1).CmpAbs(x.Denom()) >= 0 {
		whole.Add(whole, big.NewInt(int64(x.Sign())))
	}
	return whole
}
