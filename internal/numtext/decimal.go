package numtext

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
	"sync"
)

// A Decimal is Digits / 10^Scale.
type Decimal struct {
	Digits int64
	Scale  int
}

const (
	// mostDigits is how many digits a float64 is sure to keep, so no two decimals this short round to the same float.
	mostDigits  = 15
	digitsBound = 1e15
	// MostScale is that of the finest decimal that a float64 can stand for, and leastScale that of the coarsest.
	MostScale  = 323 + mostDigits
	leastScale = -308
)

var bigPowersOfTen = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for i := range MostScale - leastScale {
		powers = append(powers, new(big.Int).Mul(powers[i], big.NewInt(10)))
	}
	return powers
})

// BigPowerOfTen returns 10^n, for an n that is not negative. It must not be changed.
func BigPowerOfTen(n int) *big.Int {
	powers := bigPowersOfTen()
	if n < len(powers) {
		return powers[n]
	}
	return new(big.Int).Mul(powers[len(powers)-1], BigPowerOfTen(n-len(powers)+1))
}

// Exact returns what a finite float counts as: the decimal that spells it if 15 digits do, and else its binary value.
func Exact(f float64) *big.Rat {
	if f != 0 {
		if d, ok := DecimalOf(f); ok {
			return Shift(big.NewRat(d.Digits, 1), -d.Scale)
		}
	}
	return new(big.Rat).SetFloat64(f)
}

// Shift multiplies x by 10^places, and returns it.
func Shift(x *big.Rat, places int) *big.Rat {
	if places < 0 {
		return x.Quo(x, new(big.Rat).SetInt(BigPowerOfTen(-places)))
	}
	return x.Mul(x, new(big.Rat).SetInt(BigPowerOfTen(places)))
}

// DigitsAt returns f times a power of ten, and whether that is a whole number of
// at most mostDigits digits which, divided by the power, gives f back.
func DigitsAt(f, power float64) (digits int64, ok bool) {
	const rounder = 3 << 51 // a float this large has no fraction, so adding it rounds
	scaled := float64(f*power+rounder) - rounder
	digits = int64(scaled)
	return digits, scaled/power == f && -digitsBound < scaled && scaled < digitsBound
}

// DecimalOf returns the decimal of at most 15 digits that spells a finite float other than 0, if there is one.
func DecimalOf(f float64) (Decimal, bool) {
	size := math.Abs(f)
	// The binary exponent gives the decimal one, or one less: 78913/2^18 is about log10(2).
	exponent := int(math.Float64bits(size)>>52) - 1023
	scale := mostDigits - 1 - exponent*78913>>18
	if size < 1e-7 || size >= digitsBound {
		if isFarFromDecimals(size, scale) {
			return Decimal{}, false
		}
		return decimalFromText(f)
	}
	if size*PowersOfTen[scale] >= digitsBound {
		scale--
	}
	digits, ok := DigitsAt(f, PowersOfTen[scale])
	for ok && scale >= 4 && digits%10_000 == 0 { // most have many zeros
		digits /= 10_000
		scale -= 4
	}
	for ok && scale > 0 && digits%10 == 0 {
		digits /= 10
		scale--
	}
	return Decimal{digits, scale}, ok
}

// farthestScale keeps both halves of a power of ten well within the range of a float64.
const farthestScale = 280

// pairedPowers has each power of ten, from the -farthestScale-th on, as the sum of two floats.
var pairedPowers = sync.OnceValue(func() (pairs [][2]float64) {
	for scale := -farthestScale; scale <= farthestScale; scale++ {
		power, _, _ := big.ParseFloat("1e"+strconv.Itoa(scale), 10, 128, big.ToNearestEven)
		high, _ := power.Float64()
		low, _ := power.Sub(power, big.NewFloat(high)).Float64()
		pairs = append(pairs, [2]float64{high, low})
	}
	return pairs
})

// isFarFromDecimals is a quick test that holds of most floats that no short decimal spells, which
// saves formatting them. At the given scale, the float has 15 or 16 digits before its point.
func isFarFromDecimals(size float64, scale int) bool {
	if scale <= -farthestScale || scale > farthestScale {
		return false
	}
	powers := pairedPowers()
	power := powers[farthestScale+scale]
	if size*power[0] >= digitsBound {
		power = powers[farthestScale+scale-1]
	}
	scaled := float64(size * power[0])
	distance := scaled - math.RoundToEven(scaled) + math.FMA(size, power[0], -scaled) + size*power[1]
	const overHalfAnULP = 0x1.01p-53
	return math.Abs(distance) > scaled*overHalfAnULP
}

func decimalFromText(f float64) (d Decimal, ok bool) {
	var buffer [32]byte
	text := strconv.AppendFloat(buffer[:0], math.Abs(f), 'e', -1, 64)
	end := bytes.LastIndexByte(text, 'e')
	if end > len(".")+mostDigits {
		return d, false
	}
	power, _ := strconv.Atoi(string(text[end+1:]))
	d.Scale = -power - 1
	for _, c := range text[:end] {
		if c != '.' {
			d.Digits = d.Digits*10 + int64(c-'0')
			d.Scale++
		}
	}
	if f < 0 {
		d.Digits = -d.Digits
	}
	return d, true
}
