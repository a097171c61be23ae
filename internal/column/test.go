package column

import (
	"math/bits"
	"sort"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

// A Test is a predicate on scalars, with the state of the run that applies it.
type Test struct {
	Predicate predicate.Predicate
	Now       *time.Time
	Stop      *atomic.Bool // once it is set, every row is left for a recheck
	// Edges lists the values at which the predicate's answer may change. With the column's ascending
	// Ranks, one call decides all the values between two edges. Both may be nil.
	Edges []semantics.Value
	Ranks *Ranks
}

func (t *Test) apply(v semantics.Value) predicate.Truth {
	if t.Stop.Load() {
		return predicate.Bad
	}
	return t.Predicate(v, t.Now)
}

// Filter returns a filter that a row meets if any of its values passes the test.
func (c *Column) Filter(t Test) Filter {
	s := c.byValue(t)
	if t.Ranks != nil {
		s = c.byRange(t, s)
	}
	if c.IsScalar() {
		return s
	}
	return Or(s, c.candidates.any(s, Words(c.rows)))
}

// repeats reports whether values repeat enough for it to pay to cache the outcome of each.
func (c *Column) repeats() bool { return 2*len(c.Values) <= len(c.Codes) }

// The bits of an outcome, which is 0 until it is known.
const isMet, needsRecheck, isKnown = 1, 2, 4

var outcomes = [...]uint32{predicate.False: isKnown, predicate.Bad: isKnown | needsRecheck, predicate.True: isKnown | isMet}

// byValue tests each value when a wanted row has it, and caches the outcome if values repeat.
func (c *Column) byValue(t Test) Filter {
	var known []atomic.Uint32
	if c.repeats() && t.Ranks == nil {
		known = make([]atomic.Uint32, len(c.Values))
	}
	return func(word int, wanted uint64) (met, recheck uint64) {
		codes := c.Codes[word*WordSize:]
		for ; wanted != 0; wanted &= wanted - 1 {
			var outcome uint32
			code, row := codes[bits.TrailingZeros64(wanted)], wanted&-wanted
			if int(code) < len(known) {
				outcome = known[code].Load()
			}
			if outcome == 0 && code != multiValued {
				outcome = outcomes[t.apply(c.Values[code])]
				if known != nil {
					known[code].Store(outcome)
				}
			}
			met |= row & -uint64(outcome&isMet)
			recheck |= row & -uint64(outcome>>1&1)
		}
		return met, recheck
	}
}

// byRange tests one value between each pair of edges, which decides the whole range. It leaves other values to rest.
func (c *Column) byRange(t Test, rest Filter) Filter {
	ranked := t.Ranks.codes
	firstPast := func(edge semantics.Value, order int) int {
		return sort.Search(len(ranked), func(rank int) bool { return semantics.Order{}.Compare(c.Values[ranked[rank]], edge) > order })
	}
	ruledIn, ruledOut := make(Bitmap, Words(len(ranked))), make(Bitmap, Words(len(ranked)))
	for i := 1; i < len(t.Edges); i++ {
		if from, to := firstPast(t.Edges[i-1], 0), firstPast(t.Edges[i], -1); from < to {
			switch t.apply(c.Values[ranked[from]]) {
			case predicate.True:
				ruledIn.fill(from, to)
			case predicate.False:
				ruledOut.fill(from, to)
			}
		}
	}
	return func(word int, wanted uint64) (uint64, uint64) {
		var in, out uint64
		ranks := t.Ranks.of[word*WordSize:]
		for left := wanted; left != 0; left &= left - 1 {
			rank, row := ranks[bits.TrailingZeros64(left)], left&-left
			in, out = in|row&-ruledIn.bit(rank), out|row&-ruledOut.bit(rank)
		}
		met, recheck := rest(word, wanted&^(in|out))
		return in | met, recheck
	}
}
