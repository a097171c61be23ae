package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
)

// A Route is the keys by which some values are reached in a row of the input, however a query
// spells them. Routes show whether two expressions go through the same array.
type Route struct {
	keys []string
	// The first function other than json may take the values whole, as len does, or flatten them, as text does.
	isWhole, isFlattened bool
	isConverted          bool
}

// longestRoute bounds the work on a long chain of selects. Past it, a route starts again at a column.
const longestRoute = 4 * field.MaxSegments

// mostRoutes does so for selects that each read the column before them twice.
const mostRoutes = 1024

// Routes returns one for each path that e reads, given those of the columns in its rows. These are nil unless a select made the rows.
func (e *Expr) Routes(columns map[string][]Route) (routes []Route) {
	if e.IsPath() {
		return e.pathRoutes(columns)
	}
	for i, arg := range e.Args { // a constant and a condition have none
		for _, route := range arg.Routes(columns) {
			if len(routes) == mostRoutes {
				return routes
			}
			route.keys = slices.Concat(route.keys, e.Then.Keys())
			if !route.isConverted && !route.isWhole {
				route.isWhole = e.Function.Field(i).Whole && e.Function.Next == nil
				route.isFlattened = e.Function.Flatten != nil
			}
			route.isConverted = !e.Calls(function.JSON) && e.Function.Next == nil && e.Function.Most == 0
			routes = append(routes, route)
		}
	}
	return routes
}

func (e *Expr) pathRoutes(columns map[string][]Route) []Route {
	keys := e.Path.Keys()
	routes := []Route{{keys: append([]string{string(e.Mark)}, keys...)}}
	if e.Path.IsRoot() || e.Mark != "" {
		return routes
	}
	for n, key := range e.Path.FirstKeys() {
		column := slices.Clone(columns[key])
		if len(column) == 0 || len(column[0].keys) >= longestRoute {
			continue
		}
		for i := range column {
			column[i].keys = slices.Concat(column[i].keys, keys[n+1:])
			column[i].isConverted = false
		}
		routes = column
	}
	return routes
}

// Array returns the route to the array whose elements gave a result.
func (r Route) Array(result field.Result) Route {
	distance := min(result.SegmentsAfterArray(), len(r.keys)-1)
	return Route{keys: r.keys[:len(r.keys)-distance]}
}

// Len returns how many keys the route has.
func (r Route) Len() int { return len(r.keys) }

// IsFlattened reports whether the route ends by taking all the values under it, whatever arrays they lie in.
func (r Route) IsFlattened() bool { return r.isFlattened }

// Enters reports whether the route goes on to the elements of an array. To take its length is not to.
func (r Route) Enters(array Route) bool {
	own, other := r.segments(), array.segments()
	shared := min(len(own), len(other))
	switch {
	case !slices.EqualFunc(own[:shared], other[:shared], mayCoincide):
		return false
	case len(own) == len(other):
		return !r.isWhole || r.isFlattened
	}
	return len(own) > len(other) || r.isFlattened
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
