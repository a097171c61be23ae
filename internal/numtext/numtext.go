// Package numtext knows how decimal numerals relate to the float64 values that they spell, and computes with them as decimals.
package numtext

import (
	"strings"

	"github.com/winnow/winnow/internal/jsontext"
)

// PowersOfTen has the powers of ten that a float64 holds exactly. It must not be changed.
var PowersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// SkipSign returns the position after a plus or minus sign at s[i], or i if there is none.
func SkipSign(s string, i int) int {
	if i < len(s) && (s[i] == '+' || s[i] == '-') {
		return i + 1
	}
	return i
}

// KeepsItsDigits reports whether a numeral with a fraction is sure to have the same
// digits, trailing zeros aside, after it is read as a float64 and written again.
func KeepsItsDigits(numeral string) bool {
	// A float64 keeps any 15 digits, and one below 1e-6 is written with an exponent.
	point := jsontext.SkipDigits(numeral, SkipSign(numeral, 0))
	return len(numeral) <= len(".")+15 && jsontext.SkipDigits(numeral, point+1) == len(numeral) &&
		numeral[point] == '.' && !strings.HasPrefix(numeral[point:], ".000000")
}

// ShowsItsDigits reports whether a numeral is sure to contain the text that its value is written with.
func ShowsItsDigits(numeral string) bool {
	return jsontext.SkipDigits(numeral, SkipSign(numeral, 0)) == len(numeral) || KeepsItsDigits(numeral)
}

// IfUnusual returns a numeral such as 1.50 or 1e3, which must be kept for its float64 to be
// written as it was read. It returns "" for one such as 1.5, where the float64 is enough.
func IfUnusual(numeral string) string {
	if numeral == "" || numeral[len(numeral)-1] != '0' && KeepsItsDigits(numeral) {
		return ""
	}
	return numeral
}
