package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/semantics"
)

// A Lookup is the working memory with which one goroutine uses an Index.
type Lookup struct {
	root       *node
	candidates func(reach int) []semantics.Value
	reached    []*node
	isReached  []bool
	rules      []int32
	buffer     []byte
}

// NewLookup takes a function that gives the candidates of one of the Reaches in
// the row at hand, valid until its next call. A field with none gives a missing
// value, and a bad item of an any(...) gives itself.
func (x *Index) NewLookup(candidates func(reach int) []semantics.Value) *Lookup {
	return &Lookup{root: x.root, candidates: candidates, isReached: make([]bool, x.nodes)}
}

// Rules returns in order the conditions that may not be false of the row at hand, valid until the next call.
func (l *Lookup) Rules() []int32 {
	if l.root.tables == nil {
		return l.root.rules
	}
	for _, n := range l.reached {
		l.isReached[n.number] = false
	}
	l.reached, l.rules = append(l.reached[:0], l.root), l.rules[:0]
	for i := 0; i < len(l.reached); i++ { //nolint:intrange // it grows on the way
		n := l.reached[i]
		l.rules = append(l.rules, n.rules...)
		for _, other := range n.also {
			l.reach(other)
		}
		for _, t := range n.tables {
			t.find(l.candidates(t.reach), l)
		}
	}
	slices.Sort(l.rules)
	return slices.Compact(l.rules)
}

// reach does nothing for a nil node.
func (l *Lookup) reach(n *node) {
	if n != nil && !l.isReached[n.number] {
		l.isReached[n.number], l.reached = true, append(l.reached, n)
	}
}
