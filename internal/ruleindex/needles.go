package ruleindex

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/winnow/winnow/internal/jsontext"
)

// needles finds which of many strings may lie in a text. Each is known by one
// gram: the run of up to eight of its bytes that the fewest others have.
type needles struct {
	kind    kind // prefix, suffix or infix
	folded  bool
	all     []needle
	longest int

	masks []uint64 // one for each width of gram
	sieve []uint64 // a bit for the hash of each gram
	shift uint
	grams map[uint64]*node
}

type needle struct {
	text string
	node *node
}

// gramWidth leaves out some widths, since each costs a pass over the text.
func gramWidth(needle string) int {
	if len(needle) >= 8 {
		return 8
	}
	return min(len(needle), 4)
}

func maskOf(width int) uint64 { return ^uint64(0) >> (64 - 8*width) }

// wordAt returns the eight bytes from s[i] on, with zeros past the end.
func wordAt(s string, i int) (word uint64) {
	switch {
	case i+8 <= len(s):
		return jsontext.Word(s, i)
	case len(s) >= 8:
		return jsontext.Word(s, len(s)-8) >> (8 * (i + 8 - len(s)))
	}
	for k := len(s) - 1; k >= i; k-- {
		word = word<<8 | uint64(s[k])
	}
	return word
}

func gramsOf(needle string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		width := gramWidth(needle)
		for i := range len(needle) - width + 1 {
			if !yield(wordAt(needle, i) & maskOf(width)) {
				return
			}
		}
	}
}

// gramCounts says how many needles have a gram, or one with the same hash.
type gramCounts []int32

func countGrams(all []needle) gramCounts {
	bytes := 0
	for _, each := range all {
		bytes += len(each.text)
	}
	counts := make(gramCounts, min(2*bytes, 1<<22))
	for _, each := range all {
		for gram := range gramsOf(each.text) {
			*counts.of(gram)++
		}
	}
	return counts
}

func (c gramCounts) of(gram uint64) *int32 { return &c[gram*scatter>>32*uint64(len(c))>>32] }

func (c gramCounts) rarest(needle string) (rarest uint64) {
	least := int32(math.MaxInt32)
	for gram := range gramsOf(needle) {
		if *c.of(gram) < least {
			rarest, least = gram, *c.of(gram)
		}
	}
	*c.of(rarest)++ // which spreads needles whose grams are all as common
	return rarest
}

func (n *needles) seal(x *Index) {
	counts, size := countGrams(n.all), bits.Len(uint(len(n.all)))+7 // so that under one bit in 128 is set
	n.sieve, n.shift, n.grams = make([]uint64, 1<<size/64), uint(64-size), map[uint64]*node{}
	for _, each := range n.all {
		gram := counts.rarest(each.text)
		if n.grams[gram] == nil {
			n.grams[gram] = x.newNode()
			n.sieve[n.hash(gram)/64] |= 1 << (n.hash(gram) % 64)
		}
		n.grams[gram].also, n.longest = append(n.grams[gram].also, each.node), max(n.longest, len(each.text))
		if mask := maskOf(gramWidth(each.text)); !slices.Contains(n.masks, mask) {
			n.masks = append(n.masks, mask)
		}
	}
	n.all = nil
}

// scatter spreads the bits of a gram over the high bits of their product.
const scatter = 0x9E3779B97F4A7C15

func (n *needles) hash(gram uint64) uint64 { return gram * scatter >> (n.shift & 63) }

func (n *needles) find(text string, l *Lookup) {
	switch n.kind {
	case prefix:
		text = text[:min(len(text), n.longest)]
	case suffix:
		text = text[max(len(text)-n.longest, 0):]
	}
	for _, mask := range n.masks {
		for i := range len(text) {
			gram := wordAt(text, i) & mask
			if h := n.hash(gram); n.sieve[h/64]>>(h%64)&1 != 0 {
				l.reach(n.grams[gram])
			}
		}
	}
}
