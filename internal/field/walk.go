package field

import (
	"fmt"
	"math/bits"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// Walk returns the value that the path reaches from v, which may be missing.
// If it crossed an array, many is set and the result lists the values reached.
// With no arena, it sets many and gives up wherever it would need one.
func (p Path) Walk(v semantics.Value, a *arena.Arena) (reached semantics.Value, many bool) {
	// Nearly every path goes through objects, a key at a time.
	at := v
	for i := range p.segments {
		s := &p.segments[i]
		switch kind := at.Kind(); {
		case kind == semantics.KindObject && (i == 0 || at.Raw() == "" || a == nil):
			at = at.Key(s.key)
		case kind == semantics.KindObject:
			at = a.Split.Key(at, s.key)
		case kind == semantics.KindArray && s.isIndex:
			at = at.Index(s.index)
		default:
			return p.walkFrom(v, 0, a)
		}
		if at.Kind() == semantics.KindMissing {
			if found, ok := p.dottedKey(v, i); ok {
				return found, false
			}
			return p.walkFrom(v, 0, a)
		}
	}
	return at, false
}

// WalkEach is Walk for the wanted values, a key at a time for them all. It returns those that it leaves to Walk.
func (p Path) WalkEach(roots, reached *semantics.Batch, wanted uint64) (left uint64) {
	if p.IsRoot() {
		*reached = *roots
	}
	from := roots
	for depth := range p.segments {
		s := &p.segments[depth]
		var indexed, missing uint64
		if s.isIndex && depth > 0 {
			indexed, missing = indexEach(reached, s.index, wanted)
		}
		notObjects, lacking := from.Key(s.key, wanted&^indexed, reached)
		left |= notObjects
		missing = (missing | lacking) &^ notObjects
		wanted &^= notObjects | missing
		for ; missing != 0 && (depth > 0 || len(s.joins) > 0); missing &= missing - 1 {
			i, ok := bits.TrailingZeros64(missing)%len(roots), false
			if reached[i], ok = p.dottedKey(roots[i], depth); !ok {
				left |= missing & -missing
			}
		}
		from = reached
	}
	return left
}

// indexEach replaces each wanted array with one of its elements. It returns which were arrays, and which of those had no such element.
func indexEach(values *semantics.Batch, index int, wanted uint64) (arrays, missing uint64) {
	for ; wanted != 0; wanted &= wanted - 1 {
		v, bit := &values[bits.TrailingZeros64(wanted)%len(values)], wanted&-wanted
		if v.Kind() != semantics.KindArray {
			continue
		}
		arrays |= bit
		if *v = v.Index(index); v.Kind() == semantics.KindMissing {
			missing |= bit
		}
	}
	return arrays, missing
}

// dottedKey is Walk for a value in which a segment has found nothing, and the earlier ones have crossed no array.
// It reports false unless all that is left to try is the whole path as one key.
func (p Path) dottedKey(v semantics.Value, missed int) (_ semantics.Value, ok bool) {
	if missed > 0 && len(p.segments) > 2 {
		return semantics.Value{}, false
	}
	for n, key := range p.segments[0].joins {
		if found := v.Key(key); found.Kind() != semantics.KindMissing {
			return found, n+2 == len(p.segments)
		}
	}
	return semantics.Value{}, true
}

// walkFrom is Walk for any path, from one of its segments on.
func (p Path) walkFrom(v semantics.Value, from int, a *arena.Arena) (semantics.Value, bool) {
	if a == nil {
		return semantics.Value{}, true
	}
	start := len(a.Values)
	w := walker{Path: p, arena: a, crossedAt: -1}
	if w.visit(v, from) && !w.many {
		reached := a.Values[start]
		a.Values = a.Values[:start]
		return reached, false
	}
	return listFrom(a, start, w.origin)
}

type walker struct {
	Path
	arena     *arena.Arena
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
	if v.Kind() != semantics.KindMissing {
		w.arena.Values = append(mem.Grow(w.arena.Values, 1), v)
	}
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
		elements++
		if elements%64 == 0 && w.arena.Exceeded(0) != nil {
			break
		}
	}
	if givers > 0 {
		w.origin = originOf(array).then(len(w.segments)-i, elements, givers < elements, origin{})
	}
	w.crossedAt, w.many = -1, givers > 0
	return w.many
}

// A SecondArrayError is the fault of a path that goes through an array inside another.
type SecondArrayError struct {
	Outer string // the way to the first array
	Inner Path   // from each of its elements
}

func (*SecondArrayError) Error() string { return "the path crosses a second array" }

func (w *walker) secondArray() semantics.Value {
	before, inner := Path{segments: w.segments[:w.crossedAt]}, Path{segments: w.segments[w.crossedAt:]}
	outer := before.String()
	if w.after != "" {
		outer = w.after + before.AsSuffix()
	}
	fix := fmt.Sprintf("pick one element, as in %.200s[0]%.200s", outer, inner.AsSuffix())
	return semantics.Faulty(&semantics.Fault{Err: &SecondArrayError{outer, inner}, Fix: fix})
}
