package render

import (
	"math/big"
	"time"
)

// Buckets has the width of a bucket() reading, of times or else of numbers. The zero Buckets has no gaps.
type Buckets struct {
	Duration time.Duration
	Numeral  string

	Column    int
	PerSeries bool // the axis starts again wherever a column before it changes
	HasHoles  bool // a step may have removed buckets, so one that is absent need not be empty
}

// between returns how many buckets lie between two, in either order, and the label of the i-th from 1.
func (b Buckets) between(from, to cell) (n int64, label func(i int64) string) {
	step, first, last := b.width(), b.position(from), b.position(to)
	if step == nil || first == nil || last == nil {
		return 0, nil
	}
	if last.Cmp(first) < 0 {
		step.Neg(step)
	}
	steps := last.Quo(last.Sub(last, first), step)
	if !steps.IsInt() || !steps.Num().IsInt64() {
		return 0, nil
	}
	return steps.Num().Int64() - 1, func(i int64) string {
		at := big.NewRat(i, 1)
		return b.label(at.Add(first, at.Mul(at, step)))
	}
}

// Positions are exact: seconds since 1970, or the number itself.

func (b Buckets) width() *big.Rat {
	if b.Duration != 0 {
		return big.NewRat(int64(b.Duration), int64(time.Second))
	}
	width, _ := new(big.Rat).SetString(b.Numeral)
	return width
}

func (b Buckets) position(bucket cell) *big.Rat {
	if t, err := time.Parse(time.RFC3339, bucket.text()); err == nil {
		fraction := big.NewRat(int64(t.Nanosecond()), int64(time.Second))
		return fraction.Add(fraction, big.NewRat(t.Unix(), 1))
	} else if !bucket.isNumber() {
		return nil
	}
	number, _ := new(big.Rat).SetString(string(bucket))
	return number
}

func (b Buckets) label(position *big.Rat) string {
	if b.Duration == 0 {
		digits, _ := position.FloatPrec()
		return position.FloatString(digits)
	}
	seconds, rest := new(big.Int).DivMod(position.Num(), position.Denom(), new(big.Int))
	nanos := rest.Div(rest.Mul(rest, big.NewInt(int64(time.Second))), position.Denom())
	return time.Unix(seconds.Int64(), nanos.Int64()).UTC().Format(time.RFC3339Nano)
}
