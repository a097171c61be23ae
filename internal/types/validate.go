package types

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/semantics"
)

// An Offence is where and how a value breaks a type.
type Offence struct {
	value  semantics.Value
	wanted *Type // nil if no key may be here

	key     string // the key or index that leads to inner, if the offence lies deeper
	isIndex bool
	inner   *Offence
	depth   int
	isFault bool // it ends the whole check, which on a cyclic value would otherwise explore every branch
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
	return &Offence{key: key, isIndex: isIndex, inner: o, depth: o.depth + 1, isFault: o.isFault}
}

// Validate returns nil if t allows v.
func (t *Type) Validate(v semantics.Value) *Offence {
	arena := arenas.Get().(*[]node)
	*arena = append(*arena, node{value: v, arena: arena})
	offence := (*arena)[0].check(t)
	clear(*arena)
	*arena = (*arena)[:0]
	if cap(*arena) <= maxPooledNodes {
		arenas.Put(arena)
	}
	return offence
}

var arenas = sync.Pool{New: func() any { return new([]node) }}

const maxPooledNodes = 4096

// A node is a value inside a row. It memoises its result for each type, since
// otherwise each member of a union would check it again, which takes exponential time.
type node struct {
	key     string
	value   semantics.Value
	depth   int
	arena   *[]node // holds all the nodes of the row
	members []node
	first   verdict
	further []verdict
}

type verdict struct {
	on      *Type
	offence *Offence
}

func (p *node) check(t *Type) *Offence {
	switch v := p.value; {
	case t == Any:
		return nil
	case v.IsScalar() && t.allowsScalar(v):
		return nil
	case v.IsScalar() || !t.Has(v.Kind()):
		return &Offence{value: v, wanted: t}
	case p.depth == jsontext.MaxDepth && v.Raw() == "":
		return &Offence{value: semantics.Faulty(semantics.ErrTooDeep), wanted: t, isFault: true}
	}
	if p.first.on == nil {
		p.open()
		p.first = verdict{t, p.choose(t)}
	}
	if p.first.on == t {
		return p.first.offence
	}
	i := slices.IndexFunc(p.further, func(v verdict) bool { return v.on == t })
	if i < 0 {
		i = len(p.further)
		p.further = append(p.further, verdict{t, p.choose(t)})
	}
	return p.further[i].offence
}

func (p *node) open() {
	nodes := *p.arena
	for element := range p.value.Elements {
		nodes = append(nodes, node{value: element, depth: p.depth + 1, arena: p.arena})
	}
	for key, member := range p.value.Members {
		nodes = append(nodes, node{key: key, value: member, depth: p.depth + 1, arena: p.arena})
	}
	p.members = nodes[len(*p.arena):]
	*p.arena = nodes
}

// choose tries the members of t that best fit p's keys and scalars. If none allows p, the closest explains why.
func (p *node) choose(t *Type) (closest *Offence) {
	candidates := slices.DeleteFunc(append(make([]*Member, 0, 4), t.Members...), func(m *Member) bool { return m.Kind != p.value.Kind() })
	if len(candidates) > 1 && p.value.Kind() == semantics.KindObject {
		candidates = p.likeliest(candidates)
	}
	fewest := math.MaxInt
	for _, m := range candidates {
		first, count := p.against(m, true)
		if count == 0 || first.isFault {
			return first
		}
		if count < fewest || count == fewest && first.depth > closest.depth {
			closest, fewest = first, count
		}
	}
	return closest
}

// likeliest returns the objects with the fewest offences among the keys and scalars.
func (p *node) likeliest(objects []*Member) (best []*Member) {
	fewest := math.MaxInt
	for _, m := range objects {
		_, count := p.against(m, false)
		if count < fewest {
			best, fewest = best[:0], count
		}
		if count == fewest {
			best = append(best, m)
		}
	}
	return best
}

// against returns the first offence against an array or object, and how many
// keys offend. Unless deep, it only counts, and looks no further than scalars.
func (p *node) against(m *Member, deep bool) (first *Offence, count int) {
	if m.Kind == semantics.KindArray {
		for i := range p.members {
			if offence := p.members[i].check(m.Items); offence != nil {
				return offence.under(strconv.Itoa(i), true), 1
			}
		}
		return nil, 0
	}
	report := func(key string, offence *Offence) {
		count++
		if deep && (first == nil || key < first.key) {
			first = offence.under(key, false)
		}
	}
	lacking := 0
	for _, f := range m.Fields {
		if !f.Optional {
			lacking++
		}
	}
	for i := range p.members {
		member := &p.members[i]
		f, declared := m.Fields[member.key]
		if !declared {
			f.Type = m.Rest
		} else if !f.Optional {
			lacking--
		}
		if f.Type == nil {
			report(member.key, undeclared)
		} else if deep || member.value.IsScalar() {
			if offence := member.check(f.Type); offence != nil && offence.isFault {
				return offence.under(member.key, false), 1
			} else if offence != nil {
				report(member.key, offence)
			}
		}
	}
	if !deep || lacking == 0 {
		return first, count + lacking
	}
	for key, f := range m.Fields {
		if !f.Optional && !slices.ContainsFunc(p.members, func(member node) bool { return member.key == key }) {
			report(key, &Offence{wanted: f.Type})
		}
	}
	return first, count
}

var undeclared = new(Offence)

// rfc3339 also has what JSON Schema calls a date-time and winnow does not: leap seconds, and instants outside its years.
var rfc3339 = lazyregexp.New(`^(?i)(\d{4}-\d\d-\d\d.\d\d:\d\d:60|(000[01]|9999)-\d\d-\d\d.\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)$`)

func (t *Type) allowsScalar(v semantics.Value) bool {
	return slices.ContainsFunc(t.Members, func(m *Member) bool { return m.allowsScalar(v) })
}

func (m *Member) allowsScalar(v semantics.Value) bool {
	if m.Kind == semantics.KindTime {
		text := v.Str()
		v, _ = v.SpelledTime()
		if v.Kind() != semantics.KindTime {
			return m.Enum == nil && rfc3339().MatchString(text)
		}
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
