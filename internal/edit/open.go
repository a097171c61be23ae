package edit

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// An Opener goes through the items of a path, and puts each in the place of the arrays on its way. It serves one goroutine.
type Opener struct {
	// OnlyItems has it give the items themselves, and not rows.
	OnlyItems bool

	segments []field.Segment
	yield    func(row semantics.Value, size int) bool

	arena     *arena.Arena
	way       []step // from the row to the value at hand
	isStopped bool
}

// A step is an object on the way to an item, and the key by which the way goes on.
type step struct {
	object semantics.Value
	key    string
	size   int // of what a copy of the object would take, or 0 for a Go value
}

// NewOpener takes a path other than ".", with no index. yield gets each row, which may be bad, and roughly the size of a copy of that.
func NewOpener(p field.Path, yield func(row semantics.Value, size int) bool) *Opener {
	return &Opener{segments: p.Segments(), yield: yield}
}

// Open goes through the items in a row of some size. first is the value of the path's first key.
func (o *Opener) Open(row, first semantics.Value, size int, a *arena.Arena) {
	o.arena, o.way, o.isStopped = a, o.way[:0], false
	o.enter(row, first, size, 0, jsontext.MaxDepth)
}

// enter tries the keys by which the ith segment can go on in an object, and reports whether one reached anything.
func (o *Opener) enter(object, member semantics.Value, size, i, depthLeft int) (isReached bool) {
	const worthShedding = 512
	for n, key := range o.segments[i].Keys {
		if n > 0 {
			member = object.Key(key)
		}
		if member.Kind() == semantics.KindMissing {
			continue
		}
		at := step{object, key, size}
		if inner := sizeOf(member, size); inner > worthShedding && !o.OnlyItems {
			at = step{object.Shed(key), key, max(size-inner, 1)}
		}
		o.way = append(o.way, at)
		isReached = o.follow(member, size, i+n+1, depthLeft)
		o.way = o.way[:len(o.way)-1]
		if isReached {
			return true
		}
	}
	return false
}

// sizeOf returns that of a value inside another of some size. A Go value has none, since it stays the caller's.
func sizeOf(v semantics.Value, outer int) int {
	if outer == 0 {
		return 0
	}
	size, _ := v.Size()
	return size
}

// follow applies the segments from the ith on to a value.
func (o *Opener) follow(v semantics.Value, outer, i, depthLeft int) (isReached bool) {
	isLast := i == len(o.segments)
	switch {
	case v.Kind() == semantics.KindBad:
		o.isStopped = !o.yield(v, 0)
	case depthLeft == 0:
		o.isStopped = !o.yield(semantics.Faulty(semantics.ErrTooDeep), 0)
	case isLast && v.Raw() != "" && v.Kind() == semantics.KindArray:
		o.giveElements(v.Raw())
	case v.Kind() == semantics.KindArray:
		isReached = isLast
		for element := range v.Elements {
			if isLast && element.Kind() != semantics.KindBad {
				o.give(element, sizeOf(element, outer))
			} else if o.follow(element, outer, i, depthLeft-1) {
				isReached = true
			}
			if o.isStopped || o.arena.Check(0) != nil {
				break
			}
		}
		return isReached
	case isLast && !v.IsNull():
		o.give(v, sizeOf(v, outer))
	case !isLast:
		return v.Kind() == semantics.KindObject && o.enter(v, v.Key(o.segments[i].Keys[0]), sizeOf(v, outer), i, depthLeft)
	}
	return true
}

// giveElements has the arena remember the members of each object as it finds the end of that, since later steps mostly read several.
func (o *Opener) giveElements(array string) {
	for i, more := jsontext.Next(array, 1); more && !o.isStopped; i, more = jsontext.Next(array, i) {
		start := i
		var element semantics.Value
		if array[i] == '{' {
			element, i = o.arena.Split.At(array, i)
		} else {
			element, i = semantics.RawAt(array, i)
		}
		o.give(element, semantics.ValueSize+i-start)
	}
	o.arena.Split.Forget()
}

func (o *Opener) give(v semantics.Value, size int) {
	for i := len(o.way) - 1; i >= 0 && !o.OnlyItems; i-- {
		at := &o.way[i]
		v = overlay(at.object, at.key, v, false, o.arena)
		size += at.size + OverlaySize
	}
	o.isStopped = !o.yield(v, size)
}

// OverlaySize is how many bytes one change adds to a row, besides its value.
const OverlaySize = 3 * semantics.ValueSize
