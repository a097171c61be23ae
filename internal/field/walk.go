package field

import (
	"fmt"

	"github.com/winnow/winnow/semantics"
)

// Walk returns the value that the path reaches from v, which may be missing.
// If it crossed an array, many is set and the result lists the values reached.
func (p Path) Walk(v semantics.Value, s *Scratch) (reached semantics.Value, many bool) {
	// Nearly every path goes through objects, a key at a time.
	at := v
	for i := range p.segments {
		if at.Kind() != semantics.KindObject {
			return p.walkFrom(v, 0, s)
		}
		if at = at.Key(p.segments[i].key); at.Kind() == semantics.KindMissing {
			return p.afterMiss(v, i, s)
		}
	}
	return at, false
}

// WalkEach is Walk for the wanted values, a key at a time for them all. It returns those that it leaves to Walk.
func (p Path) WalkEach(from, reached *semantics.Batch, wanted uint64) (odd uint64) {
	if p.IsRoot() {
		*reached = *from
	}
	for depth := range p.segments {
		s := &p.segments[depth]
		notObjects, missing := from.Key(s.key, wanted&^odd, reached)
		if odd |= notObjects; depth > 0 || len(s.joins) > 0 {
			odd |= missing
		} else {
			wanted &^= missing
		}
		from = reached
	}
	return odd
}

func (p Path) afterMiss(v semantics.Value, missed int, s *Scratch) (semantics.Value, bool) {
	if missed == 0 && len(p.segments[0].joins) == 0 {
		return semantics.Value{}, false
	}
	return p.walkFrom(v, 0, s)
}

// walkFrom is Walk for any path, from one of its segments on.
func (p Path) walkFrom(v semantics.Value, from int, s *Scratch) (semantics.Value, bool) {
	start := len(s.values)
	w := walker{Path: p, scratch: s, crossedAt: -1}
	if w.visit(v, from) && !w.many {
		reached := s.values[start]
		s.values = s.values[:start]
		return reached, false
	}
	return s.listFrom(start, w.origin)
}

type walker struct {
	Path
	scratch   *Scratch
	crossedAt int  // the segment being applied to the elements of an array, or -1
	many      bool // something was reached that way
	origin    origin
	hasBad    bool
}

// add keeps only the first bad value. The others would change nothing, and their causes take much memory.
func (w *walker) add(v semantics.Value) {
	if v.Kind() == semantics.KindBad {
		if w.hasBad {
			return
		}
		w.hasBad = true
	}
	w.scratch.add(v)
}

// visit adds what the segments from i on reach from v, and reports whether there was anything.
func (w *walker) visit(v semantics.Value, i int) bool {
	for ; i < len(w.segments) && v.Kind() != semantics.KindBad; i++ {
		switch s := &w.segments[i]; {
		case v.Kind() == semantics.KindObject && len(s.joins) > 0:
			return w.tryJoins(v, i)
		case v.Kind() == semantics.KindObject:
			v = v.Key(s.key)
		case v.Kind() != semantics.KindArray:
			return false
		case s.isIndex:
			v = v.Index(s.index)
		default:
			return w.cross(v, i)
		}
	}
	w.add(v)
	return v.Kind() != semantics.KindMissing
}

// tryJoins tries the next segment, then the next two joined, and so on.
func (w *walker) tryJoins(object semantics.Value, i int) bool {
	if w.visit(object.Key(w.segments[i].key), i+1) {
		return true
	}
	for n, key := range w.segments[i].joins {
		if w.visit(object.Key(key), i+n+2) {
			return true
		}
	}
	return false
}

func (w *walker) cross(array semantics.Value, i int) bool {
	if w.crossedAt >= 0 {
		for range array.Elements {
			w.add(w.secondArray())
			return true
		}
		return false
	}
	w.crossedAt = i
	elements, givers := 0, 0
	for element := range array.Elements {
		if w.visit(element, i) {
			givers++
		}
		// Each element adds at most one value, so the limit need not be asked each time.
		if elements++; elements%64 == 0 && w.scratch.Exceeded(0) != nil {
			break
		}
	}
	if givers > 0 {
		w.origin = originOf(array).then(len(w.segments)-i, elements, givers < elements, origin{})
	}
	w.crossedAt, w.many = -1, givers > 0
	return w.many
}

// A secondArrayError has the way to the first array, and the path from each of its elements.
type secondArrayError struct {
	outer string
	inner Path
}

func (*secondArrayError) Error() string { return "the path crosses a second array" }

func (w *walker) secondArray() semantics.Value {
	before, inner := Path{segments: w.segments[:w.crossedAt]}, Path{segments: w.segments[w.crossedAt:]}
	outer := before.String()
	if w.after != "" {
		outer = w.after + before.suffix()
	}
	fix := fmt.Sprintf("pick one element, as in %.200s[0]%.200s", outer, inner.suffix())
	return semantics.Faulty(&semantics.Fault{Err: &secondArrayError{outer, inner}, Fix: fix})
}
