package aggregate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

func TestMinAndMax(t *testing.T) {
	const early, late, alsoLate = "2026-03-01T13:00+02:00", "2026-03-01T12:00Z", "2026-03-01T13:00+01:00"
	checkExamples(t, []example{
		{"the least", Min("f"), []any{2, -1.5, 3}, "-1.5"},
		{"exact past 2^53", Max("f"), []any{float64(1 << 53), int64(1<<53 + 1)}, "9007199254740993"},
		{"times by instant, given as spelled", Min("f"), []any{late, early}, `"` + early + `"`},
		{"the first of equals", Max("f"), []any{early, late, alsoLate}, `"` + late + `"`},
		{"also for min", Min("f"), []any{alsoLate, late}, `"` + alsoLate + `"`},
		{"numbers and times have no one order", Max("f"), []any{1, time.Unix(0, 0), 2}, ""},
	})
}

func TestMinKeepsNoBorrowedBytes(t *testing.T) {
	buffer, a := []byte("2026-03-01"), Min("f").New()
	a.Add(semantics.BorrowedString(jsontext.AsString(buffer)))
	clear(buffer)
	assert.Equal(t, "2026-03-01", a.Result().Str())
}

func TestPercentile(t *testing.T) {
	items := []any{40, 10, 30, 20}
	checkExamples(t, []example{
		{"0 is the least", Percentile("f", 0), items, "10"},
		{"100 is the greatest", Percentile("f", 100), items, "40"},
		{"rank 1.5", Percentile("f", 50), items, "25"},
		{"rank 0.75", Percentile("f", 25), items, "17.5"},
		{"one item", Percentile("f", 99), []any{7}, "7"},
		{"equal neighbours give their value", Percentile("f", 33), []any{0.1, 0.1}, "0.1"},
		{"a gap too wide for a float64", Percentile("f", 50), []any{-math.MaxFloat64, math.MaxFloat64}, "0"},
		{"towards an infinity", Percentile("f", 50), []any{1, inf}, "Infinity"},
		{"beside an infinity", Percentile("f", 50), []any{1, 2, inf}, "2"},
		{"large integers stay exact", Percentile("f", 50), []any{int64(1<<53 + 3), 0.5, int64(1<<53 + 1)}, "9007199254740993"},
	})
}

func TestNthAgreesWithSorting(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, distinct := range []int{1, 3, 1000} {
		numbers := make([]float64, 300)
		for i := range numbers {
			numbers[i] = float64(dice.IntN(distinct))
		}
		for rank, want := range slices.Sorted(slices.Values(numbers)) {
			assert.InDelta(t, want, nth(slices.Clone(numbers), rank), 0)
		}
	}
}

func TestPercentileKeepsALargeIntegerExact(t *testing.T) {
	got, _ := fill(Percentile("f", 50), []int64{1, 1 << 60, 1 << 61}).Result().Any()
	assert.Equal(t, int64(1<<60), got, "even one that a float64 could hold")
}

func TestAnAccumulatorKeepsNoViewOfANumeral(t *testing.T) {
	for _, spec := range []Spec{Max("f"), Percentile("f", 100)} {
		a, text := spec.New(), []byte("9.007199254740992e+15")
		a.Add(semantics.Raw(jsontext.AsString(text)))
		clear(text)
		assert.Equal(t, "9.007199254740992e+15", written(a.Result()), spec.Func)
	}
}

func TestShortNamesOfPercentiles(t *testing.T) {
	for name, want := range map[Func]float64{"median": 50, "p0": 0, "p5": 5, "p05": 5, "p99": 99, "p100": 100, "p995": 99.5, "p9999": 99.99} {
		d := name.Descriptor()
		assert.Equal(t, name, d.Func)
		assert.False(t, d.TakesPercent)
		assert.Equal(t, &percentile{percent: want}, d.New(1))
	}
	for _, name := range []Func{"p", "p101", "p500", "p9x", "p9.5", "99"} {
		assert.Nil(t, name.Descriptor(), name)
	}
	checkExamples(t, []example{{"the median", Median("f"), []any{4, 1, 2, 9}, "3"}})
}

func TestAPercentileKeepsItsItemsWhenOneThatItMergedGoesOn(t *testing.T) {
	items := make([]int, 101)
	for i := range items {
		items[i] = 100 - i
	}
	spec := Median("x")
	whole, part := spec.New(), fill(spec, items)
	whole.Merge(part)
	for range 20 {
		part.Add(semantics.Int(-1))
	}
	assert.Equal(t, "40", written(part.Result()))
	assert.Equal(t, "50", written(whole.Result()))
}
