package field

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

// A Result is what a field gives for one row.
type Result struct {
	// Value is the value reached, which may be missing or bad. If Many is set
	// it is a list of them, and not empty.
	Value semantics.Value
	Many  bool
}

// Reached iterates over the values reached.
func (r Result) Reached(yield func(semantics.Value) bool) {
	if r.Many {
		r.Value.Elements(yield)
	} else if r.Value.Kind() != semantics.KindMissing {
		yield(r.Value)
	}
}

// Items iterates over the values reached, with each array replaced by its elements.
func (r Result) Items(yield func(semantics.Value) bool) {
	for v := range r.Reached {
		if v.Kind() != semantics.KindArray {
			if !yield(v) {
				return
			}
			continue
		}
		for item := range v.Elements {
			if !yield(item) {
				return
			}
		}
	}
}

// Candidates iterates over the values reached, each array followed by its elements.
func (r Result) Candidates(yield func(semantics.Value) bool) {
	for v := range r.Reached {
		if !yield(v) {
			return
		}
		for element := range v.Elements {
			if !yield(element) {
				return
			}
		}
	}
}

// Quantified iterates over what any, all and none test: the items, less the nulls outside arrays.
func (r Result) Quantified(yield func(semantics.Value) bool) {
	for v := range r.Reached {
		if v.Kind() != semantics.KindArray && !v.IsNull() && !yield(v) {
			return
		}
		for element := range v.Elements {
			if !yield(element) {
				return
			}
		}
	}
}

// Map lists what a path reaches from apply of each item, or of each value reached if whole is set.
// apply may also append values to the arena, which then join the list.
func (r Result) Map(whole bool, then Path, a *arena.Arena, apply func(semantics.Value) semantics.Value) (list semantics.Value, many bool) {
	start := len(a.Values)
	w := walker{Path: then, arena: a, crossedAt: -1}
	inputs, isSparse := 0, false
	each := func(v semantics.Value) bool {
		before := len(a.Values)
		w.visit(apply(v), 0)
		inputs++
		isSparse = isSparse || len(a.Values) == before
		return a.Exceeded(0) == nil
	}
	if whole {
		r.Reached(each)
	} else {
		r.Items(each)
	}
	return listFrom(a, start, originOf(r.Value).then(then.Len(), inputs, isSparse, w.origin))
}

// listFrom returns what was added to the arena since start, or missing if nothing was.
func listFrom(a *arena.Arena, start int, from origin) (list semantics.Value, many bool) {
	if fault := a.Exceeded(0); fault != nil {
		a.Values = a.Values[:start]
		return semantics.Faulty(fault), false
	}
	if len(a.Values) == start {
		return semantics.Value{}, false
	}
	return semantics.ListFrom(from.encode(), a.Values[start:]), true
}
