package numtext

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var everyOp = []Op{Add, Subtract, Multiply, Divide, Remainder}

// drawFloat returns one other than 0: mostly a decimal of any length, and else any bits.
func drawFloat(dice *rand.Rand) float64 {
	sign := float64(1 - 2*dice.IntN(2))
	if dice.IntN(4) == 0 {
		return sign * math.Ldexp(1+dice.Float64(), dice.IntN(80)-40)
	}
	digits := 1 + dice.Int64N(int64(PowersOfTen[1+dice.IntN(15)])-1)
	f, _ := strconv.ParseFloat(fmt.Sprint(digits, "e", []int{-1, -2, -3, -6, dice.IntN(60) - 30}[dice.IntN(5)]), 64)
	return sign * f
}

func TestWhatAFloatCountsAs(t *testing.T) {
	for f, want := range map[float64]string{0: "0", 0.1: "1/10", -2.5: "-5/2", 1e23: "100000000000000000000000", 1.0 / 3: "6004799503160661/18014398509481984"} {
		assert.Equal(t, want, Exact(f).RatString())
	}
	assert.Equal(t, new(big.Int).Exp(big.NewInt(10), big.NewInt(1500), nil).String(), BigPowerOfTen(1500).String())
	assert.Equal(t, "-3/2", Remainder.Exact(big.NewRat(-11, 2), big.NewRat(2, 1)).RatString())
}

func TestIntegersAreExactOrFail(t *testing.T) {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -1 << 32, -3037000500, -7, -1, 1, 2, 1 << 31, 3037000499, 3037000500, 1<<53 + 1, math.MaxInt64}
	for _, op := range everyOp {
		for _, x := range append(edges, 0) {
			for _, y := range edges {
				want := op.Exact(big.NewRat(x, 1), big.NewRat(y, 1))
				got, ok := op.Integers(x, y)
				require.Equal(t, want.IsInt() && want.Num().IsInt64(), ok, "%d %c %d", x, op, y)
				require.True(t, !ok || got == want.Num().Int64(), "%d %c %d", x, op, y)
			}
		}
	}
	assert.Equal(t, Pair{1 << 63, -1}, PairOfInteger(math.MaxInt64))
}

func TestTheFastWaysAgreeWithTheExactOne(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	var thousandths, decimals, pairs int
	for i := range 30_000 {
		op, x, y := everyOp[i%len(everyOp)], drawFloat(dice), drawFloat(dice)
		want, _ := op.Exact(Exact(x), Exact(y)).Float64()
		a, xIsShort := Short(x)
		b, yIsShort := Short(y)
		if xIsShort && yIsShort {
			if got, ok := op.Decimals(a, b); ok {
				decimals++
				require.True(t, want == got, "%v %c %v", x, op, y)
			}
		}
		if got, ok := op.Thousandths(x, y); ok {
			thousandths++
			require.True(t, want == got, "%v %c %v", x, op, y)
		}
		p, xFits := PairOf(x)
		q, yFits := PairOf(y)
		if got, ok := op.Pairs(p, q); ok && xFits && yFits {
			pairs++
			require.True(t, want == got, "%v %c %v", x, op, y)
		}
	}
	assert.Greater(t, thousandths, 3000)
	assert.Greater(t, decimals, 5000)
	assert.Greater(t, pairs, 15_000)
}

func TestRoundingAFloatAgreesWithRoundingExactly(t *testing.T) {
	dice, sure := rand.New(rand.NewPCG(1, 2)), 0
	for range 30_000 {
		f, scale := drawFloat(dice), []int{0, 1, 2, 5, -1, dice.IntN(50) - 25}[dice.IntN(6)]
		if got, ok := RoundFloat(f, scale); ok {
			sure++
			want, _ := Shift(new(big.Rat).SetInt(Round(Shift(Exact(f), scale))), -scale).Float64()
			require.True(t, want == got, "%v to %d places", f, scale)
		}
	}
	assert.Greater(t, sure, 15_000)
	assert.Equal(t, "-3", Round(big.NewRat(-5, 2)).String())
}
