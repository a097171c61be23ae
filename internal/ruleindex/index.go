// Package ruleindex picks, from many conditions, the few that may hold of a row.
//
// It only rules out: a condition that it leaves out is false, never true or bad. The caller evaluates the rest.
//
// The index is a decision tree. Each condition is stored under one term that it requires, such as a field being
// equal to a value, and conditions that require the same term are divided again by their other requirements.
package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/internal/expr"
)

// An Index never changes, so it may be shared.
type Index struct {
	// Chains lists the fields that a Lookup may ask for. Terms and tables refer to them by position.
	Chains []FieldChain

	root  *node
	nodes int
}

// A node holds the rules that may match once a lookup visits it, and the tables that lead to its children.
type node struct {
	number int
	rules  []int32
	tables []*table
	also   []*node // children that are visited whenever this node is
}

const (
	fewRules  = 2 // this many rules are faster to evaluate than to look up
	maxLevels = 6
	maxCopies = 8 // an "or" copies a rule into each alternative; past this many, the copies are not divided further
)

// An entry is a rule being inserted, with the requirements that no level above has used.
type entry struct {
	rule         int32
	requirements []requirement
	copies       int
}

// New indexes conditions, which are numbered from 0.
func New(rules []*expr.Cond) *Index {
	r, entries := extractor{numbers: map[chainStep]int{}}, make([]entry, len(rules))
	for i, rule := range rules {
		entries[i] = entry{int32(i), r.requirementsOf(rule, -1), 1}
	}
	x := &Index{Chains: r.chains}
	x.root = x.build(entries, maxLevels)
	return x
}

func (x *Index) newNode() *node {
	x.nodes++
	return &node{number: x.nodes - 1}
}

func (x *Index) build(entries []entry, levels int) *node {
	n := x.newNode()
	f := partition{entries: len(entries)}
	isLeaf := len(entries) <= fewRules || levels == 0
	for _, e := range entries {
		if isLeaf || len(e.requirements) == 0 {
			n.rules = append(n.rules, e.rule)
		} else {
			f.count(e.requirements)
		}
	}
	if len(n.rules) == len(entries) {
		return n
	}
	for _, e := range entries {
		if len(e.requirements) > 0 {
			f.place(entry{rule: e.rule, copies: e.copies}, e.requirements)
		}
	}
	tables := map[int]*table{}
	for _, b := range f.buckets {
		if len(b.entries) == 0 {
			continue
		}
		if tables[b.chain] == nil {
			tables[b.chain] = &table{chain: b.chain}
			n.tables = append(n.tables, tables[b.chain])
		}
		tables[b.chain].add(b.term, x.build(b.entries, levels-1))
	}
	for _, t := range n.tables {
		t.seal(x)
	}
	return n
}

// A partition divides the entries of one node into buckets, one for each term.
type partition struct {
	entries int
	buckets []*bucket // in the order first seen, so that the tree is the same each time
	byTerm  map[termKey]*bucket
}

type bucket struct {
	*term
	uses    int // how many entries require the term
	entries []entry
}

func (f *partition) count(requirements []requirement) {
	if f.byTerm == nil {
		f.byTerm = make(map[termKey]*bucket, f.entries)
	}
	for _, n := range requirements {
		for _, alternative := range n.alternatives {
			f.count(alternative)
		}
		if n.term == nil {
			continue
		}
		b := f.byTerm[n.term.termKey]
		if b == nil {
			b = &bucket{term: n.term}
			f.byTerm[n.term.termKey] = b
			f.buckets = append(f.buckets, b)
		}
		b.uses++
		n.term.bucket = b
	}
}

// place puts e in the bucket of the most selective requirement, and keeps the others for the next level.
func (f *partition) place(e entry, among []requirement) {
	i, _ := f.best(among)
	e.copies *= max(len(among[i].alternatives), 1)
	if e.copies > maxCopies {
		e.requirements, e.copies = nil, maxCopies
	} else {
		e.requirements = slices.Concat(e.requirements, among[:i], among[i+1:])
	}
	for _, alternative := range among[i].alternatives {
		f.place(e, alternative)
	}
	if c := among[i].term; c != nil {
		c.bucket.entries = append(c.bucket.entries, e)
	}
}

// best returns the index of the most selective requirement, and an estimate of how many rules it lets through.
func (f *partition) best(requirements []requirement) (best, least int) {
	for i, n := range requirements {
		through := 0
		for _, alternative := range n.alternatives {
			_, some := f.best(alternative)
			through += some
		}
		switch c := n.term; {
		case c == nil:
		case c.isRange():
			// Different ranges overlap, so a value may match any number of them. They are the last choice.
			through = f.entries + 1
			if c.isOpen() {
				through *= 2
			}
		case c.kind == equalString || c.kind == equalOther:
			through = c.bucket.uses
		default:
			through = c.bucket.uses + 1
		}
		if i == 0 || through < least {
			best, least = i, through
		}
	}
	return best, least
}
