package column

import (
	"math/bits"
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
	var known []atomic.Uint32
	if c.repeats() && t.Ranks == nil {
		known = make([]atomic.Uint32, max(len(c.Values), 1))
		known[multiValued].Store(isDecided)
	}
	var ruled ranges
	ofRows := c.byValue(t, &c.codes, known)
	if t.Ranks != nil {
		ruled = t.ranges()
		ofRows = ruled.filter(&t.Ranks.of, ofRows)
	}
	if c.IsScalar() {
		return ofRows
	}
	ofCandidates := c.byValue(t, &c.candidates, known)
	if t.Ranks != nil {
		ofCandidates = ruled.filter(&t.Ranks.ofCandidates, ofCandidates)
	}
	return Or(ofRows, c.owners.any(ofCandidates)).withRecheck(c.stale.rows)
}

// repeats reports whether values repeat enough for it to pay to cache the outcome of each.
func (c *Column) repeats() bool { return 2*len(c.Values) <= c.Cells() }

// An outcome is 0 until it is known. Its two bits lie apart, so that those of 16 rows can be gathered in one sum.
// One that is met and not decided needs a recheck.
const isMet, isDecided = 1, 1 << 16

var outcomes = [...]uint32{predicate.False: isDecided, predicate.Bad: isMet, predicate.True: isDecided | isMet}

// manyWanted is how many rows of a word make it faster to look them all up.
const manyWanted = 24

// byValue tests each value when a wanted cell has it, and caches the outcome in known, unless that is nil.
func (c *Column) byValue(t Test, cells *Paged[uint32], known []atomic.Uint32) Filter {
	return func(word int, wanted uint64) (met, recheck uint64) {
		codes := cells.word(word)
		var decided uint64
		if known != nil && bits.OnesCount64(wanted) >= manyWanted {
			met, decided = lookUpAll(codes, known)
			met, decided = met&decided&wanted, decided&wanted
		}
		for left := wanted &^ decided; left != 0; left &= left - 1 {
			outcome := uint32(0)
			code, row := codes[bits.TrailingZeros64(left)%WordSize], left&-left
			if int(code) < len(known) {
				outcome = known[code].Load()
			} else if code == multiValued {
				outcome = isDecided
			}
			if outcome == 0 {
				outcome = outcomes[t.apply(c.Values[code])]
				if known != nil {
					known[code].Store(outcome)
				}
			}
			met |= row & -uint64(outcome&isMet)
			decided |= row & -uint64(outcome/isDecided)
		}
		return met & decided, wanted &^ decided
	}
}

// lookUpAll gathers the outcomes of a whole word with no branch.
func lookUpAll(codes *Codes, known []atomic.Uint32) (met, decided uint64) {
	for first := 0; first < WordSize; first += 16 {
		var sum uint32
		for i := first + 12; i >= first; i -= 4 {
			four := (*[4]uint32)(codes[i:])
			sum = sum<<4 + known[four[3]].Load()<<3 + known[four[2]].Load()<<2 + known[four[1]].Load()<<1 + known[four[0]].Load()
		}
		met |= uint64(sum%isDecided) << first
		decided |= uint64(sum/isDecided) << first
	}
	return met, decided
}

// ranges are the ranks whose values are known to pass a test, and to fail it.
type ranges struct{ ruledIn, ruledOut Bitmap }

// ranges tests one value between each pair of edges, which decides the whole range.
func (t *Test) ranges() ranges {
	r := t.Ranks
	ruled := ranges{make(Bitmap, Words(len(r.codes)+1)), make(Bitmap, Words(len(r.codes)+1))}
	for i := 1; i < len(t.Edges); i++ {
		first, last := r.countBelow(t.Edges[i-1], 1)+1, r.countBelow(t.Edges[i], 0)
		if r.hasUnranked() {
			last-- // a value that shares the last rank may be past the edge
		}
		if first > last {
			continue
		}
		switch t.apply(r.Column.Values[r.codes[first-1]]) {
		case predicate.True:
			ruled.ruledIn.fill(first, last+1)
		case predicate.False:
			ruled.ruledOut.fill(first, last+1)
		}
	}
	return ruled
}

// filter decides cells by their ranks, and leaves the others to rest.
func (r ranges) filter(of *Paged[uint32], rest Filter) Filter {
	ruledIn, ruledOut := r.ruledIn, r.ruledOut
	return func(word int, wanted uint64) (uint64, uint64) {
		var in, out uint64
		ranks := of.word(word)
		for left := wanted; left != 0; left &= left - 1 {
			rank, row := ranks[bits.TrailingZeros64(left)%WordSize], left&-left
			in, out = in|row&-ruledIn.bit(rank), out|row&-ruledOut.bit(rank)
		}
		if in|out == wanted {
			return in, 0
		}
		met, recheck := rest(word, wanted&^(in|out))
		return in | met, recheck
	}
}
