package aggregate

import (
	"math"
	"math/big"

	"github.com/winnow/winnow/internal/numtext"
)

// binaryScale is the power of two that makes every float64 whole.
const binaryScale = 1074

// spillSize is roughly the most bytes that a spill takes.
const spillSize = 1024

// A spill holds the part of a sum that fits no machine number.
type spill struct {
	binary    big.Int // times 2^binaryScale
	digits    big.Int // times 10^numtext.MostScale
	nonFinite float64 // the sum of the NaNs and infinities
	term      big.Int // working memory
}

func (s *spill) addInteger(n *big.Int) { s.binary.Add(&s.binary, s.term.Lsh(n, binaryScale)) }

func (s *spill) addFloat(f float64) {
	mantissa, scale := binaryParts(f)
	s.term.SetInt64(mantissa)
	s.binary.Add(&s.binary, s.term.Lsh(&s.term, uint(binaryScale-scale)))
}

// binaryParts returns a finite float as mantissa / 2^scale.
func binaryParts(f float64) (mantissa int64, scale int) {
	_, exponent := math.Frexp(f)
	scale = min(53-exponent, binaryScale)
	return int64(math.Ldexp(f, scale)), scale
}

func (s *spill) addDecimal(d numtext.Decimal) {
	s.digits.Add(&s.digits, s.term.Mul(big.NewInt(d.Digits), numtext.BigPowerOfTen(numtext.MostScale-d.Scale)))
}

func (s *spill) merge(other *spill) {
	s.binary.Add(&s.binary, &other.binary)
	s.digits.Add(&s.digits, &other.digits)
	s.nonFinite += other.nonFinite
}

// dividedBy returns the total of the finite parts over a count. It is not in lowest terms, which are slow to find.
func (s *spill) dividedBy(count int64) *big.Rat {
	ratio := big.NewRat(1, 1)
	one := numtext.BigPowerOfTen(numtext.MostScale)
	ratio.Num().Mul(&s.binary, one).Add(ratio.Num(), s.term.Lsh(&s.digits, binaryScale))
	ratio.Denom().Mul(big.NewInt(count), one).Lsh(ratio.Denom(), binaryScale)
	return ratio
}
