package semantics

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
)

// maxSafe bounds the range in which a float64 holds every integer.
const maxSafe = 1 << 53

func isSafe(n int64) bool { return -maxSafe <= n && n <= maxSafe }

// IsNaN reports whether v is NaN.
func (v Value) IsNaN() bool { return v.form == formFloat && math.IsNaN(v.float()) }

// Float returns the float64 nearest to a number, and whether it is the same number.
func (v Value) Float() (f float64, exact bool) {
	if v.form == formFloat {
		return v.float(), true
	}
	return v.integerAsFloat()
}

func (v Value) integerAsFloat() (f float64, exact bool) {
	if v.form == formInt {
		f = float64(int64(v.num))
		return f, f < 1<<63 && int64(f) == int64(v.num)
	}
	f, accuracy := v.BigFloat().Float64()
	return f, accuracy == big.Exact
}

// HeldFloat returns v if it is held as a float64, and not as an exact integer.
func (v Value) HeldFloat() (float64, bool) { return v.float(), v.form == formFloat }

// IsInteger reports whether v is an exact integer, or a whole float within ±2^53.
func (v Value) IsInteger() bool {
	_, ok := v.Int64()
	return ok || v.form == formBig
}

// Int64 returns v if IsInteger holds and an int64 can hold it.
func (v Value) Int64() (int64, bool) {
	if v.form == formFloat {
		f := v.float()
		return int64(f), math.Abs(f) <= maxSafe && float64(int64(f)) == f
	}
	return int64(v.num), v.form == formInt
}

// BigFloat returns a number other than NaN, exactly.
func (v Value) BigFloat() *big.Float {
	switch v.form {
	case formInt:
		return new(big.Float).SetInt64(int64(v.num))
	case formBig:
		return new(big.Float).SetInt(v.unsafeBig())
	}
	return big.NewFloat(v.float())
}

// compareNumbers orders two numbers other than NaN, exactly.
func compareNumbers(a, b Value) int {
	if a.form == formInt && b.form == formInt {
		return cmp.Compare(int64(a.num), int64(b.num))
	}
	x, xExact := a.Float()
	y, yExact := b.Float()
	// Rounding keeps the order, but may make unequal numbers equal.
	if x != y || xExact && yExact {
		return cmp.Compare(x, y)
	}
	return a.BigFloat().Cmp(b.BigFloat())
}

// appendFloat writes f so that it reads back as the same number.
func appendFloat(dst []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(f, -1):
		return append(dst, "-Infinity"...)
	case size >= 1e21 || size < 1e-6 && f != 0:
		dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
		if n := len(dst); dst[n-3] == '-' && dst[n-2] == '0' {
			return append(dst[:n-2], dst[n-1]) // 1e-7, as encoding/json has it
		}
		return dst
	case size > maxSafe:
		// Padding the shortest digits with zeros would spell another integer.
		return strconv.AppendFloat(dst, f, 'f', 0, 64)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, 64)
}
