package aggregate

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/leanovate/gopter/gen"

	"github.com/winnow/winnow/semantics"
)

var anyFloat = gen.OneGenOf(
	gen.Float64(), gen.Float64Range(-1000, 1000), gen.Float64Range(-1e18, 1e18),
	gen.OneConstOf(0.1, 1.0, -3.0, float64(1<<53), 5e-324, math.MaxFloat64, -math.MaxFloat64),
)

func TestSumAndAvg(t *testing.T) {
	const most, least = int64(math.MaxInt64), int64(math.MinInt64)
	checkExamples(t, []example{
		{"a whole float is an integer", Sum("f"), []any{float64(1 << 53), 1.0}, "9007199254740993"},
		{"past int64", Sum("f"), []any{most, most, 0, 2}, "18446744073709551616"},
		{"below int64", Sum("f"), []any{least, -1}, "-9223372036854775809"},
		{"and back", Sum("f"), []any{uint64(math.MaxUint64), least, least}, "-1"},
		{"rounded once", Sum("f"), []any{0.1, 0.2, 0.3}, "0.6"},
		{"one fraction rounds the total", Sum("f"), []any{int64(1<<53 + 1), 0.5}, "9007199254740994"},
		{"small terms survive large ones", Sum("f"), []any{1e100, 1.5, 1e-100, -1e100, -1.5}, "1e-100"},
		{"an overflow on the way", Sum("f"), []any{1e308, 1e308, -1e308}, "1e+308"},
		{"an overflow at the end", Sum("f"), []any{1e308, 1e308}, "Infinity"},
		{"an infinity", Sum("f"), []any{1e308, 1e308, -inf}, "-Infinity"},
		{"opposite infinities", Sum("f"), []any{inf, 1, -inf}, "NaN"},
		{"avg is no integer division", Avg("f"), []any{1, 2}, "1.5"},
		{"avg does not wrap around", Avg("f"), []any{most, most}, "9223372036854775808"},
	})
}

func TestSumAgreesWithMathBig(t *testing.T) {
	forAll(t, func(integers []int64, floats []float64) bool {
		exact, whole := new(big.Rat), true
		for _, n := range integers {
			exact.Add(exact, big.NewRat(n, 1))
		}
		a := fill(Sum("f"), integers)
		if written(a.Result()) != exact.RatString() {
			return false
		}
		for _, f := range floats {
			exact.Add(exact, new(big.Rat).SetFloat64(f))
			whole = whole && f == math.Trunc(f) && math.Abs(f) <= 1<<53
			a.Add(semantics.Float(f))
		}
		if whole {
			return written(a.Result()) == exact.RatString()
		}
		want, _ := exact.Float64()
		return semantics.Equal(a.Result(), semantics.Float(want))
	}, gen.SliceOf(gen.OneGenOf(gen.Int64(), gen.Int64Range(-9, 9))), gen.SliceOf(anyFloat))
}

func TestSumOfPricesAgreesWithMathBig(t *testing.T) {
	forAll(t, func(cents []int64) bool {
		exact, a := new(big.Rat), Sum("f").New()
		for _, n := range cents {
			exact.Add(exact, new(big.Rat).SetFloat64(float64(n)/100))
			a.Add(semantics.Float(float64(n) / 100))
		}
		want, _ := exact.Float64()
		return semantics.Equal(a.Result(), semantics.Float(want))
	}, gen.SliceOf(gen.Int64Range(-1e6, 1e6)))
}

func BenchmarkSum(b *testing.B) {
	for name, item := range map[string]func(i int) float64{
		"integers": func(i int) float64 { return float64(i) },
		"prices":   func(i int) float64 { return float64(i) / 100 },
		"wide":     func(i int) float64 { return math.Ldexp(1.1, i*97%600-300) },
	} {
		for _, size := range []int{100, 100_000} {
			items := make([]any, size)
			for i := range items {
				items[i] = item(i)
			}
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					fill(Sum("f"), items).Result()
				}
			})
		}
	}
}
