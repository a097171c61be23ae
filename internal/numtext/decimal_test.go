package numtext

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADecimalOfAnySizeIsKnownFromItsNeighbours(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for power := -323; power <= 293; power++ {
		all := []int64{1, 1e14, 1e14 + 1, 1e15 - 1}
		for range 20 {
			all = append(all, 1+random.Int64N(1e15-1))
		}
		for _, digits := range all {
			spelled, err := strconv.ParseFloat(fmt.Sprint(digits, "e", power), 64)
			require.NoError(t, err)
			for _, f := range []float64{spelled, -spelled, math.Nextafter(spelled, 0), math.Nextafter(spelled, math.Inf(1))} {
				_, want := decimalFromText(f)
				_, got := DecimalOf(f)
				require.Equal(t, want, got, f)
			}
		}
	}
}
