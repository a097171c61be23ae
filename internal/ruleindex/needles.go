package ruleindex

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/winnow/winnow/internal/jsontext"
)

// needles finds which of many substrings may occur in a text. Each is indexed by one
// n-gram: the run of up to eight of its bytes that the fewest other needles contain.
type needles struct {
	kind    kind // prefix, suffix or infix
	folded  bool
	all     []needle
	longest int

	masks []uint64 // one for each width of gram
	bloom []uint64 // a Bloom filter with one hash, which saves most lookups in grams
	shift uint
	grams map[uint64]*node
}

type needle struct {
	text string
	node *node
}

// gramWidth rounds widths of 5 to 7 down to 4, since each distinct width costs a pass over the text.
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

// gramCounts counts how often each n-gram occurs in the needles. Hash collisions may overcount.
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

func (c gramCounts) of(gram uint64) *int32 { return &c[gram*hashMultiplier>>32*uint64(len(c))>>32] }

func (c gramCounts) rarest(needle string) (rarest uint64) {
	least := int32(math.MaxInt32)
	for gram := range gramsOf(needle) {
		if *c.of(gram) < least {
			rarest, least = gram, *c.of(gram)
		}
	}
	*c.of(rarest)++ // so that the next needle with equally common n-grams picks another
	return rarest
}

func (n *needles) seal(x *Index) {
	counts, size := countGrams(n.all), bits.Len(uint(len(n.all)))+7 // so that under one bit in 128 is set
	n.bloom, n.shift = make([]uint64, 1<<size/64), uint(64-size)
	n.grams = map[uint64]*node{}
	for _, each := range n.all {
		gram := counts.rarest(each.text)
		if n.grams[gram] == nil {
			n.grams[gram] = x.newNode()
			n.bloom[n.hash(gram)/64] |= 1 << (n.hash(gram) % 64)
		}
		n.grams[gram].also = append(n.grams[gram].also, each.node)
		n.longest = max(n.longest, len(each.text))
		if mask := maskOf(gramWidth(each.text)); !slices.Contains(n.masks, mask) {
			n.masks = append(n.masks, mask)
		}
	}
	n.all = nil
}

// hashMultiplier is the multiplier of Fibonacci hashing, which mixes an n-gram into the high bits of the product.
const hashMultiplier = 0x9E3779B97F4A7C15

func (n *needles) hash(gram uint64) uint64 { return gram * hashMultiplier >> (n.shift & 63) }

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
			if h := n.hash(gram); n.bloom[h/64]>>(h%64)&1 != 0 {
				l.visit(n.grams[gram])
			}
		}
	}
}
