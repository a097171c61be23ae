package predicate

import (
	"math"
	"math/big"
	"testing"

	"github.com/winnow/winnow/semantics"
)

// edgeNumbers lie where int64, uint64 and float64 part ways, as integers and as floats.
func edgeNumbers() (numbers []semantics.Value, exact []*big.Float) {
	add := func(v semantics.Value, f *big.Float) { numbers, exact = append(numbers, v), append(exact, f) }
	for _, f := range []float64{minusZero, 0.5, -0.5, 5e-324, math.MaxFloat64, inf, -inf} {
		add(semantics.Float(f), big.NewFloat(f))
	}
	for _, power := range []uint{0, 53, 62, 63, 64, 200} {
		for _, delta := range []int64{-513, -2, -1, 0, 1, 3, 1025} {
			n := new(big.Int).Lsh(big.NewInt(1), power)
			for _, n := range []*big.Int{n.Add(n, big.NewInt(delta)), new(big.Int).Neg(n)} {
				f, _ := n.Float64()
				add(semantics.Raw(n.String()), new(big.Float).SetInt(n))
				add(semantics.Float(f), big.NewFloat(f))
			}
		}
	}
	return numbers, exact
}

func TestOperatorsCompareNumbersExactly(t *testing.T) {
	numbers, exact := edgeNumbers()
	for j, b := range numbers {
		tests := map[Op]Test{}
		for _, op := range []Op{Eq, Lt, Le, Gt, Ge} {
			tests[op], _ = NewTest(op, operands(b), false)
		}
		for i, a := range numbers {
			want := exact[i].Cmp(exact[j])
			for op, holds := range map[Op]bool{Eq: want == 0, Lt: want < 0, Le: want <= 0, Gt: want > 0, Ge: want >= 0} {
				if tests[op].Predicate(a, nil) != truth(holds) {
					t.Fatalf("%s and %s should compare as %d", show(a), show(b), want)
				}
			}
		}
	}
}
