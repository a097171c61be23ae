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

// Ranks gives each value of a column its dense rank, from 0, in one sort order.
type Ranks struct {
	of    []uint32 // the rank of each of the column's Codes
	codes []uint32 // for each rank, the code of one value that has it
}

// Size returns how many bytes the ranks take.
func (r *Ranks) Size() int { return 4 * (len(r.of) + len(r.codes)) }

// Rank sorts the dictionary. If stop is set meanwhile, the result must be discarded.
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

// Sort sorts rows stably by their ranks, with by[0] as the first key.
// It may leave out rows that cannot be among the first n.
func Sort(rows Bitmap, by []*Ranks, n int) []radix.Item {
	count, last := by[0].cutoff(rows, n)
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

// cutoff uses a histogram to find a rank that none of the first n rows exceeds, and counts the rows up to it.
func (r *Ranks) cutoff(rows Bitmap, n int) (count int, last uint32) {
	count = rows.Len()
	if count <= n {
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
