package types

import (
	"slices"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// Validator returns Validate for many rows. It passes most raw ones in one walk over their text.
func (t *Type) Validator() func(semantics.Value) *Offence {
	quick := glances{}.of(t)
	return func(v semantics.Value) *Offence {
		if raw := v.Raw(); raw != "" && quick.pass(raw, 0) > 0 {
			return nil
		}
		return t.Validate(v)
	}
}

// A glance is a Type laid out for passing raw text. It never finds an offence:
// at one, or at a choice between arrays or between objects, it leaves the row to Validate.
type glance struct {
	*Type
	items    *glance // if just one member is an array
	isObject bool    // just one member is
	fields   map[string]glanceField
	required int
	rest     *glance
}

type glanceField struct {
	*glance
	required int // its place among the required fields, from 1
}

// mostRequired is how many required fields a glance can tick off.
const mostRequired = 255

type glances map[*Type]*glance

func (made glances) of(t *Type) *glance {
	if g := made[t]; g != nil || t == nil {
		return g
	}
	g := &glance{Type: t}
	made[t] = g
	if array := t.only(semantics.KindArray); array != nil {
		g.items = made.of(array.Items)
	}
	if object := t.only(semantics.KindObject); object != nil {
		g.fields, g.rest = make(map[string]glanceField, len(object.Fields)), made.of(object.Rest)
		for key, f := range object.Fields {
			field := glanceField{glance: made.of(f.Type)}
			if !f.Optional {
				g.required++
				field.required = g.required
			}
			g.fields[key] = field
		}
		g.isObject = g.required <= mostRequired
	}
	return g
}

// only returns t's member of a kind, if it has just one.
func (t *Type) only(kind semantics.Kind) *Member {
	isOfKind := func(m *Member) bool { return m.Kind == kind }
	if i := slices.IndexFunc(t.Members, isOfKind); i >= 0 && !slices.ContainsFunc(t.Members[i+1:], isOfKind) {
		return t.Members[i]
	}
	return nil
}

// pass returns the end of the value at s[i] if the type is sure to allow it, and else 0.
func (g *glance) pass(s string, i int) (end int) {
	switch {
	case g == nil:
		return 0
	case g.Type == Any:
		return jsontext.SkipValue(s, i)
	case s[i] == '{':
		return g.passObject(s, i)
	case s[i] == '[':
		return g.passArray(s, i)
	}
	if v, end := semantics.RawAt(s, i); g.allowsScalar(v) {
		return end
	}
	return 0
}

func (g *glance) passArray(s string, i int) (end int) {
	if g.items == nil {
		return 0
	}
	i, more := jsontext.Next(s, i+1)
	for ; more; i, more = jsontext.Next(s, i) {
		if i = g.items.pass(s, i); i == 0 {
			return 0
		}
	}
	return i
}

func (g *glance) passObject(s string, i int) (end int) {
	if !g.isObject {
		return 0
	}
	seen, lacking := [mostRequired + 1]bool{0: true}, g.required
	i, more := jsontext.Next(s, i+1)
	for ; more; i, more = jsontext.Next(s, i) {
		key, value := jsontext.KeyAt(s, i)
		f, declared := g.fields[key]
		if !declared {
			f.glance = g.rest
		}
		if i = f.pass(s, value); i == 0 {
			return 0
		}
		if !seen[f.required] {
			seen[f.required], lacking = true, lacking-1
		}
	}
	if lacking > 0 {
		return 0
	}
	return i
}
