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

// choose tries each member. If none allows v, the one that it came closest to explains why.
func (c *validator) choose(t *Type, v semantics.Value) (closest *Offence) {
	outer := *c
	defer func() { c.depth, c.choosing = outer.depth, outer.choosing }()
	c.depth++
	fewest := math.MaxInt
	for i, m := range t.Members {
		if m.Kind != v.Kind() {
			continue
		}
		c.choosing = c.choosing || (&Type{t.Members[i+1:]}).Has(m.Kind)
		first, count := c.contents(m, v)
		if count == 0 {
			return nil
		}
		if count < fewest || count == fewest && first.depth > closest.depth {
			closest, fewest = first, count
		}
	}
	return closest
}

// contents returns the first offence in an array or object, and how many of its parts offend.
func (c *validator) contents(m *Member, v semantics.Value) (first *Offence, count int) {
	i := 0
	for element := range v.Elements {
		if offence := c.check(m.Items, element); offence != nil {
			return offence.under(strconv.Itoa(i), true), 1
		}
		i++
	}
	note := func(key string, offence *Offence) {
		if count++; first == nil || key < first.key {
			first = offence.under(key, false)
		}
	}
	required := 0
	for key, member := range v.Members {
		f, declared := m.Fields[key]
		if !declared {
			f = Field{m.Rest, true}
		}
		if !f.Optional {
			required++
		}
		if f.Type == nil {
			note(key, new(Offence))
		} else if offence := c.check(f.Type, member); offence != nil {
			note(key, offence)
		}
	}
	for _, f := range m.Fields {
		if !f.Optional {
			required--
		}
	}
	if required < 0 {
		for key, f := range m.Fields {
			if !f.Optional && v.Key(key).Kind() == semantics.KindMissing {
				note(key, &Offence{wanted: f.Type})
			}
		}
	}
	return first, count
}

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
