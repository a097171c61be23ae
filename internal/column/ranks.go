package column

import (
	"bytes"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/semantics"
)

// Ranks is a column in one order: values that tie have the same rank, from 0.
type Ranks struct {
	of    []uint32 // each of the column's Codes
	codes []uint32 // one for each rank
}

// Size returns how many bytes the ranks take.
func (r *Ranks) Size() int { return 4 * (len(r.of) + len(r.codes)) }

// Rank sorts the dictionary. Once stop is set, the result means nothing.
func (c *Column) Rank(order semantics.Order, stop *atomic.Bool) *Ranks {
	keys := radix.Keys{Ends: make([]int, len(c.Values))}
	for code, v := range c.Values {
		keys.Bytes = order.AppendKey(mem.Grow(keys.Bytes, 64+len(v.Str())), v)
		keys.Ends[code] = len(keys.Bytes)
	}
	sorted := (&radix.Sorter{Stop: stop}).Sort(keys)
	ofCode, codes := make([]uint32, len(sorted)), make([]uint32, 0, len(sorted))
	for i, item := range sorted {
		if i == 0 || item.Word != sorted[i-1].Word || !bytes.Equal(keys.At(item.Index), keys.At(sorted[i-1].Index)) {
			codes = append(codes, uint32(item.Index))
		}
		ofCode[item.Index] = uint32(len(codes) - 1)
	}
	r := &Ranks{make([]uint32, len(c.Codes)), slices.Clone(codes)}
	for i, code := range c.Codes {
		r.of[i] = ofCode[code]
	}
	return r
}

// Sort returns rows in the order of some ranks, the first one primary, and ties
// as they were. It may leave out rows that are not among the first n.
func Sort(rows Bitmap, by []*Ranks, n int) []radix.Item {
	count, last := by[0].reach(rows, n)
	items, spare := make([]radix.Item, 0, count), make([]radix.Item, count)
	for row := range rows.Rows {
		if by[0].of[row] <= last {
			items = append(items, radix.Item{Index: row})
		}
	}
	for _, ranks := range slices.Backward(by) {
		for i := range items {
			items[i].Word = uint64(ranks.of[items[i].Index])
		}
		radix.ByWord(items, spare)
	}
	return items
}

// reach returns a rank that the first n rows do not pass, and how many rows do not.
func (r *Ranks) reach(rows Bitmap, n int) (count int, last uint32) {
	if count = rows.Len(); count <= n {
		return count, uint32(len(r.codes))
	}
	const binBits = 10
	var bins [1 << binBits]int32
	shift := max(bits.Len(uint(len(r.codes)))-binBits, 0)
	for row := range rows.Rows {
		bins[r.of[row]>>(shift&31)%(1<<binBits)]++
	}
	bin := 0
	for count = 0; count < n; bin++ {
		count += int(bins[bin])
	}
	return count, uint32(bin)<<shift - 1
}
