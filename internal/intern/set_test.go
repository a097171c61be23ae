package intern

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestASetAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, values := range []int{1, 60, 70, 5000, 30_000, 1 << 30} {
		for _, batchLength := range []int{10, 700, 60_000} {
			var whole Set
			want := map[string]bool{}
			for range 60_000 / batchLength {
				var batch Set
				own := map[string]bool{}
				for range batchLength {
					text := strconv.Itoa(random.IntN(values))
					batch.Add(text)
					own[text], want[text] = true, true
				}
				whole.Merge(&batch)
				if whole.IsWorthSettling() {
					whole.Settle(3)
				}
				batch.Add("only in the batch")
				require.Equal(t, len(own)+1, batch.Len())
			}
			assert.Less(t, whole.Size(), 200*len(want)+32<<10, "repeats are not kept for long")
			assert.Equal(t, len(want), whole.Len(), "%d values in batches of %d", values, batchLength)
			assert.Equal(t, slices.Sorted(maps.Keys(want)), slices.Compact(slices.Sorted(whole.All)))
		}
	}
}

func TestAFewRepeatingStringsTakeMemoryInProportion(t *testing.T) {
	for _, values := range []int{70, 200, 1000} {
		var set Set
		var table Table
		peak := 0
		for i := range 20 * values {
			text := strconv.Itoa(i % values)
			set.Add(text)
			table.Number(text)
			peak = max(peak, set.Size())
		}
		assert.Less(t, peak, 5*table.Size(), "%d values", values)
	}
}
