package semantics

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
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
		return new(big.Float).SetInt(v.big())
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

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// numeral reads a well-formed numeral: an exact integer if it has no fraction
// or exponent, and else the nearest float64.
func numeral(s string) Value {
	digits, sign := s, int64(1)
	if s[0] == '-' {
		digits, sign = s[1:], -1
	}
	if len(digits) > 15 {
		return longNumeral(s)
	}
	n, point := int64(0), -1
	for i := range len(digits) {
		switch c := digits[i]; {
		case c-'0' <= 9:
			n = n*10 + int64(c-'0')
		case c == '.':
			point = i
		default:
			return longNumeral(s)
		}
	}
	if point >= 0 {
		// Both sides of the division are exact, so it rounds once.
		return Float(float64(n) / powersOfTen[len(digits)-1-point] * float64(sign))
	}
	if n == 0 && sign < 0 {
		return Float(math.Copysign(0, -1))
	}
	return Int(n * sign)
}

func longNumeral(s string) Value {
	if skipDigits(s, skipSign(s, 0)) < len(s) {
		f, _ := strconv.ParseFloat(s, 64)
		return Float(f)
	}
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return Int(n)
	}
	n, _ := new(big.Int).SetString(s, 10)
	return BigInt(n)
}

// parseNumber reads a string that, trimmed, is a decimal numeral in range.
func parseNumber(s string) (Value, bool) {
	s = strings.TrimSpace(s)
	start := skipSign(s, 0)
	i := skipDigits(s, start)
	digits := i - start
	if i < len(s) && s[i] == '.' {
		i = skipDigits(s, i+1)
		digits = i - start - 1
	}
	if digits > 0 && i < len(s) && s[i]|0x20 == 'e' {
		start = skipSign(s, i+1)
		i = skipDigits(s, start)
		digits = i - start
	}
	if digits == 0 || i < len(s) || len(s) > jsontext.MaxNumeral {
		return Value{}, false
	}
	v := numeral(strings.TrimPrefix(s, "+"))
	f, _ := v.Float()
	return v, !math.IsInf(f, 0)
}

func skipSign(s string, i int) int {
	if i < len(s) && (s[i] == '+' || s[i] == '-') {
		return i + 1
	}
	return i
}

func skipDigits(s string, i int) int {
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return i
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
