package aggregate

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
	"sync"
)

// A decimal is digits / 10^scale.
type decimal struct {
	digits int64
	scale  int
}

const (
	// mostDigits is as many as a float64 is sure to keep, so no two such decimals have the same one.
	mostDigits  = 15
	digitsBound = 1e15
	// The scales of the decimals that a float64 can stand for.
	leastScale, mostScale = -308, 323 + mostDigits
)

// powersOfTen has those that a float64 holds exactly.
var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

var bigPowersOfTen = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for i := range mostScale - leastScale {
		powers = append(powers, new(big.Int).Mul(powers[i], big.NewInt(10)))
	}
	return powers
})

// digitsAt returns f times a power of ten, and whether that is a whole number of few enough digits that spells f.
func digitsAt(f, power float64) (digits int64, ok bool) {
	const rounder = 3 << 51 // a sum of this size has no fraction
	scaled := float64(f*power+rounder) - rounder
	digits = int64(scaled)
	return digits, scaled/power == f && -digitsBound < scaled && scaled < digitsBound
}

// decimalOf returns the decimal of at most 15 digits that spells a finite float other than 0, if there is one.
func decimalOf(f float64) (decimal, bool) {
	size := math.Abs(f)
	if size < 1e-7 || size >= digitsBound {
		return decimalFromText(f)
	}
	// The binary exponent gives the decimal one, or one less: 1233/4096 is about log10(2).
	exponent := int(math.Float64bits(size)>>52) - 1023
	scale := mostDigits - 1 - exponent*1233>>12
	if size*powersOfTen[scale] >= digitsBound {
		scale--
	}
	digits, ok := digitsAt(f, powersOfTen[scale])
	for ok && scale > 0 && digits%10 == 0 {
		digits, scale = digits/10, scale-1
	}
	return decimal{digits, scale}, ok
}

func decimalFromText(f float64) (d decimal, ok bool) {
	var room [32]byte
	text := strconv.AppendFloat(room[:0], math.Abs(f), 'e', -1, 64)
	end := bytes.LastIndexByte(text, 'e')
	if end > len(".")+mostDigits {
		return d, false
	}
	power, _ := strconv.Atoi(string(text[end+1:]))
	d.scale = -power - 1
	for _, c := range text[:end] {
		if c != '.' {
			d.digits, d.scale = d.digits*10+int64(c-'0'), d.scale+1
		}
	}
	if f < 0 {
		d.digits = -d.digits
	}
	return d, true
}
