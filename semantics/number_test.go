package semantics

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"testing"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
)

// edgeNumbers lie where int64, uint64 and float64 part ways, as integers and as floats.
func edgeNumbers() (numbers []Value, exact []*big.Float) {
	add := func(v Value, f *big.Float) { numbers, exact = append(numbers, v), append(exact, f) }
	for _, f := range []float64{minusZero, 0.5, -0.5, 5e-324, math.MaxFloat64, inf, -inf} {
		add(Float(f), big.NewFloat(f))
	}
	for _, power := range []uint{0, 53, 62, 63, 64, 200} {
		for _, delta := range []int64{-513, -2, -1, 0, 1, 3, 1025} {
			n := new(big.Int).Lsh(big.NewInt(1), power)
			for _, n := range []*big.Int{n.Add(n, big.NewInt(delta)), new(big.Int).Neg(n)} {
				f, _ := n.Float64()
				add(Raw(n.String()), new(big.Float).SetInt(n))
				add(Float(f), big.NewFloat(f))
			}
		}
	}
	return numbers, exact
}

func TestNumbersCompareExactly(t *testing.T) {
	numbers, exact := edgeNumbers()
	for j, b := range numbers {
		for i, a := range numbers {
			want := exact[i].Cmp(exact[j])
			if !ordersAs(a, b, want) || Equal(a, b) != (want == 0) {
				t.Fatalf("%s and %s should compare as %d", show(a), show(b), want)
			}
		}
	}
}

func TestIntegersOrderAgainstNearbyFloats(t *testing.T) {
	forAll(t, func(n, delta int64) bool {
		m := n ^ delta
		return ordersAs(Int(n), Int(m), cmp.Compare(n, m)) &&
			ordersAs(Int(n), Float(float64(m)), new(big.Float).SetInt64(n).Cmp(big.NewFloat(float64(m))))
	}, gen.Int64(), gen.Int64Range(0, 2047))
}

func TestNumeralsAreTheNearestFloat(t *testing.T) {
	forAll(t, func(digits int64, cut, point int) bool {
		text := strconv.FormatInt(digits, 10)
		text = text[:min(cut, len(text))]
		point = min(point, len(text))
		text = text[:point] + "." + text[point:] + "1"
		want, err := strconv.ParseFloat(text, 64)
		got, _ := ReadNumber(String(text)).Float()
		return err == nil && got == want
	}, gen.Int64(), gen.IntRange(2, 20), gen.IntRange(1, 18))
}

func TestIsInteger(t *testing.T) {
	for text, want := range map[string]bool{
		"1": true, "1.0": true, "1.5": false, "9007199254740992.0": true, "9007199254740994.0": false,
		"-9007199254740992.0": true, "18446744073709551616": true, "1e300": false, `"1"`: false,
	} {
		assert.Equal(t, want, Raw(text).IsInteger(), text)
	}
}

func TestABigIntThatFitsIsAnOrdinaryInteger(t *testing.T) {
	n, fits := BigInt(big.NewInt(-7)).Int64()
	assert.True(t, fits && n == -7)
}
