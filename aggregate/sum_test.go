package aggregate

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/semantics"
)

var anyFloat = gen.OneGenOf(
	gen.Float64(), gen.Float64Range(-1000, 1000), gen.Float64Range(-1e18, 1e18),
	gen.Int64Range(-1e6, 1e6).Map(func(cents int64) float64 { return float64(cents) / 100 }),
	gopter.CombineGens(gen.Int64Range(1-1e15, 1e15-1), gen.IntRange(-24, 4)).Map(func(parts []any) float64 {
		f, _ := strconv.ParseFloat(fmt.Sprint(parts[0], "e", parts[1]), 64)
		return f
	}),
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
		{"a float is its decimal", Sum("f"), []any{10.10, 20.20}, "30.3"},
		{"at any scale", Sum("f"), []any{1.1e-30, 2.2e-30}, "3.3e-30"},
		{"and any size", Sum("f"), []any{1.1e30, 2.2e30}, "3.3e+30"},
		{"which cancels exactly", Sum("f"), []any{0.1, 0.2, -0.3}, "0"},
		{"but only if 15 digits spell it", Sum("f"), []any{0.30000000000000004, -0.3}, "4.4408920985006264e-17"},
		{"avg rounds once too", Avg("f"), []any{0.1, 0.2, 0.3}, "0.2"},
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

func TestASumCarriesBeforeItsDigitsOverflow(t *testing.T) {
	assert.Equal(t, "99999999999999904", written(fill(Sum("f"), slices.Repeat([]float64{9999999999999.99}, 10_000)).Result()))
	assert.Equal(t, "-9999999999999990000", written(fill(Sum("f"), slices.Repeat([]float64{-999999999999999}, 10_000)).Result()))
	merged, part := Sum("f").New(), fill(Sum("f"), slices.Repeat([]float64{999999999999999}, 4000))
	for range 3 {
		merged.Merge(part)
	}
	assert.Equal(t, "11999999999999988000", written(merged.Result()))
}

func TestAnAggregateOfDurationsIsADuration(t *testing.T) {
	for spec, seconds := range map[Spec]string{Sum("f"): "3", Avg("f"): "1.5", Max("f"): "2", Percentile("f", 50): "1.5", Last("f"): "2", MinBy("f", "k"): "1", StdDev("f"): "0.7071067811865476"} {
		a := spec.New()
		a.Merge(travelled(t, spec, fill(spec, []time.Duration{time.Second, 2 * time.Second})))
		assert.True(t, spec.Func.Descriptor().KeepsUnit, spec.Func)
		assert.Equal(t, seconds, written(semantics.ReadDuration(a.Result())), spec.Func)
	}
}

// worth is what a float counts as.
func worth(f float64) *big.Rat {
	text := strconv.FormatFloat(f, 'e', -1, 64)
	if mantissa, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), "e"); len(mantissa) > len(".")+15 {
		return new(big.Rat).SetFloat64(f)
	}
	exact, _ := new(big.Rat).SetString(text)
	return exact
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
			exact.Add(exact, worth(f))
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

// A few items seldom spill, so these sums take the quick way to their results.
func TestEachShortSumAndAvgAgreesWithMathBig(t *testing.T) {
	forAll(t, func(floats []float64, size int) bool {
		for part := range slices.Chunk(floats, size) {
			exact := new(big.Rat)
			for _, f := range part {
				exact.Add(exact, worth(f))
			}
			total, _ := exact.Float64()
			mean, _ := exact.Quo(exact, big.NewRat(int64(len(part)), 1)).Float64()
			gotTotal, _ := fill(Sum("f"), part).Result().Float()
			gotMean, _ := fill(Avg("f"), part).Result().Float()
			if gotTotal != total || gotMean != mean {
				return false
			}
		}
		return true
	}, gen.SliceOf(anyFloat), gen.IntRange(1, 4))
}

func TestSumOfPricesIsThatOfTheirCents(t *testing.T) {
	forAll(t, func(cents []int64) bool {
		total, a := int64(0), Sum("f").New()
		for _, n := range cents {
			total += n
			a.Add(semantics.Float(float64(n) / 100))
		}
		return semantics.Equal(a.Result(), semantics.Float(float64(total)/100))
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
