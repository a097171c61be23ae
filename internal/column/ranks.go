package column

import (
	"bytes"
	"math/bits"
	"slices"
	"sort"
	"sync/atomic"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/semantics"
)

// A Ranking gives each value of a column its dense rank, from 1, in one sort order. A value that the
// column has gained since is unranked: it shares the rank of the last one that is not after it, or has 0.
type Ranking struct {
	of, ofCandidates Paged[uint32] // the rank of each row, and of each candidate
	codes            []uint32      // for each rank from 1, the code of one value that has it
	ranked           int           // how many values the column had
	order            semantics.Order

	version *Version
	coding  *Identity
}

// Ranks is a column and its Ranking.
type Ranks struct {
	*Ranking
	Column *Column
}

// Size returns how many bytes the ranking takes.
func (r *Ranking) Size() int {
	return r.of.size() + r.ofCandidates.size() + 4*len(r.codes) + r.version.size()
}

// Rank sorts the dictionary. If stop is set meanwhile, the result must be discarded.
func (c *Column) Rank(order semantics.Order, stop *atomic.Bool) *Ranking {
	ofCode, codes := denseRanks(c.Values, order, stop)
	ranksOf := func(cells Paged[uint32]) Paged[uint32] {
		ranks := newPaged[uint32](cells.room())
		for i, page := range cells.pages {
			to := ranks.pages[i]
			for j, code := range page {
				to[j] = ofCode[code]
			}
		}
		return ranks
	}
	return &Ranking{ranksOf(c.codes), ranksOf(c.candidates), slices.Clone(codes), len(c.Values), order, c.version, c.coding}
}

// denseRanks returns the rank of each value, from 1, and for each rank the place of one value that has it.
func denseRanks(values []semantics.Value, order semantics.Order, stop *atomic.Bool) (ranks, places []uint32) {
	keys := radix.Keys{Ends: make([]int, len(values))}
	for place, v := range values {
		keys.Bytes = order.AppendKey(mem.Grow(keys.Bytes, 64+len(v.Str())), v)
		keys.Ends[place] = len(keys.Bytes)
	}
	sorted := (&radix.Sorter{Stop: stop}).Sort(keys)
	ranks, places = make([]uint32, len(sorted)), make([]uint32, 0, len(sorted))
	for i, item := range sorted {
		if i == 0 || item.Word != sorted[i-1].Word || !bytes.Equal(keys.At(item.Index), keys.At(sorted[i-1].Index)) {
			places = append(places, uint32(item.Index))
		}
		ranks[item.Index] = uint32(len(places))
	}
	return ranks, places
}

// IsOf reports whether r ranks the rows of a column, which is of the same field as the one that it was made from.
func (r *Ranking) IsOf(c *Column) bool { return r.version == c.version && r.knowsCodesOf(c) }

func (r *Ranking) knowsCodesOf(c *Column) bool {
	return r.coding == c.coding && r.ranked <= len(c.Values)
}

// Update is Rank for another version of the column. While few values are unranked, it places only the changed rows.
func (r *Ranking) Update(c *Column, stop *atomic.Bool) *Ranking {
	changed, ok := c.version.changedFrom(r.version)
	if !ok || !r.knowsCodesOf(c) || len(c.Values)-r.ranked > c.version.slack() {
		return c.Rank(r.order, stop)
	}
	of := r.of.edit()
	for _, row := range changed {
		if rank := uint32(Ranks{r, c}.countBelow(c.Value(row), 1)); row >= of.room() || rank != of.At(row) {
			of.Set(row, rank)
		}
	}
	next := *r
	next.of, next.version = of.Freeze(), c.version
	return &next
}

// countBelow returns how many ranks have values whose comparison with v gives less than order.
func (r Ranks) countBelow(v semantics.Value, order int) int {
	return sort.Search(len(r.codes), func(i int) bool { return r.order.Compare(r.Column.Values[r.codes[i]], v) >= order })
}

func (r Ranks) hasUnranked() bool { return len(r.Column.Values) > r.ranked }

// Sort sorts rows stably by their ranks, with by[0] as the first key.
// It may leave out rows that cannot be among the first n.
func Sort(rows Bitmap, by []*Ranks, n int) []radix.Item {
	count, last := by[0].cutoff(rows, n)
	items, spare := by[0].upTo(last, rows, count), make([]radix.Item, count)
	for _, ranks := range slices.Backward(by) {
		ranks.fill(items)
		if ranks.hasUnranked() {
			ranks.breakTies(items)
		}
		radix.ByWord(items, spare)
	}
	return items
}

// upTo lists the rows whose ranks are at most last, of which there are so many.
func (r *Ranking) upTo(last uint32, rows Bitmap, count int) []radix.Item {
	items, n := make([]radix.Item, count), 0
	for word, left := range rows {
		for ranks := r.of.word(word); left != 0; left &= left - 1 {
			if i := bits.TrailingZeros64(left) % WordSize; ranks[i] <= last {
				items[n].Index = word*WordSize + i
				n++
			}
		}
	}
	return items
}

// fill sets the words of some rows to their ranks.
func (r *Ranking) fill(items []radix.Item) {
	of := r.of
	for i := range items {
		items[i].Word = uint64(of.At(items[i].Index))
	}
}

// breakTies extends the ranks in the words of some rows, so that unranked values come in their order too.
func (r Ranks) breakTies(items []radix.Item) {
	c := r.Column
	places := make([]uint32, len(c.Values)-r.ranked) // in values from 1, or 0 until it has been met
	values := []semantics.Value{}
	const ties = ^uint32(0) // the place of one that ties with the value whose rank it shares
	for _, item := range items {
		code := int(c.codes.At(item.Index))
		if code < r.ranked || places[code-r.ranked] != 0 {
			continue
		}
		places[code-r.ranked] = ties
		if item.Word == 0 || r.order.Compare(c.Values[r.codes[item.Word-1]], c.Values[code]) != 0 {
			values = append(values, c.Values[code])
			places[code-r.ranked] = uint32(len(values))
		}
	}
	ranks, distinct := denseRanks(values, r.order, new(atomic.Bool))
	shift := bits.Len(uint(len(distinct)))
	for i := range items {
		items[i].Word <<= shift
		if code := int(c.codes.At(items[i].Index)); code >= r.ranked && places[code-r.ranked] != ties {
			items[i].Word |= uint64(ranks[places[code-r.ranked]-1])
		}
	}
}

// cutoff uses a histogram to find a rank that none of the first n rows exceeds, and counts the rows up to it.
func (r *Ranking) cutoff(rows Bitmap, n int) (count int, last uint32) {
	count = rows.Len()
	if count <= n {
		return count, uint32(len(r.codes))
	}
	const binBits = 10
	var bins [1 << binBits]int32
	shift := max(bits.Len(uint(len(r.codes)))-binBits, 0)
	for word, left := range rows {
		for ranks := r.of.word(word); left != 0; left &= left - 1 {
			bins[ranks[bits.TrailingZeros64(left)%WordSize]>>(shift&31)%(1<<binBits)]++
		}
	}
	bin := 0
	for count = 0; count < n; bin++ {
		count += int(bins[bin])
	}
	return count, uint32(bin)<<shift - 1
}
