package field

import (
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/semantics"
)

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

// A Route is the keys by which a field's values are reached in a row of the input, however they are spelled.
type Route struct {
	keys []string
	end  string // "len" or "text", if the first reading that is not json is one of those
}

// longestRoute bounds the work on a long chain of selects. Past it, a route starts again at a column.
const longestRoute = 4 * MaxSegments

// Route returns that of f, given those of the columns that it reads. These are nil unless a select made its rows.
func (f *Field) Route(columns map[string]Route) Route {
	route := Route{keys: append([]string{string(f.Mark)}, f.Path.Keys()...)}
	if !f.Path.IsRoot() && f.Mark == "" {
		for n, key := range f.Path.FirstKeys() {
			if column, ok := columns[key]; ok && len(column.keys) < longestRoute {
				route = Route{slices.Concat(column.keys, f.Path.Keys()[n+1:]), column.end}
			}
		}
	}
	for i, r := range f.readings {
		route.keys = append(route.keys, r.then.Keys()...)
		isDirect := i == 0 || f.readings[i-1].name == "json"
		if route.end == "" && isDirect && (r.name == "len" || r.name == "text") {
			route.end = r.name
		}
	}
	return route
}

// Array returns the route to the array whose elements gave a result.
func (r Route) Array(result Result) Route {
	distance := min(originOf(result.Value).distance, len(r.keys)-1)
	return Route{keys: r.keys[:len(r.keys)-distance]}
}

// Len returns how many keys the route has.
func (r Route) Len() int { return len(r.keys) }

// IsText reports whether the route ends by taking all the text under it, whatever arrays that lies in.
func (r Route) IsText() bool { return r.end == "text" }

// Enters reports whether the route goes on to the elements of an array. To take its length is not to.
func (r Route) Enters(array Route) bool {
	own, other := r.segments(), array.segments()
	shared := min(len(own), len(other))
	switch {
	case !slices.EqualFunc(own[:shared], other[:shared], mayCoincide):
		return false
	case len(own) == len(other):
		return r.end != "len"
	}
	return len(own) > len(other) || r.IsText()
}

func (r Route) segments() []string { return strings.Split(strings.Join(r.keys, "."), ".") }

// mayCoincide reports whether two segments can reach one value, as the indexes 0 and -1 can.
func mayCoincide(a, b string) bool {
	if a == b {
		return true
	}
	i, errA := strconv.Atoi(a)
	j, errB := strconv.Atoi(b)
	return errA == nil && errB == nil && (i < 0) != (j < 0)
}
