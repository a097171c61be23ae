// Package edit makes the rows that set, drop, keep and unnest give. It never changes a value: what it
// returns is a view of the old one, with overlays and lists in the arena.
package edit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// A Target is a path that is written or removed.
type Target struct {
	path     field.Path
	segments []field.Segment
	// Overwrites has Write replace whatever stands in the place of an object on the way, even if there is no value.
	// What stood there then leaves no trace.
	Overwrites bool
}

// NewTarget takes a path other than ".".
func NewTarget(p field.Path) Target { return Target{path: p, segments: p.Segments()} }

// withDotted reports whether a key that the path ends with stands for the dotted keys under it too.
func (t *Target) withDotted() bool { return !t.segments[len(t.segments)-1].IsQuoted }

func overlay(object semantics.Value, key string, member semantics.Value, withDotted bool, a *arena.Arena) semantics.Value {
	start := len(a.Values)
	a.Values = append(a.Values, object, semantics.String(key), member)
	return semantics.Overlay(a.Values[start:], withDotted)
}

// Write returns an object with every spelling of the path removed, and then with a value there, unless that is missing.
// The path must have no index if there is a value. The result is bad if the value has no place.
func (t *Target) Write(object, value semantics.Value, a *arena.Arena) semantics.Value {
	if len(t.segments) == 1 {
		return overlay(object, t.segments[0].Keys[0], value, t.withDotted(), a)
	}
	return t.write(object, 0, value, a, jsontext.MaxDepth)
}

// write applies the segments from the ith on to an object.
func (t *Target) write(object semantics.Value, i int, value semantics.Value, a *arena.Arena, depthLeft int) semantics.Value {
	for n, key := range slices.Backward(t.segments[i].Keys) {
		next, member := i+n+1, semantics.Value{}
		if n == 0 { // the value goes to the nested spelling
			member = value
		}
		if next == len(t.segments) {
			object = overlay(object, key, member, t.withDotted(), a)
			continue
		}
		inner := object.Key(key)
		switch {
		case member.Kind() != semantics.KindMissing || n == 0 && t.Overwrites:
			member = t.place(inner, next, member, a, depthLeft)
		case t.Overwrites && inner.Kind() != semantics.KindObject: // it goes whole
		case inner.Kind() == semantics.KindMissing || inner.IsScalar() && !repeats(object, key):
			continue
		default:
			member = t.remove(inner, next, a, depthLeft-1)
		}
		if member.Kind() == semantics.KindBad {
			return member
		}
		object = overlay(object, key, member, false, a)
	}
	return object
}

// repeats reports whether raw text has a key more than once. An earlier value may then hold what is to be removed.
func repeats(object semantics.Value, key string) bool {
	count := 0
	for name := range object.InOrder {
		if name == key {
			count++
		}
	}
	return count > 1
}

// place is write for what may be no object.
func (t *Target) place(v semantics.Value, i int, value semantics.Value, a *arena.Arena, depthLeft int) semantics.Value {
	switch {
	case v.Kind() == semantics.KindObject:
		return t.write(v, i, value, a, depthLeft)
	case v.IsNull() || t.Overwrites:
		return t.write(semantics.Record(nil), i, value, a, depthLeft)
	case v.Kind() == semantics.KindBad:
		return v
	}
	fault := &semantics.Fault{Err: fmt.Errorf("%.80s is %s, so it cannot be given a key", t.path.Prefix(i), v.Describe()), Fix: "drop it first"}
	if v.Kind() == semantics.KindArray {
		fault.Fix = fmt.Sprintf("to set a key in each item, first write: unnest %.80s", t.path.Prefix(i))
	}
	return semantics.Faulty(fault)
}

// remove is write with no value, for any kind. It goes through arrays.
func (t *Target) remove(v semantics.Value, i int, a *arena.Arena, depthLeft int) semantics.Value {
	switch fault := a.Exceeded(0); {
	case v.IsScalar() || v.Kind() == semantics.KindBad:
		return v
	case fault != nil || depthLeft == 0:
		return semantics.Faulty(cmp.Or(fault, semantics.ErrTooDeep))
	case v.Kind() == semantics.KindObject:
		return t.write(v, i, semantics.Value{}, a, depthLeft)
	}
	s := t.segments[i]
	picked := placeOf(s, v)
	return mapElements(v, a, func(place int, element semantics.Value) semantics.Value {
		switch {
		case !s.IsIndex:
			return t.remove(element, i, a, depthLeft-1)
		case place != picked:
			return element
		case i+1 < len(t.segments):
			return t.remove(element, i+1, a, depthLeft-1)
		}
		return semantics.Value{}
	})
}

// placeOf returns the element that an index picks, counted from the start.
func placeOf(s field.Segment, array semantics.Value) int {
	if s.Index < 0 {
		return s.Index + array.Len()
	}
	return s.Index
}

// mapElements returns an array of what change makes of each element, unless that is missing. If one is bad, so is the result.
func mapElements(array semantics.Value, a *arena.Arena, change func(place int, element semantics.Value) semantics.Value) semantics.Value {
	// The elements are listed first, since change adds to the arena too.
	start := len(a.Values)
	for element := range array.Elements {
		if fault := a.Exceeded(0); fault != nil {
			return semantics.Faulty(fault)
		}
		a.Values = append(mem.Grow(a.Values, 1), element)
	}
	end := start
	for place := range len(a.Values) - start {
		switch changed := change(place, a.Values[start+place]); changed.Kind() {
		case semantics.KindBad:
			return changed
		case semantics.KindMissing:
		default:
			a.Values[end] = changed
			end++
		}
	}
	return semantics.List(a.Values[start:end:end])
}
