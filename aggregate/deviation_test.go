package aggregate

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/semantics"
)

func TestStdDev(t *testing.T) {
	checkExamples(t, []example{
		{"over nothing", StdDev("f"), nil, "null"},
		{"of one", StdDev("f"), []any{nan}, "null"},
		{"of the sample", StdDev("f"), []any{1, 3, 5}, "2"},
		{"floats are their decimals", StdDev("f"), []any{1000000.1, 1000000.2, 1000000.3}, "0.1"},
		{"equal items", StdDev("f"), []any{1.0 / 3, 1.0 / 3, 1.0 / 3}, "0"},
		{"large integers stay exact", StdDev("f"), []any{int64(math.MaxInt64), uint64(1 << 63), uint64(1<<63 + 1)}, "1"},
		{"an infinity", StdDev("f"), []any{1, inf}, "NaN"},
	})
	many := fill(StdDev("f"), append(slices.Repeat([]int64{2e12, -2e12}, 100), 0))
	assert.Equal(t, "2000000000000", written(many.Result()), "past the machine words")
	assert.Greater(t, many.Size(), StdDev("f").New().Size())
}

func TestStdDevAgreesWithMathBigHoweverItIsSplit(t *testing.T) {
	forAll(t, func(items []float64, size int) bool {
		merged := StdDev("f").New()
		for part := range slices.Chunk(items, size) {
			merged.Merge(fill(StdDev("f"), part))
		}
		want := semantics.Null()
		if n := int64(len(items)); n > 1 {
			mean, squares := new(big.Rat), new(big.Rat)
			for _, f := range items {
				mean.Add(mean, worth(f))
			}
			mean.Quo(mean, big.NewRat(n, 1))
			for _, f := range items {
				gap := new(big.Rat).Sub(worth(f), mean)
				squares.Add(squares, gap.Mul(gap, gap))
			}
			variance, _ := squares.Quo(squares, big.NewRat(n-1, 1)).Float64()
			want = semantics.Float(math.Sqrt(variance))
		}
		return semantics.Equal(want, fill(StdDev("f"), items).Result()) && semantics.Equal(want, travelled(t, StdDev("f"), merged).Result())
	}, gen.SliceOf(anyFloat.Map(func(f float64) float64 { return math.Mod(f, 1e100) })), gen.IntRange(1, 8))
}

func TestStdDevWhereTheVarianceIsOutOfRange(t *testing.T) {
	for _, size := range []float64{1e200, 1e-200} {
		accumulator := StdDev("f").New()
		for _, item := range []float64{-size, 0, size} {
			accumulator.Add(semantics.Float(item))
		}
		got, _ := accumulator.Result().Float()
		assert.InEpsilon(t, size, got, 1e-15)
	}
}
