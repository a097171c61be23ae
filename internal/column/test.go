package column

import (
	"math/bits"
	"sort"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/semantics"
)

// A Test is an operator that does not look inside arrays and objects, as one run applies it.
type Test struct {
	Predicate semantics.Predicate
	Now       *time.Time
	Stop      *atomic.Bool // once it is set, every value is in doubt
	// With the test's edges and the column's ascending ranks, few values need judging. Both may be nil.
	Edges []semantics.Value
	Ranks *Ranks
}

func (t *Test) judge(v semantics.Value) semantics.Truth {
	if t.Stop.Load() {
		return semantics.Bad
	}
	return t.Predicate(v, t.Now)
}

// Filter returns the "or" of a test over each row's candidates.
func (c *Column) Filter(t Test) Filter {
	s := c.valueByValue(t)
	if t.Ranks != nil {
		s = c.stretchByStretch(t, s)
	}
	if c.IsScalar() {
		return s
	}
	return Or(s, c.candidates.any(s, Words(c.rows)))
}

// repeats reports whether enough rows share their values for it to pay to remember anything of each.
func (c *Column) repeats() bool { return 2*len(c.Values) <= len(c.Codes) }

// The bits of an outcome, which is 0 until it is known.
const isMet, isDoubted, isKnown = 1, 2, 4

var outcomes = [...]uint32{semantics.False: isKnown, semantics.Bad: isKnown | isDoubted, semantics.True: isKnown | isMet}

// valueByValue judges a value when a wanted row first has it.
func (c *Column) valueByValue(t Test) Filter {
	var known []atomic.Uint32
	if c.repeats() && t.Ranks == nil {
		known = make([]atomic.Uint32, len(c.Values))
	}
	return func(word int, wanted uint64) (met, doubted uint64) {
		codes := c.Codes[word*WordSize:]
		for ; wanted != 0; wanted &= wanted - 1 {
			var outcome uint32
			code, row := codes[bits.TrailingZeros64(wanted)], wanted&-wanted
			if int(code) < len(known) {
				outcome = known[code].Load()
			}
			if outcome == 0 && code != several {
				if outcome = outcomes[t.judge(c.Values[code])]; known != nil {
					known[code].Store(outcome)
				}
			}
			met, doubted = met|row&-uint64(outcome&isMet), doubted|row&-uint64(outcome>>1&1)
		}
		return met, doubted
	}
}

// stretchByStretch judges one value between each two edges, and leaves the values outside those stretches to rest.
func (c *Column) stretchByStretch(t Test, rest Filter) Filter {
	ranked := t.Ranks.codes
	firstPast := func(edge semantics.Value, order int) int {
		return sort.Search(len(ranked), func(rank int) bool { return semantics.Order{}.Compare(c.Values[ranked[rank]], edge) > order })
	}
	ruledIn, ruledOut := make(Bitmap, Words(len(ranked))), make(Bitmap, Words(len(ranked)))
	for i := 1; i < len(t.Edges); i++ {
		if from, to := firstPast(t.Edges[i-1], 0), firstPast(t.Edges[i], -1); from < to {
			switch t.judge(c.Values[ranked[from]]) {
			case semantics.True:
				ruledIn.fill(from, to)
			case semantics.False:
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
		met, doubted := rest(word, wanted&^(in|out))
		return in | met, doubted
	}
}
