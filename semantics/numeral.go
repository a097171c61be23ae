package semantics

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unsafe"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
)

// numeral reads a well-formed numeral: an exact integer if it has no fraction
// or exponent, and else the nearest float64, which is a view of s.
func numeral(s string) Value {
	n := len(s)
	if n < 4 || n > 8 || s[0] == '-' {
		return otherNumeral(s)
	}
	// Load the whole numeral into one uint64, padded with leading zeros. A loop over
	// its bytes would mispredict both the length and the position of the point.
	const zeros = 0x3030303030303030
	text := uint64(jsontext.HalfWord(s))<<((64-8*n)&63) | uint64(jsontext.HalfWord(s[n-4:]))<<32 | zeros>>8>>((8*n-8)&63)
	flags := jsontext.NonDigit(text)
	if flags == 0 {
		return Int(eightDigits(text))
	}
	point := jsontext.First(flags) & 7
	upToPoint := flags ^ (flags - 1)
	digits := text&^upToPoint | text<<8&upToPoint | '0' // shift the digits before the point into its place
	if byte(text>>(8*point)) != '.' || jsontext.NonDigit(digits) != 0 {
		return otherNumeral(s)
	}
	return floatFrom(float64(eightDigits(digits))/numtext.PowersOfTen[7-point], s)
}

// floatFrom returns a float that remembers its numeral, so that it is written as it was read. The numeral may be "".
func floatFrom(f float64, numeral string) Value {
	return Value{form: formFloat, num: math.Float64bits(f), ptr: unsafe.Pointer(unsafe.StringData(numeral)), aux: uint32(len(numeral))}
}

// Numeral returns the JSON text that a float was read from, such as "1.50", and "" for any other value.
func (v Value) Numeral() string {
	if v.form != formFloat {
		return ""
	}
	return v.unsafeNumeral()
}

func (v Value) unsafeNumeral() string { return unsafe.String((*byte)(v.ptr), v.aux&^unitBits) }

// eightDigits joins digits into pairs, those into fours, and those into one number.
func eightDigits(text uint64) int64 {
	n := (text & 0x0F0F0F0F0F0F0F0F) * (10<<8 + 1) >> 8
	n = (n & 0x00FF00FF00FF00FF) * (100<<16 + 1) >> 16
	return int64((n & 0x0000FFFF0000FFFF) * (10000<<32 + 1) >> 32)
}

func otherNumeral(s string) Value {
	digits, sign := s, int64(1)
	if s[0] == '-' {
		digits, sign = s[1:], -1
	}
	if len(digits) > 15 {
		return longNumeral(s)
	}
	n := int64(0)
	point := -1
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
		return floatFrom(float64(n)/numtext.PowersOfTen[len(digits)-1-point]*float64(sign), s)
	}
	if n == 0 && sign < 0 {
		return Float(math.Copysign(0, -1))
	}
	return Int(n * sign)
}

func longNumeral(s string) Value {
	if jsontext.SkipDigits(s, numtext.SkipSign(s, 0)) < len(s) {
		f, _ := strconv.ParseFloat(s, 64)
		return floatFrom(f, s)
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
	start := numtext.SkipSign(s, 0)
	i := jsontext.SkipDigits(s, start)
	digits := i - start
	if i < len(s) && s[i] == '.' {
		i = jsontext.SkipDigits(s, i+1)
		digits = i - start - 1
	}
	if digits > 0 && i < len(s) && s[i]|0x20 == 'e' {
		start = numtext.SkipSign(s, i+1)
		i = jsontext.SkipDigits(s, start)
		digits = i - start
	}
	if digits == 0 || i < len(s) || len(s) > jsontext.MaxNumeral {
		return Value{}, false
	}
	v := numeral(strings.TrimPrefix(s, "+"))
	f, _ := v.Float()
	if v.form == formFloat {
		v = Float(f) // forget the text, which may not be valid JSON, as in .5
	}
	return v, !math.IsInf(f, 0)
}
