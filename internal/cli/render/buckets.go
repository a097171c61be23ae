package render

import (
	"math/big"
	"time"
)

// Buckets holds the width given to bucket(), for times or for numbers. The zero Buckets shows no gaps.
type Buckets struct {
	Duration time.Duration
	Zone     *time.Location // whose clock the times follow; if nil, UTC
	Numeral  string
	Floor    func(time.Time) time.Time // gives the start of a bucket of weeks or months

	Column    int
	PerSeries bool // the axis starts again wherever a column before it changes
	HasHoles  bool // a step may have removed buckets, so one that is absent need not be empty
}

// IsAxis reports whether the rows come in the order of buckets.
func (b Buckets) IsAxis() bool { return b.Duration != 0 || b.Numeral != "" || b.Floor != nil }

// between returns how many buckets lie between two, in either order, and the label of the i-th from 1.
func (b Buckets) between(from, to cell, shownIn *time.Location) (n int64, label func(i int64) string) {
	if b.Floor != nil {
		return timesBetween(calendarAxis(b.Floor), from, to, shownIn)
	}
	if b.Duration != 0 {
		return timesBetween(newTimeAxis(b.Duration, b.Zone), from, to, shownIn)
	}
	step, first, last := exactly(cell(b.Numeral)), exactly(from), exactly(to)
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
		at.Add(first, at.Mul(at, step))
		digits, _ := at.FloatPrec()
		return at.FloatString(digits)
	}
}

// exactly parses a cell as an exact rational. It returns nil for anything but a finite number.
func exactly(c cell) *big.Rat {
	number, _ := new(big.Rat).SetString(string(c))
	return number
}
