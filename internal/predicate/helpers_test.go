package predicate

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/winnow/winnow/semantics"
)

type (
	object = map[string]any
	array  = []any
)

var (
	nan, inf  = math.NaN(), math.Inf(1)
	minusZero = math.Copysign(0, -1)
	noon      = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	noForm    = make(chan int)
)

// val is Of, except that a Value stands for itself.
func val(x any) semantics.Value {
	if v, ok := x.(semantics.Value); ok {
		return v
	}
	return semantics.Of(x)
}

// show writes v as JSON, or as the word missing or bad.
func show(v semantics.Value) string {
	text, err := v.AppendJSON(nil, true)
	switch {
	case err != nil:
		return "bad"
	case v.Kind() == semantics.KindMissing:
		return "missing"
	}
	return string(text)
}

// dice draw the same texts on every run.
type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

func (d dice) pick(from ...string) string { return from[d.IntN(len(from))] }

func (d dice) join(most int, from ...string) (text string) {
	for range d.IntN(most + 1) {
		text += d.pick(from...)
	}
	return text
}
