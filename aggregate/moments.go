package aggregate

import (
	"math"
	"math/big"

	"github.com/winnow/winnow/internal/numtext"
)

// moments holds the exact total of some numbers, and that of their squares. Each number is first
// multiplied by 2^twos × 10^tens, which are raised as needed to make it whole.
type moments struct {
	total, squares big.Int
	twos, tens     int
	term, product  big.Int // working memory
}

// addTerm adds the number term / (2^twos × 10^tens).
func (m *moments) addTerm(twos, tens int) {
	m.refine(twos, tens)
	m.scale(&m.term, &m.term, m.twos-twos, m.tens-tens)
	m.total.Add(&m.total, &m.term)
	m.squares.Add(&m.squares, m.product.Mul(&m.term, &m.term))
}

func (m *moments) merge(other *moments) {
	m.refine(other.twos, other.tens)
	twos, tens := m.twos-other.twos, m.tens-other.tens
	m.total.Add(&m.total, m.scale(&m.term, &other.total, twos, tens))
	m.squares.Add(&m.squares, m.scale(&m.term, &other.squares, 2*twos, 2*tens))
}

// refine raises the powers to at least those given.
func (m *moments) refine(twos, tens int) {
	twos, tens = max(twos-m.twos, 0), max(tens-m.tens, 0)
	if twos+tens > 0 {
		m.scale(&m.total, &m.total, twos, tens)
		m.scale(&m.squares, &m.squares, 2*twos, 2*tens)
		m.twos += twos
		m.tens += tens
	}
}

// scale sets dst to n × 2^twos × 10^tens, and returns it.
func (m *moments) scale(dst, n *big.Int, twos, tens int) *big.Int {
	return dst.Lsh(m.product.Mul(n, numtext.BigPowerOfTen(tens)), uint(twos))
}

// deviation returns the square root of (n × squares - total²) / (n × (n-1)), which is first rounded to 53 bits.
func (m *moments) deviation(count int64) float64 {
	n := big.NewInt(count)
	ratio := big.NewRat(1, 1) // it is not put in lowest terms, which are slow to find
	ratio.Num().Mul(n, &m.squares).Sub(ratio.Num(), m.term.Mul(&m.total, &m.total))
	m.scale(ratio.Denom(), n.Mul(n, big.NewInt(count-1)), 2*m.twos, 2*m.tens)
	// The variance may lie outside the range of a float64 though its root does not, so it is brought near to 1.
	half := (ratio.Num().BitLen() - ratio.Denom().BitLen()) / 2
	ratio.Num().Lsh(ratio.Num(), uint(max(-2*half, 0)))
	ratio.Denom().Lsh(ratio.Denom(), uint(max(2*half, 0)))
	variance, _ := ratio.Float64()
	return math.Ldexp(math.Sqrt(variance), half)
}
