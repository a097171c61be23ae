package aggregate

import "math/big"

// exactBits spans float64's range, with room for 2^64 terms.
const exactBits = 1074 + 1024 + 64

// spillSize is roughly the most that a spill takes.
const spillSize = 96 + 2*exactBits/8

// A spill holds the part of a sum that fits no machine number.
type spill struct {
	binary    big.Float
	digits    big.Int // at mostScale
	nonFinite float64 // the sum of the NaNs and infinities
}

func newSpill() *spill {
	s := new(spill)
	s.binary.SetPrec(exactBits)
	return s
}

func (s *spill) addBinary(x *big.Float) { s.binary.Add(&s.binary, x) }

func (s *spill) addDecimal(d decimal) {
	digits := big.NewInt(d.digits)
	s.digits.Add(&s.digits, digits.Mul(digits, bigPowersOfTen()[mostScale-d.scale]))
}

func (s *spill) merge(other *spill) {
	s.addBinary(&other.binary)
	s.digits.Add(&s.digits, &other.digits)
	s.nonFinite += other.nonFinite
}

func (s *spill) exact() *big.Rat {
	total, _ := s.binary.Rat(nil)
	if s.digits.Sign() == 0 {
		return total
	}
	return total.Add(total, new(big.Rat).SetFrac(&s.digits, bigPowersOfTen()[mostScale]))
}
