// Package optimize rewrites checked steps into ones that give the same rows and bad rows with less work.
// Each rewrite applies only to steps whose properties it knows to be safe, and leaves any other as it is.
package optimize

import (
	"math"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
)

// A Node is what one operator runs: a step, and what the rewrites have folded into it.
type Node struct {
	*check.Step
	// Steps begins with Step, and has any that were merged with it.
	Steps []*check.Step

	// Top is set on a stats step to the sort after it, if only the first rows of that are taken.
	Top *Node
	// Unread has the places of a stats step's columns that no later step reads, and that the result lacks.
	Unread []int

	// The rest is for a step that sets the order.

	// Unordered is set if nothing can see that order. The step must still drop and refuse the same rows.
	Unordered bool
	// Ahead is the stateless steps that follow it. They may run before it, so that it keeps only what gets through them.
	Ahead []Node
	// Limit is how many rows the steps after those can take, or math.MaxInt.
	Limit int
	// LimitBy is the step after those, if that takes only some rows for each key. Limit is then how many.
	LimitBy *check.Step
}

// Plan applies every rewrite for a run on one machine, and reports whether that needs any input.
func Plan(steps []*check.Step) (nodes []Node, needsInput bool) {
	steps, needsInput = dropBeforeEmptyLimit(steps)
	nodes = MergeAdjacent(steps)
	skipOrderBeforeCount(nodes)
	nodes = filterAheadOfSort(nodes)
	topK(nodes)
	topKByKey(nodes)
	topKOfGroups(nodes)
	pruneColumns(nodes, steps)
	return nodes, needsInput
}

// dropBeforeEmptyLimit removes "limit 0" and all that comes before it.
func dropBeforeEmptyLimit(steps []*check.Step) (_ []*check.Step, needsInput bool) {
	for i, s := range slices.Backward(steps) {
		if takesNoRow(s) {
			return steps[i+1:], false
		}
	}
	return steps, true
}

func takesNoRow(s *check.Step) bool {
	limit, isLimit := s.Plan.Operation.(plan.Limit)
	return isLimit && limit.Count == 0
}

// MergeAdjacent makes one condition of consecutive wheres, and one ordering of consecutive sorts.
func MergeAdjacent(steps []*check.Step) []Node {
	nodes := make([]Node, 0, len(steps))
	for len(steps) > 0 {
		n := 1
		for n < len(steps) && (isWhere(steps[0]) && isWhere(steps[n]) || isSort(steps[0]) && isSort(steps[n])) {
			n++
		}
		nodes = append(nodes, Node{Step: steps[0], Steps: steps[:n], Limit: math.MaxInt})
		steps = steps[n:]
	}
	return nodes
}

func is[O plan.Operation](s *check.Step) bool {
	_, ok := s.Plan.Operation.(O)
	return ok
}

var isWhere, isSort = is[plan.Where], is[plan.Sort]

// skipOrderBeforeCount spares a sort its work if the next step only counts, or a source has done it.
func skipOrderBeforeCount(nodes []Node) {
	for i := 1; i < len(nodes); i++ {
		nodes[i-1].Unordered = nodes[i-1].Ordering == plan.SetsOrder && nodes[i].OnlyCounts() || nodes[i-1].IsSorted
	}
}

// filterAheadOfSort moves the stateless steps after a sort into it, where workers run them.
// A Func stays, since it must see the rows in sorted order.
func filterAheadOfSort(nodes []Node) []Node {
	kept := nodes[:0]
	for _, n := range nodes {
		last := len(kept) - 1
		if last >= 0 && kept[last].Ordering == plan.SetsOrder && mayGoAhead(n) {
			kept[last].Ahead = append(kept[last].Ahead, n)
		} else {
			kept = append(kept, n)
		}
	}
	return kept
}

// mayGoAhead requires that a row gives at most one, since it has only one place in the order.
func mayGoAhead(n Node) bool {
	return n.Flow == plan.Stateless && (n.Cardinality == plan.KeepsRows || n.Cardinality == plan.DropsRows) && !n.CallsFunc()
}

// topK tells a sort how few of its rows the offsets and the limit after it can take.
func topK(nodes []Node) {
	needed := math.MaxInt
	for i := range slices.Backward(nodes) {
		nodes[i].Limit = needed
		needed = rowsNeeded(nodes[i].Step, needed)
	}
}

// topKByKey does the same for a limit on each key. The sort works out the keys too, so they must be the same each time.
func topKByKey(nodes []Node) {
	for i := 1; i < len(nodes); i++ {
		limit, isLimitBy := nodes[i].Plan.Operation.(plan.LimitBy)
		if isLimitBy && nodes[i-1].Ordering == plan.SetsOrder && nodes[i].Needs()&expr.Volatile == 0 {
			nodes[i-1].Limit, nodes[i-1].LimitBy = max(limit.Count, 1), nodes[i].Step
		}
	}
}

// topKOfGroups lets stats leave out the groups that the sort after it would turn away. It works out their keys too, so those must be the same each time.
func topKOfGroups(nodes []Node) {
	isVolatile := func(s *check.Step) bool { return s.Needs()&expr.Volatile != 0 }
	for i := 1; i < len(nodes); i++ {
		sort := &nodes[i]
		takesFirst := isSort(sort.Step) && !sort.Unordered && sort.Ahead == nil && sort.FirstRows() < math.MaxInt
		if takesFirst && is[plan.Stats](nodes[i-1].Step) && !slices.ContainsFunc(sort.Steps, isVolatile) {
			nodes[i-1].Top = sort
		}
	}
}

// pruneColumns tells each stats step which of its columns it need not carry.
func pruneColumns(nodes []Node, steps []*check.Step) {
	for i := range nodes {
		n := &nodes[i]
		if !is[plan.Stats](n.Step) {
			continue
		}
		steps = steps[slices.Index(steps, n.Step)+1:]
		read := keysRead(steps)
		for place, name := range n.Names {
			if _, isRead := slices.BinarySearch(read, name); read != nil && !isRead {
				n.Unread = append(n.Unread, place)
			}
		}
	}
}

// rowsNeeded returns how many rows a step can take, given how many the steps after it can.
func rowsNeeded(s *check.Step, later int) int {
	if limit, ok := s.Plan.Operation.(plan.Limit); ok {
		return limit.Count
	}
	if offset, ok := s.Plan.Operation.(plan.Offset); ok {
		return later + min(offset.Count, math.MaxInt-later)
	}
	return math.MaxInt
}

// CallsFunc reports whether a step of the node calls the caller's Go code.
func (n *Node) CallsFunc() bool { return slices.ContainsFunc(n.Steps, (*check.Step).CallsFunc) }

// FirstRows returns how many of an ordering's rows can be taken, whatever their keys.
func (n *Node) FirstRows() int {
	if n.LimitBy != nil {
		return math.MaxInt
	}
	return n.Limit
}
