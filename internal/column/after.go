package column

import (
	"math/bits"
	"sort"

	"github.com/winnow/winnow/semantics"
)

// A Place is where a value, which a column need not have, lies among its ranks.
type Place struct {
	ranks *Ranks
	// The ranks from tied up to after tie with the value. There is one such, or none.
	tied, after uint32
}

// PlaceOf finds a value among the ranks of a column, which are in some order.
func (c *Column) PlaceOf(v semantics.Value, ranks *Ranks, order semantics.Order) Place {
	first := func(least int) uint32 {
		return uint32(sort.Search(len(ranks.codes), func(rank int) bool { return order.Compare(c.Values[ranks.codes[rank]], v) >= least }))
	}
	return Place{ranks, first(0), first(1)}
}

// split returns those of some rows of a word that come after the place, and those that tie with it.
func (p *Place) split(word int, rows uint64) (after, tied uint64) {
	var notBefore uint64
	ranks := p.ranks.of[word*WordSize:]
	for i, rank := range ranks[:bits.Len64(rows)] {
		after |= (uint64(p.after) - 1 - uint64(rank)) >> 63 << (i % WordSize)
		notBefore |= (uint64(p.tied) - 1 - uint64(rank)) >> 63 << (i % WordSize)
	}
	return rows & after, rows & notBefore &^ after
}

// KeepAfter removes the rows that do not come after a place for each key of an ordering.
func (b Bitmap) KeepAfter(places []Place) {
	for word, tied := range b {
		b[word] = 0
		for i := 0; i < len(places) && tied != 0; i++ {
			var after uint64
			after, tied = places[i].split(word, tied)
			b[word] |= after
		}
	}
}
