package aggregate

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/semantics"
)

// sortedResult aggregates some parts as a step that has spilled them does.
func sortedResult(s Spec, parts ...[]any) semantics.Value {
	type record struct {
		key  []byte
		item semantics.Value
	}
	var records []record
	for _, part := range parts {
		for key, item := range fill(s, part).(Sortable).Items {
			records = append(records, record{bytes.Clone(key), item})
		}
	}
	slices.SortStableFunc(records, func(a, b record) int { return bytes.Compare(a.key, b.key) })
	return s.New().(Sortable).Sorted(len(records), func() ([]byte, semantics.Value) {
		next := records[0]
		records = records[1:]
		return next.key, next.item
	})
}

func TestSortedItemsGiveTheSameResult(t *testing.T) {
	for _, items := range [][]any{
		{}, {7}, {40, 10, 30, 20, 10.0, 0.5}, {1, math.NaN(), 2}, {inf, 1, -inf, math.Copysign(0, -1), 0},
		{int64(1<<53 + 3), 0.5, int64(1<<53 + 1), uint64(math.MaxUint64)}, {time.Second, 3 * time.Second, 5},
		{float64(1 << 60), int64(1 << 60), float64(1 << 60)},
	} {
		for _, s := range []Spec{CountDistinct("f"), Percentile("f", 0), Percentile("f", 33), Median("f"), Percentile("f", 100)} {
			want := fill(s, items).Result()
			for cut := range len(items) + 1 {
				got := sortedResult(s, items[:cut], items[cut:])
				assert.Equal(t, written(want), written(got), "%v of %v", s, items)
				assert.Equal(t, want.Unit(), got.Unit(), "%v of %v", s, items)
			}
		}
	}
}

func TestItemsStopWhenAsked(t *testing.T) {
	for _, s := range []Spec{CountDistinct("f"), Median("f")} {
		for _, items := range [][]int64{{1, 2, 3}, {1 << 60, 2}} {
			calls := 0
			fill(s, items).(Sortable).Items(func([]byte, semantics.Value) bool { calls++; return false })
			assert.Equal(t, 1, calls)
		}
	}
}

func TestSettlingKeepsTheCount(t *testing.T) {
	const distinctItems = 20_000
	a := CountDistinct("f").New()
	for _, all := range []bool{false, true} {
		for i := range distinctItems {
			a.Add(semantics.Int(int64(i)))
		}
		a.(Deferrer).Settle(2, all)
	}
	settled := a.Size()
	assert.Equal(t, semantics.Count(distinctItems), a.Result())
	assert.Equal(t, settled, a.Size(), "no work was left")
}
