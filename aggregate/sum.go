package aggregate

import (
	"math"
	"math/big"

	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/semantics"
)

// A sum holds its total exactly, so that the order of the items cannot change it. The total is
// whole + digits/10^scale + high + low + spilled. Only spilled is slow, and ordinary data never needs it.
type sum struct {
	whole     int64
	digits    int64   // the total of the floats that a short decimal spells
	high, low float64 // the total of the other floats
	spilled   *spill
	scale     uint8          // the largest so far, up to highestScale
	rounds    bool           // some item was not an integer
	unit      semantics.Unit // that some item had
}

// highestScale is the most decimal places that digits holds, so that several fractions add up within an int64.
const highestScale = 18

func (s *sum) Add(item semantics.Value) {
	f, isFloat := item.HeldFloat()
	if unit := item.Unit(); unit != 0 {
		s.unit = max(s.unit, unit)
	} else if isFloat {
		// The usual float is a decimal at the sum's scale. If that is above 0, s.rounds is set already.
		digits, fits := numtext.DigitsAt(f, numtext.PowersOfTen[s.scale])
		if total := s.digits + digits; fits && isModest(total) {
			s.digits = total
			return
		}
	}
	if n, ok := item.Int64(); ok {
		s.addWhole(n)
	} else if isFloat {
		s.addFloat(f)
	} else {
		n, _ := item.BigFloat().Int(nil)
		s.spill().addInteger(n)
	}
}

func (s *sum) addWhole(n int64) {
	if total := s.whole + n; (total > s.whole) == (n > 0) {
		s.whole = total
		return
	}
	s.spill().addInteger(big.NewInt(s.whole))
	s.whole = n
}

// isModest reports whether n is below 2^62 in size, so that adding two such numbers cannot overflow.
func isModest(n int64) bool { return uint64(n+1<<62-1) < 1<<63-1 }

// addDigits adds a number at the sum's own scale, of which isModest must hold.
func (s *sum) addDigits(digits int64) {
	s.digits += digits
	if !isModest(s.digits) {
		s.carry()
	}
}

// carry moves the whole part of digits into whole.
func (s *sum) carry() {
	one := int64(numtext.PowersOfTen[s.scale])
	s.addWhole(s.digits / one)
	s.digits %= one
}

// addFloat adds a float that is not an integer.
func (s *sum) addFloat(f float64) {
	s.rounds = true
	if f-f != 0 {
		s.spill().nonFinite += f
	} else if d, ok := numtext.DecimalOf(f); ok {
		s.addDecimal(d)
	} else {
		s.addBinary(f)
	}
}

func (s *sum) addDecimal(d numtext.Decimal) {
	if d.Scale < 0 || d.Scale > highestScale {
		s.spill().addDecimal(d)
		return
	}
	if s.digits == 0 && d.Scale >= int(s.scale) && isModest(d.Digits) {
		s.digits, s.scale = d.Digits, uint8(d.Scale)
		return
	}
	if d.Scale > int(s.scale) {
		s.carry()
		s.digits *= int64(numtext.PowersOfTen[d.Scale-int(s.scale)])
		s.scale = uint8(d.Scale)
	}
	one := int64(numtext.PowersOfTen[d.Scale])
	s.addWhole(d.Digits / one)
	s.addDigits(d.Digits % one * int64(numtext.PowersOfTen[int(s.scale)-d.Scale]))
}

func (s *sum) addBinary(f float64) {
	high, lost := numtext.TwoSum(s.high, f)
	low, lost := numtext.TwoSum(s.low, lost)
	if math.IsNaN(lost) { // an overflow
		s.spill().addFloat(f)
		return
	}
	s.high, s.low = high, low
	if lost != 0 {
		s.spill().addFloat(lost)
	}
}

func (s *sum) spill() *spill {
	if s.spilled == nil {
		s.spilled = new(spill)
	}
	return s.spilled
}

func (s *sum) Merge(later Accumulator) { s.merge(later.(*sum)) }

func (s *sum) merge(other *sum) {
	s.addWhole(other.whole)
	if other.scale == s.scale {
		s.addDigits(other.digits)
	} else {
		s.addDecimal(numtext.Decimal{Digits: other.digits, Scale: int(other.scale)})
	}
	s.addBinary(other.high)
	s.addBinary(other.low)
	if other.spilled != nil {
		s.spill().merge(other.spilled)
	}
	s.rounds = s.rounds || other.rounds
	s.unit = max(s.unit, other.unit)
}

func (s *sum) Size() int {
	if s.spilled != nil {
		return 48 + spillSize
	}
	return 48
}

func (s *sum) Result() semantics.Value { return s.total().In(s.unit) }

func (s *sum) total() semantics.Value {
	if s.rounds {
		return semantics.Float(s.dividedBy(1))
	}
	all := sum{whole: s.whole}
	all.addWhole(s.digits)
	if all.spilled == nil && s.spilled == nil {
		return semantics.Int(all.whole)
	}
	exact := s.exactly(1)
	return semantics.BigInt(new(big.Int).Quo(exact.Num(), exact.Denom()))
}

// dividedBy returns the float64 nearest to the total over a count.
func (s *sum) dividedBy(count int64) float64 {
	switch {
	case s.spilled != nil && s.spilled.nonFinite != 0:
		return s.spilled.nonFinite
	case s.spilled != nil:
	case s.whole == 0 && s.digits == 0 && count == 1:
		return s.high + s.low // which often lies halfway between two floats, where an estimate fails
	case s.whole == 0 && s.high == 0 && s.low == 0 && count == 1 && max(s.digits, -s.digits) <= 1<<53:
		return float64(s.digits) / numtext.PowersOfTen[s.scale] // both are exact, so this rounds once
	default:
		if f, ok := s.estimate(float64(count)); ok {
			return f
		}
	}
	f, _ := s.exactly(count).Float64()
	return f
}

// estimate is a fast dividedBy that computes in pairs of floats, which hold about 100 bits.
// It fails if the result is too close to halfway between two floats to be sure of its rounding.
func (s *sum) estimate(count float64) (_ float64, ok bool) {
	whole := numtext.PairOfInteger(s.whole)
	fraction := numtext.PairOfInteger(s.digits).Over(numtext.PowersOfTen[s.scale])
	var total, rest, size float64
	for _, part := range [...]float64{whole.High, whole.Low, fraction.High, fraction.Low, s.high, s.low} {
		var lost float64
		total, lost = numtext.TwoSum(total, part)
		rest += lost
		size += math.Abs(part)
	}
	f, ok := numtext.Pair{High: total, Low: rest}.Over(count).Round(size / count)
	return f, ok || size == 0
}

// exactly returns the total of the finite items over a count.
func (s *sum) exactly(count int64) *big.Rat {
	var all spill
	all.addInteger(big.NewInt(s.whole))
	all.addDecimal(numtext.Decimal{Digits: s.digits, Scale: int(s.scale)})
	all.addFloat(s.high)
	all.addFloat(s.low)
	if s.spilled != nil {
		all.merge(s.spilled)
	}
	return all.dividedBy(count)
}

type average struct {
	total sum
	items int64
}

func (a *average) Add(item semantics.Value) {
	a.total.Add(item)
	a.items++
}

func (a *average) Merge(later Accumulator) {
	other := later.(*average)
	a.total.merge(&other.total)
	a.items += other.items
}

func (a *average) Size() int { return a.total.Size() + 8 }

func (a *average) Result() semantics.Value {
	if a.items == 0 {
		return semantics.Null()
	}
	return semantics.Float(a.total.dividedBy(a.items)).In(a.total.unit)
}
