package field

import "github.com/winnow/winnow/semantics"

// An origin says which array a list of values came from: the outermost of several elements on the field's way.
type origin struct {
	distance int  // how many segments of the field's route come after that array
	isSparse bool // some element gave no value
}

func originOf(list semantics.Value) origin {
	return origin{int(list.Origin() >> 1), list.Origin()&1 != 0}
}

func (o origin) encode() uint32 {
	if o.isSparse {
		return uint32(o.distance)<<1 | 1
	}
	return uint32(o.distance) << 1
}

// then returns the origin of what some more segments have reached from the items of a list.
// Where that list has just one, it is the origin that the walk from there found.
func (o origin) then(segments, items int, isSparse bool, inner origin) origin {
	if items < 2 && o == (origin{}) {
		return inner
	}
	return origin{o.distance + segments, o.isSparse || isSparse}
}

// IsSparse reports whether some element of the array that the result came from has given it no item.
func (r Result) IsSparse() bool {
	isEmpty := func(v semantics.Value) bool {
		return v.Kind() == semantics.KindArray && v.Index(0).Kind() == semantics.KindMissing
	}
	if originOf(r.Value).isSparse {
		return true
	}
	for v := range r.Reached {
		if r.Many && isEmpty(v) {
			return true
		}
	}
	return false
}

// SegmentsAfterArray returns how many segments of its path come after the array that the result came from.
func (r Result) SegmentsAfterArray() int { return originOf(r.Value).distance }
