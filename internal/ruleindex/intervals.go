package ruleindex

import (
	"cmp"
	"slices"
)

// An interval includes its bounds. They may be reversed: two elements of an
// array can meet "> 5" and "< 3".
type interval[K cmp.Ordered] struct{ low, high K }

func (a interval[K]) and(b interval[K]) interval[K] {
	return interval[K]{max(a.low, b.low), min(a.high, b.high)}
}

func (a interval[K]) bounded(by K, isHigh bool) interval[K] {
	if isHigh {
		return interval[K]{a.low, by}
	}
	return interval[K]{by, a.high}
}

// A hull is the smallest interval that contains the keys added so far.
type hull[K cmp.Ordered] struct {
	interval[K]
	filled bool
}

func (h *hull[K]) add(key K) {
	if !h.filled {
		h.low, h.high, h.filled = key, key, true
	}
	h.low, h.high = min(h.low, key), max(h.high, key)
}

// intervals is an implicit interval tree: a slice sorted by low bound, whose middle entry is the root
// and whose halves are the subtrees. Each entry records the highest bound in its subtree.
type intervals[K cmp.Ordered] []branch[K]

type branch[K cmp.Ordered] struct {
	interval[K]
	highest K
	node    *node
}

func (t intervals[K]) seal() {
	slices.SortFunc(t, func(a, b branch[K]) int { return cmp.Compare(a.low, b.low) })
	t.setHighest()
}

func (t intervals[K]) setHighest() {
	if len(t) == 0 {
		return
	}
	middle := &t[len(t)/2]
	middle.highest = middle.high
	for _, half := range []intervals[K]{t[:len(t)/2], t[len(t)/2+1:]} {
		half.setHighest()
		if len(half) > 0 {
			middle.highest = max(middle.highest, half[len(half)/2].highest)
		}
	}
}

// find visits the node of every interval that overlaps span.
func (t intervals[K]) find(span interval[K], l *Lookup) {
	for len(t) > 0 && t[len(t)/2].highest >= span.low {
		middle := &t[len(t)/2]
		if middle.low > span.high {
			t = t[:len(t)/2]
			continue
		}
		if middle.high >= span.low {
			l.visit(middle.node)
		}
		t[:len(t)/2].find(span, l)
		t = t[len(t)/2+1:]
	}
}
