package semantics

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/prop"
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

// forAll checks a property of generated values, the same ones on every run.
func forAll(t *testing.T, condition any, gens ...gopter.Gen) {
	t.Helper()
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = 1000
	properties := gopter.NewProperties(parameters)
	properties.Property(t.Name(), prop.ForAll(condition, gens...))
	properties.TestingRun(t)
}

// val is Of, except that a Value stands for itself.
func val(x any) Value {
	if v, ok := x.(Value); ok {
		return v
	}
	return Of(x)
}

// show writes v as JSON, or as the word missing or bad.
func show(v Value) string {
	text, err := v.AppendJSON(nil, true)
	switch {
	case err != nil:
		return "bad"
	case v.Kind() == KindMissing:
		return "missing"
	}
	return string(text)
}

func nested(depth int) (x any) {
	for range depth {
		x = array{x}
	}
	return x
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
