package types

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// An Offence is where and how a value breaks a type.
type Offence struct {
	value  semantics.Value
	wanted *Type // nil if no key may be here

	key     string // the way to inner, if the offence lies deeper
	isIndex bool
	inner   *Offence
	depth   int
}

// Path returns the place of the offence, as a query spells it.
func (o *Offence) Path() string {
	var path string
	for ; o.inner != nil; o = o.inner {
		if o.isIndex {
			path += "[" + o.key + "]"
		} else {
			path = field.AppendKey(path, o.key)
		}
	}
	return path
}

// Cause says what is wrong at the Path.
func (o *Offence) Cause() error {
	for o.inner != nil {
		o = o.inner
	}
	switch {
	case o.wanted == nil:
		return errors.New("the schema has no such field")
	case o.value.Fault() != nil:
		return o.value.Fault()
	case o.value.Kind() == semantics.KindMissing:
		return errors.New("the schema requires this field")
	}
	return fmt.Errorf("the schema has %s, not %s", o.wanted, o.value.Describe())
}

func (o *Offence) under(key string, isIndex bool) *Offence {
	return &Offence{key: key, isIndex: isIndex, inner: o, depth: o.depth + 1}
}

// Validate returns nil if t allows v.
func (t *Type) Validate(v semantics.Value) *Offence { return new(validator).check(t, v) }

type validator struct {
	depth    int
	choosing bool
	// known spares each member of a union from checking again what another has, which would take exponential time.
	known map[question]*Offence
}

type question struct {
	*Type
	semantics.Value
}

func (c *validator) check(t *Type, v semantics.Value) *Offence {
	switch {
	case t == Any:
		return nil
	case v.IsScalar() && slices.ContainsFunc(t.Members, func(m *Member) bool { return m.allowsScalar(v) }):
		return nil
	case v.IsScalar() || !t.Has(v.Kind()):
		return &Offence{value: v, wanted: t}
	case c.depth == jsontext.MaxDepth && v.Raw() == "":
		return &Offence{value: semantics.Faulty(semantics.ErrTooDeep), wanted: t}
	case !c.choosing:
		return c.choose(t, v)
	}
	offence, ok := c.known[question{t, v}]
	if !ok {
		if offence = c.choose(t, v); c.known == nil {
			c.known = map[question]*Offence{}
		}
		c.known[question{t, v}] = offence
	}
	return offence
}

// choose tries the members that fit v best at a glance. If none allows it, the closest explains why.
func (c *validator) choose(t *Type, v semantics.Value) (closest *Offence) {
	outer := *c
	defer func() { c.depth, c.choosing = outer.depth, outer.choosing }()
	c.depth++
	parts := make([]part, 0, 16)
	for key, value := range v.Members {
		parts = append(parts, part{key, value})
	}
	candidates := slices.DeleteFunc(append(make([]*Member, 0, 4), t.Members...), func(m *Member) bool { return m.Kind != v.Kind() })
	if len(candidates) > 1 && v.Kind() == semantics.KindObject {
		candidates = c.likeliest(candidates, parts)
	}
	c.choosing = c.choosing || len(candidates) > 1
	fewest := math.MaxInt
	for _, m := range candidates {
		first, count := c.elements(m, v), 1
		if m.Kind == semantics.KindObject {
			first, count = c.members(m, parts, true)
		}
		if first == nil {
			return nil
		}
		if count < fewest || count == fewest && first.depth > closest.depth {
			closest, fewest = first, count
		}
	}
	return closest
}

type part struct {
	key   string
	value semantics.Value
}

// likeliest returns the objects with the fewest offences among the keys and scalars.
func (c *validator) likeliest(objects []*Member, parts []part) (best []*Member) {
	fewest := math.MaxInt
	for _, m := range objects {
		_, count := c.members(m, parts, false)
		if count < fewest {
			best, fewest = best[:0], count
		}
		if count == fewest {
			best = append(best, m)
		}
	}
	return best
}

func (c *validator) elements(array *Member, v semantics.Value) *Offence {
	i := 0
	for element := range v.Elements {
		if offence := c.check(array.Items, element); offence != nil {
			return offence.under(strconv.Itoa(i), true)
		}
		i++
	}
	return nil
}

// members returns the first offence in an object, and how many of its keys offend.
func (c *validator) members(m *Member, parts []part, deep bool) (first *Offence, count int) {
	note := func(key string, offence *Offence) {
		if count++; deep && (first == nil || key < first.key) {
			first = offence.under(key, false)
		}
	}
	lacking := 0
	for _, f := range m.Fields {
		if !f.Optional {
			lacking++
		}
	}
	for _, p := range parts {
		f, declared := m.Fields[p.key]
		if !declared {
			f.Type = m.Rest
		} else if !f.Optional {
			lacking--
		}
		if f.Type == nil {
			note(p.key, undeclared)
		} else if deep || p.value.IsScalar() {
			if offence := c.check(f.Type, p.value); offence != nil {
				note(p.key, offence)
			}
		}
	}
	if !deep || lacking == 0 {
		return first, count + lacking
	}
	for key, f := range m.Fields {
		if !f.Optional && !slices.ContainsFunc(parts, func(p part) bool { return p.key == key }) {
			note(key, &Offence{wanted: f.Type})
		}
	}
	return first, count
}

var undeclared = new(Offence)

func (m *Member) allowsScalar(v semantics.Value) bool {
	if m.Kind == semantics.KindTime {
		v, _ = v.SpelledTime()
	} else if v.Kind() == semantics.KindTime {
		v = semantics.ReadText(v) // as JSON has it
	}
	switch {
	case v.Kind() != m.Kind:
		return false
	case m.Enum != nil:
		return slices.ContainsFunc(m.Enum, func(allowed semantics.Value) bool { return semantics.Equal(allowed, v) })
	case m.Integer:
		f, _ := v.Float()
		return f == math.Trunc(f)
	}
	return true
}
