package aggregate

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func TestAddEachIsAddForEachCode(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	values := []any{nil, 0.1, 2.25, -7.0, 3, 99999999999.999, 1e-18, 1.0 / 3, 1e300, math.Inf(1), int64(math.MaxInt64), time.Second}
	for range 300 {
		dictionary := make([]semantics.Value, 1+dice.IntN(4))
		for i := range dictionary {
			dictionary[i] = semantics.Of(values[dice.IntN(len(values))])
		}
		codes := make([]uint32, dice.IntN(200))
		for i := range codes {
			codes[i] = dice.Uint32N(uint32(len(dictionary)))
		}
		for _, pair := range [][2]Accumulator{{new(count), new(count)}, {new(sum), new(sum)}, {new(average), new(average)}, {new(distinct), new(distinct)}} {
			for _, code := range codes {
				if !dictionary[code].IsNull() {
					pair[0].Add(dictionary[code])
				}
			}
			AddEach(pair[1], dictionary, codes)
			require.Equal(t, pair[0].pack(nil), pair[1].pack(nil))
		}
	}
}
