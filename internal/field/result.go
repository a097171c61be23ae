package field

import (
	"slices"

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
func (r Result) Map(whole bool, then Path, a *arena.Arena, apply func(semantics.Value) semantics.Value) (list semantics.Value, many bool) {
	return r.list(whole, false, then, a, apply)
}

// Flatten is Map for a function that appends the items itself, to the arena's Values.
func (r Result) Flatten(a *arena.Arena, appendItems func(semantics.Value)) (list semantics.Value, many bool) {
	return r.list(true, true, Path{}, a, func(v semantics.Value) semantics.Value {
		appendItems(v)
		return semantics.Value{}
	})
}

func (r Result) list(whole, flattens bool, then Path, a *arena.Arena, apply func(semantics.Value) semantics.Value) (list semantics.Value, many bool) {
	start := len(a.Values)
	var aside []semantics.Value // the start of the list, once apply has built an array or object after it
	w := walker{Path: then, arena: a, crossedAt: -1}
	inputs, isSparse := 0, false
	each := func(v semantics.Value) bool {
		before := len(a.Values)
		result := apply(v)
		if len(a.Values) > before && !flattens {
			aside = append(aside, a.Values[start:before]...)
			start, before = len(a.Values), len(a.Values)
		}
		w.visit(result, 0)
		inputs++
		isSparse = isSparse || len(a.Values) == before
		return a.Exceeded(0) == nil
	}
	if whole {
		r.Reached(each)
	} else {
		r.Items(each)
	}
	a.Values = slices.Insert(a.Values, start, aside...)
	return listFrom(a, start, originOf(r.Value).then(then.Len(), inputs, isSparse, w.origin))
}

// Filtered returns as an array the items that were added to the arena since start, of a result that had so many.
func (r Result) Filtered(items, start int, a *arena.Arena) semantics.Value {
	kept := a.Values[start:]
	return semantics.ListFrom(originOf(r.Value).then(0, items, len(kept) < items, origin{}).encode(), kept)
}

// HasSeveral reports whether the result went through an array of several elements, though it may have only one item.
// If whole is set, an array that it merely reached counts as one value.
func (r Result) HasSeveral(whole bool) bool {
	if !r.Many && (whole || r.Value.Kind() != semantics.KindArray) {
		return false
	}
	if r.Value.Origin() != 0 || r.Value.Index(1).Kind() != semantics.KindMissing {
		return true
	}
	return r.Many && !whole && Result{Value: r.Value.Index(0)}.HasSeveral(false)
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
