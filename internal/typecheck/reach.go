package typecheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/spelling"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

// reached is the types of what a field gives: one value, or many from across an array.
type reached struct{ one, many *types.Type }

func (r reached) values() *types.Type { return types.Union(r.one, r.many) }

func (r reached) items() *types.Type {
	values := r.values()
	return types.Union(values.WithoutArrays(), values.Elements())
}

func (r reached) candidates() *types.Type {
	values := r.values()
	return types.Union(values, values.Elements())
}

func (r reached) mayHaveSeveralItems() bool {
	return !r.many.IsEmpty() || r.one.Has(semantics.KindArray)
}

// column is the type that select gives.
func (r reached) column() *types.Type {
	if r.many.IsEmpty() {
		return r.one
	}
	return types.Union(r.one, types.ArrayOf(r.many))
}

// A walker follows a path through a type, every way that a value could lead it.
type walker struct {
	segments  []field.Segment
	seen      map[position]bool
	one, many []*types.Type
	// listedOnly closes the objects that list keys and say nothing of others.
	listedOnly bool

	furthest    int           // segment at which a way ended
	deadEnds    []*types.Type // at that segment
	secondArray int           // the segment after the first of two arrays, or -1
}

type position struct {
	*types.Type
	next      int
	crossedAt int // or -1
}

func walk(from *types.Type, path field.Path) (reached, error) {
	return new(walker).walk(from, path)
}

// Declared returns the type of the values at a path. A key that an object
// allows only by saying nothing of it leads nowhere.
func Declared(from *types.Type, path field.Path) (*types.Type, error) {
	r, err := (&walker{listedOnly: true}).walk(from, path)
	return r.values(), err
}

func (w *walker) walk(from *types.Type, path field.Path) (reached, error) {
	w.segments, w.seen, w.secondArray = path.Segments(), map[position]bool{}, -1
	w.visit(position{from, 0, -1})
	switch r := (reached{types.Union(w.one...), types.Union(w.many...)}); {
	case !r.values().IsEmpty():
		return r, nil
	case w.secondArray >= 0:
		return reached{}, &twoArraysError{path, w.secondArray}
	case w.deadEnds == nil:
		return reached{}, fmt.Errorf("the schema allows no value at %s", brief(path))
	}
	return reached{}, w.unknown(path)
}

// A twoArraysError is of a path that crosses an array before one of its segments, and then another.
type twoArraysError struct {
	path field.Path
	at   int
}

func (e *twoArraysError) Error() string { return brief(e.path) + " crosses two arrays" }

func (e *twoArraysError) fix(inCondition bool) string {
	outer := brief(e.path.Prefix(e.at))
	if inCondition {
		return fmt.Sprintf("write any(%s, %s ...)", outer, brief(e.path.Suffix(e.at)))
	}
	return fmt.Sprintf("pick one element, as in %s[0]", outer)
}

func (w *walker) visit(at position) {
	switch {
	case w.seen[at] || at.IsEmpty():
		return
	case at.next < len(w.segments) && at.Type != types.Any:
	case at.crossedAt >= 0:
		w.many = append(w.many, at.Meant())
		return
	default:
		w.one = append(w.one, at.Meant())
		return
	}
	w.seen[at] = true
	if at.next > w.furthest {
		w.furthest, w.deadEnds = at.next, nil
	}
	if at.next == w.furthest {
		w.deadEnds = append(w.deadEnds, at.Type)
	}
	members, keys := at.Meant().Members, w.segments[at.next].Keys
	// A key that one member lists, or nearly so, is not among those of which another says nothing.
	isTaken := slices.ContainsFunc(members, func(m *types.Member) bool { return m.Unstated }) &&
		slices.ContainsFunc(members, func(m *types.Member) bool { return isLike(keys[0], m) })
	for _, m := range members {
		switch {
		case m.Kind == semantics.KindObject:
			w.enter(m, at, w.hasOtherKeys(m) && (!m.Unstated || !isTaken))
		case m.Kind != semantics.KindArray:
		case w.segments[at.next].IsIndex:
			w.visit(position{m.Items, at.next + 1, at.crossedAt})
		case at.crossedAt >= 0:
			w.secondArray = at.crossedAt
		default:
			w.visit(position{m.Items, at.next, at.next})
		}
	}
}

func (w *walker) hasOtherKeys(object *types.Member) bool {
	return object.Rest != nil && (!w.listedOnly || !object.Unstated || len(object.Fields) == 0)
}

// enter tries a segment and its joins among the fields of an object or, if none is there, among its other keys.
func (w *walker) enter(object *types.Member, at position, isOpen bool) {
	keys, firstUndeclared := w.segments[at.next].Keys, 0
	for n, key := range keys {
		if f, ok := object.Fields[key]; ok {
			w.visit(position{f.Type, at.next + n + 1, at.crossedAt})
			// A key service.name may stand beside a string named service, but is not meant if that is an object.
			isOpen = w.hasOtherKeys(object) && firstUndeclared == 0 && !f.Has(semantics.KindObject, semantics.KindArray)
			firstUndeclared = n + 1
		}
	}
	for n := firstUndeclared; isOpen && n < len(keys); n++ {
		w.visit(position{object.Rest, at.next + n + 1, at.crossedAt})
	}
}

// unknown explains a path that leads nowhere.
func (w *walker) unknown(path field.Path) error {
	const mostListed = 12
	known := map[string]types.Field{}
	for _, t := range w.deadEnds {
		for _, m := range t.Members {
			maps.Copy(known, m.Fields)
		}
	}
	before := path.Prefix(w.furthest)
	if len(known) == 0 {
		return fmt.Errorf("unknown field %s: the type of %s is %s, with no fields", brief(path), brief(before), w.deadEnds[0])
	}
	names := slices.Sorted(maps.Keys(known))
	if name, ok := spelling.Closest(w.segments[w.furthest].Keys, names); ok && known[name].IsEmpty() {
		return fmt.Errorf("the schema allows no value at %s", brief(path))
	} else if ok {
		return fmt.Errorf("unknown field %s; did you mean %s?", brief(path), syntax.Brief(field.AppendKey(before.String(), name), 80))
	}
	listed := make([]string, min(len(names), mostListed))
	for i := range listed {
		listed[i] = syntax.Brief(field.AppendKey("", names[i]), 40)
	}
	if len(names) > mostListed {
		listed = append(listed, "...")
	}
	return fmt.Errorf("unknown field %s; the fields there are %s", brief(path), strings.Join(listed, ", "))
}

func brief(s fmt.Stringer) string { return syntax.Brief(s.String(), 80) }

// isLike reports whether key is a field, or one slip away from one. Short names and
// numbered ones, such as ip or line2, are often that close on purpose.
func isLike(key string, object *types.Member) bool {
	for name := range object.Fields {
		if d := spelling.Distance(key, name); d == 0 || d == 1 && len(key) >= 4 && !strings.ContainsAny(key+name, "0123456789") {
			return true
		}
	}
	return false
}
