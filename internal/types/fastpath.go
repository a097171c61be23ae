package types

import (
	"slices"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// Validator returns a faster Validate for use on many rows. It accepts most raw rows in one pass over their text.
func (t *Type) Validator() func(semantics.Value) *Offence {
	fast := fastPaths{}.of(t)
	return func(v semantics.Value) *Offence {
		if raw := v.Raw(); raw != "" && fast.accept(raw, 0) > 0 {
			return nil
		}
		return t.Validate(v)
	}
}

// A fastPath is a Type prepared for accepting raw text in one pass. It never explains a failure: when the
// text does not fit, or a union has several arrays or several objects, it leaves the row to Validate.
type fastPath struct {
	*Type
	items    *fastPath // set only if exactly one member is an array
	isObject bool      // exactly one member is an object
	fields   map[string]fastField
	required int
	rest     *fastPath
}

type fastField struct {
	*fastPath
	required int // its position among the required fields, from 1, or 0 if it is optional
}

// maxRequired is how many required fields a fastPath can track.
const maxRequired = 255

type fastPaths map[*Type]*fastPath

func (made fastPaths) of(t *Type) *fastPath {
	if g := made[t]; g != nil || t == nil {
		return g
	}
	g := &fastPath{Type: t}
	made[t] = g
	if array := t.only(semantics.KindArray); array != nil {
		g.items = made.of(array.Items)
	}
	if object := t.only(semantics.KindObject); object != nil {
		g.fields, g.rest = make(map[string]fastField, len(object.Fields)), made.of(object.Rest)
		for key, f := range object.Fields {
			field := fastField{fastPath: made.of(f.Type)}
			if !f.Optional {
				g.required++
				field.required = g.required
			}
			g.fields[key] = field
		}
		g.isObject = g.required <= maxRequired
	}
	return g
}

// only returns t's member of a kind, if it has exactly one.
func (t *Type) only(kind semantics.Kind) *Member {
	isOfKind := func(m *Member) bool { return m.Kind == kind }
	if i := slices.IndexFunc(t.Members, isOfKind); i >= 0 && !slices.ContainsFunc(t.Members[i+1:], isOfKind) {
		return t.Members[i]
	}
	return nil
}

// accept returns the end of the value at s[i] if the type is sure to allow it, and otherwise 0.
func (g *fastPath) accept(s string, i int) (end int) {
	switch {
	case g == nil:
		return 0
	case g.Type == Any:
		return jsontext.SkipValue(s, i)
	case s[i] == '{':
		return g.acceptObject(s, i)
	case s[i] == '[':
		return g.acceptArray(s, i)
	}
	if v, end := semantics.RawAt(s, i); g.allowsScalar(v) {
		return end
	}
	return 0
}

func (g *fastPath) acceptArray(s string, i int) (end int) {
	if g.items == nil {
		return 0
	}
	i, more := jsontext.Next(s, i+1)
	for ; more; i, more = jsontext.Next(s, i) {
		i = g.items.accept(s, i)
		if i == 0 {
			return 0
		}
	}
	return i
}

func (g *fastPath) acceptObject(s string, i int) (end int) {
	if !g.isObject {
		return 0
	}
	seen, lacking := [maxRequired + 1]bool{0: true}, g.required
	i, more := jsontext.Next(s, i+1)
	for ; more; i, more = jsontext.Next(s, i) {
		key, value := jsontext.KeyAt(s, i)
		f, declared := g.fields[key]
		if !declared {
			f.fastPath = g.rest
		}
		i = f.accept(s, value)
		if i == 0 {
			return 0
		}
		if !seen[f.required] {
			seen[f.required] = true
			lacking--
		}
	}
	if lacking > 0 {
		return 0
	}
	return i
}
