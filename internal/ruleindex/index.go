// Package ruleindex picks, from many conditions, the few that may hold of a row.
//
// It only rules out: a condition that it leaves out is false, never true or
// bad. Whether the others hold is for the evaluator to say.
//
// The index is a tree. Each condition is filed under a clue that it needs, such
// as one field being equal to a value, and the conditions that share a clue are
// filed again under their other needs.
package ruleindex

import (
	"slices"

	"github.com/winnow/winnow/internal/check"
)

// An Index never changes, so it may be shared.
type Index struct {
	// Reaches lists where the index may look in a row.
	Reaches []Reach

	root  *node
	nodes int
}

// A node holds the rules that may hold once it is reached, and the ways on from it.
type node struct {
	number int
	rules  []int32
	tables []*table
	also   []*node
}

const (
	fewRules   = 2 // are tested sooner than looked up
	mostLevels = 6
	mostCopies = 8 // of a rule, each with needs left to file it under
)

// An entry is a rule on its way into the tree.
type entry struct {
	rule   int32
	needs  []need
	copies int
}

// New indexes conditions, which are numbered from 0.
func New(rules []*check.Cond) *Index {
	r, entries := reader{numbers: map[reachStep]int{}}, make([]entry, len(rules))
	for i, rule := range rules {
		entries[i] = entry{int32(i), r.needsOf(rule, -1), 1}
	}
	x := &Index{Reaches: r.reaches}
	x.root = x.build(entries, mostLevels)
	return x
}

func (x *Index) newNode() *node {
	x.nodes++
	return &node{number: x.nodes - 1}
}

func (x *Index) build(entries []entry, levels int) *node {
	n, f := x.newNode(), filing{entries: len(entries)}
	isLeaf := len(entries) <= fewRules || levels == 0
	for _, e := range entries {
		if isLeaf || len(e.needs) == 0 {
			n.rules = append(n.rules, e.rule)
		} else {
			f.count(e.needs)
		}
	}
	if len(n.rules) == len(entries) {
		return n
	}
	for _, e := range entries {
		if len(e.needs) > 0 {
			f.file(entry{rule: e.rule, copies: e.copies}, e.needs)
		}
	}
	tables := map[int]*table{}
	for _, d := range f.drawers {
		if len(d.entries) == 0 {
			continue
		}
		if tables[d.reach] == nil {
			tables[d.reach] = &table{reach: d.reach}
			n.tables = append(n.tables, tables[d.reach])
		}
		tables[d.reach].add(d.clue, x.build(d.entries, levels-1))
	}
	for _, t := range n.tables {
		t.seal(x)
	}
	return n
}

// A filing sorts the entries of one node by clue.
type filing struct {
	entries int
	drawers []*drawer // in the order first seen, so that the tree is the same each time
	byClue  map[sought]*drawer
}

type drawer struct {
	*clue
	needed  int // by so many entries
	entries []entry
}

func (f *filing) count(needs []need) {
	if f.byClue == nil {
		f.byClue = make(map[sought]*drawer, f.entries)
	}
	for _, n := range needs {
		for _, way := range n.ways {
			f.count(way)
		}
		if n.clue == nil {
			continue
		}
		d := f.byClue[n.clue.sought]
		if d == nil {
			d = &drawer{clue: n.clue}
			f.byClue[n.clue.sought], f.drawers = d, append(f.drawers, d)
		}
		d.needed, n.clue.drawer = d.needed+1, d
	}
}

// file puts e under the best of some needs, and leaves it the others for the next level.
func (f *filing) file(e entry, among []need) {
	i, _ := f.best(among)
	if e.copies *= max(len(among[i].ways), 1); e.copies > mostCopies {
		e.needs, e.copies = nil, mostCopies
	} else {
		e.needs = slices.Concat(e.needs, among[:i], among[i+1:])
	}
	for _, way := range among[i].ways {
		f.file(e, way)
	}
	if c := among[i].clue; c != nil {
		c.drawer.entries = append(c.drawer.entries, e)
	}
}

// best returns the need that is likely to let the fewest rules through, and a guess at how many.
func (f *filing) best(needs []need) (best, least int) {
	for i, n := range needs {
		through := 0
		for _, way := range n.ways {
			_, some := f.best(way)
			through += some
		}
		switch c := n.clue; {
		case c == nil:
		case c.isRange():
			// Ranges overlap without being the same, so those met cannot be told apart at a later level.
			if through = f.entries + 1; c.isOpen() {
				through *= 2
			}
		case c.kind == equalString || c.kind == equalOther:
			through = c.drawer.needed
		default:
			through = c.drawer.needed + 1
		}
		if i == 0 || through < least {
			best, least = i, through
		}
	}
	return best, least
}
