package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/semantics"
)

// A Lookup is the working memory with which one goroutine uses an Index.
type Lookup struct {
	root       *node
	candidates func(chain int) []semantics.Value
	visited    []*node
	isVisited  []bool
	rules      []int32
	buffer     []byte
}

// NewLookup takes a function that returns the values of Chains[chain] in the current row, valid until its
// next call. It must return a missing value for a field with none, and a bad item of an any(...) as it is.
func (x *Index) NewLookup(candidates func(chain int) []semantics.Value) *Lookup {
	return &Lookup{root: x.root, candidates: candidates, isVisited: make([]bool, x.nodes)}
}

// Rules returns, in order, the conditions that may not be false for the current row. It reuses the slice.
func (l *Lookup) Rules() []int32 {
	if l.root.tables == nil {
		return l.root.rules
	}
	for _, n := range l.visited {
		l.isVisited[n.number] = false
	}
	l.visited, l.rules = append(l.visited[:0], l.root), l.rules[:0]
	for i := 0; i < len(l.visited); i++ { //nolint:intrange // the queue grows during the loop
		n := l.visited[i]
		l.rules = append(l.rules, n.rules...)
		for _, other := range n.also {
			l.visit(other)
		}
		for _, t := range n.tables {
			t.find(l.candidates(t.chain), l)
		}
	}
	slices.Sort(l.rules)
	return slices.Compact(l.rules)
}

// visit queues a node, unless it is nil or already queued.
func (l *Lookup) visit(n *node) {
	if n != nil && !l.isVisited[n.number] {
		l.isVisited[n.number] = true
		l.visited = append(l.visited, n)
	}
}
