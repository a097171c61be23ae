package intern

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATableNumbersStringsAsAMapWould(t *testing.T) {
	var table Table
	for _, size := range []int{20_000, 10} {
		dice, numbers := rand.New(rand.NewPCG(1, 2)), map[string]int{}
		for range 2 * size {
			s := strconv.Itoa(dice.IntN(size))[1:]
			want, known := numbers[s]
			if !known {
				want = len(numbers)
				numbers[s] = want
			}
			if number, isNew := table.Number(s); number != want || isNew == known || table.At(want) != s {
				require.Failf(t, "wrong number", "%q is %d, not %d", s, number, want)
			}
		}
		require.Equal(t, len(numbers), table.Len())
		table.Reset()
	}
}

func BenchmarkNumber(b *testing.B) {
	for _, size := range []int{100, 1_000_000} {
		keys := make([]string, size)
		for i := range keys {
			keys[i] = strconv.Itoa(i)
		}
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			for b.Loop() {
				var table Table
				for _, key := range keys {
					table.Number(key)
				}
			}
		})
	}
}
