package aggregate

import (
	"math/big"

	"github.com/winnow/winnow/semantics"
)

// exactBits spans float64's range, with room for 2^64 terms.
const exactBits = 1074 + 1024 + 64

// sum holds its total exactly, as whole + high + low + spilled. Ordinary data
// fits the first three, which are fast.
type sum struct {
	whole     int64
	high, low float64
	spilled   *big.Float
	nonFinite float64 // the sum of the NaNs and infinities
	rounds    bool    // some item was not an integer
}

func (s *sum) Add(item semantics.Value) {
	if f, isFloat := item.HeldFloat(); isFloat && s.rounds {
		s.addFloat(f)
	} else if n, ok := item.Int64(); ok {
		s.addWhole(n)
	} else if isFloat {
		s.rounds = true
		s.addFloat(f)
	} else {
		s.spill(item.BigFloat())
	}
}

func (s *sum) addWhole(n int64) {
	if total := s.whole + n; (total > s.whole) == (n > 0) {
		s.whole = total
		return
	}
	s.spill(new(big.Float).SetInt64(s.whole))
	s.whole = n
}

func (s *sum) addFloat(f float64) {
	high, lost := twoSum(s.high, f)
	low, lost := twoSum(s.low, lost)
	switch {
	case lost == 0:
		s.high, s.low = high, low
	case f-f != 0:
		s.nonFinite += f
	default: // too many bits, or an overflow
		s.spill(big.NewFloat(s.high))
		s.spill(big.NewFloat(s.low))
		s.high, s.low = f, 0
	}
}

// twoSum returns a + b rounded, and exactly what the rounding lost (Knuth).
func twoSum(a, b float64) (rounded, lost float64) {
	rounded = a + b
	fromB := rounded - a
	return rounded, (a - (rounded - fromB)) + (b - fromB)
}

func (s *sum) spill(x *big.Float) {
	if s.spilled == nil {
		s.spilled = new(big.Float).SetPrec(exactBits)
	}
	s.spilled.Add(s.spilled, x)
}

func (s *sum) Merge(later Accumulator) { s.merge(later.(*sum)) }

func (s *sum) merge(other *sum) {
	s.addWhole(other.whole)
	s.addFloat(other.high)
	s.addFloat(other.low)
	if other.spilled != nil {
		s.spill(other.spilled)
	}
	s.nonFinite += other.nonFinite
	s.rounds = s.rounds || other.rounds
}

func (s *sum) Size() int {
	if s.spilled != nil {
		return 48 + 96 + exactBits/8
	}
	return 48
}

func (s *sum) Result() semantics.Value {
	if s.nonFinite != 0 {
		return semantics.Float(s.nonFinite)
	}
	if s.spilled == nil && !s.rounds {
		return semantics.Int(s.whole)
	}
	if whole, exact := semantics.Int(s.whole).Float(); exact && s.spilled == nil {
		all := *s
		if all.addFloat(whole); all.spilled == nil {
			return semantics.Float(all.high + all.low)
		}
	}
	var all sum
	all.spill(new(big.Float).SetInt64(s.whole))
	all.spill(big.NewFloat(s.high))
	all.spill(big.NewFloat(s.low))
	if s.spilled != nil {
		all.spill(s.spilled)
	}
	if s.rounds {
		f, _ := all.spilled.Float64()
		return semantics.Float(f)
	}
	n, _ := all.spilled.Int(nil)
	return semantics.BigInt(n)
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
	total, _ := a.total.Result().Float()
	return semantics.Float(total / float64(a.items))
}
