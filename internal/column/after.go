package column

import (
	"math/bits"

	"github.com/winnow/winnow/semantics"
)

// A Place is where a value, which a column need not have, lies among its ranks.
type Place struct {
	*Ranks
	value  semantics.Value
	rank   uint32 // of the last ranked value that is not after it, or 0
	isTied bool   // with that one
}

// PlaceOf finds a value among the ranks.
func (r *Ranks) PlaceOf(v semantics.Value) Place {
	rank := r.countBelow(v, 1)
	return Place{r, v, uint32(rank), r.countBelow(v, 0) < rank}
}

// split returns those of some rows of a word that come after the place, and those that tie with it.
func (p *Place) split(word int, rows uint64) (after, tied uint64) {
	var notBefore uint64
	for i, rank := range p.of.word(word) {
		after |= (uint64(p.rank) - uint64(rank)) >> 63 << i
		notBefore |= (uint64(p.rank) - 1 - uint64(rank)) >> 63 << i
	}
	after, shared := rows&after, rows&notBefore&^after
	if p.isTied {
		tied = shared
	}
	// An unranked value may lie on either side of one that has the same rank.
	for ; shared != 0 && p.hasUnranked(); shared &= shared - 1 {
		code, row := p.Column.codes.At(word*WordSize+bits.TrailingZeros64(shared)), shared&-shared
		if int(code) < p.ranked {
			continue
		}
		tied &^= row
		switch p.order.Compare(p.Column.Values[code], p.value) {
		case 0:
			tied |= row
		case 1:
			after |= row
		}
	}
	return after, tied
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
