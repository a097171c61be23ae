package schema

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

// FromJSONSchema reads a JSON Schema of draft 4 or later, or a schema object of OpenAPI.
//
// It models type, properties, required, items, additionalProperties, enum,
// const, format: date-time, nullable, allOf, anyOf, oneOf and a $ref within
// the document. Any other keyword only widens the result, which so allows
// every value that the document does.
//
// An object that does not state additionalProperties may have other keys, but
// a query for one that is a slip away from a listed key is refused as a typo.
func FromJSONSchema(data []byte) (Schema, error) {
	root, err := readDocument(data)
	if err != nil {
		return Schema{}, fmt.Errorf("JSON Schema: %w", err)
	}
	m := &merger{merged: map[string]*types.Type{}, work: maxWork + len(data)}
	t := m.merge(root)
	for ; len(m.pending) > 0; m.pending = m.pending[1:] {
		m.pending[0]()
	}
	return wrap(t), nil
}

// UnmarshalJSON is FromJSONSchema.
func (s *Schema) UnmarshalJSON(data []byte) (err error) {
	*s, err = FromJSONSchema(data)
	return err
}

// Merging can take exponential work. Past these bounds the result is widened instead.
const (
	maxWork    = 1 << 20
	maxChoices = 4096
	maxNesting = 128
)

// A conjunction is a list of nodes that a value must all fit, ignoring their allOf and anyOf.
type conjunction []*node

// A merger turns the nodes of a document into types, with one type for each distinct conjunction.
type merger struct {
	merged  map[string]*types.Type
	pending []func()
	work    int
}

// merge returns the type of the values that fit all the nodes. Its items and fields are filled in later, to allow cycles.
func (m *merger) merge(nodes ...*node) *types.Type {
	var all []*types.Type
	for _, c := range m.expand(&node{allOf: slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })}, nil) {
		slices.SortFunc(c, func(a, b *node) int { return cmp.Compare(a.id, b.id) })
		c = slices.Compact(c)
		var key []byte
		for _, n := range c {
			key = binary.AppendUvarint(key, uint64(n.id))
		}
		if m.merged[string(key)] == nil {
			m.merged[string(key)] = m.typeOf(c)
		}
		all = append(all, m.merged[string(key)])
	}
	return types.Union(all...)
}

// allowsAll reports whether n's own keywords allow everything.
func (n *node) allowsAll() bool {
	return !n.never && n.kinds == nil && n.enum == nil && n.format == "" && n.items == nil && n.rest == nil && len(n.properties)+len(n.required) == 0
}

var onlyNull = &node{id: -1, kinds: []string{"null"}}

// expand returns a node in disjunctive normal form: a value must fit one of the conjunctions.
func (m *merger) expand(n *node, above []*node) []conjunction {
	alternatives := []conjunction{nil}
	m.work--
	if m.work < 0 || len(above) > maxNesting || slices.Contains(above, n) {
		return alternatives
	}
	above = append(above, n)
	if !n.allowsAll() {
		alternatives[0] = conjunction{n}
	}
	for _, child := range n.allOf {
		alternatives = m.product(alternatives, m.expand(child, above))
	}
	for _, choices := range n.anyOf {
		var either []conjunction
		for _, choice := range choices {
			either = append(either, m.expand(choice, above)...)
		}
		alternatives = m.product(alternatives, either)
	}
	if n.nullable {
		alternatives = append(alternatives, conjunction{onlyNull})
	}
	return alternatives
}

func (m *merger) product(alternatives, others []conjunction) (both []conjunction) {
	if len(alternatives) > maxChoices/len(others) || m.work < 0 {
		return []conjunction{nil}
	}
	for _, alternative := range alternatives {
		for _, other := range others {
			both = append(both, slices.Concat(alternative, other))
			m.work -= len(alternative) + len(other)
		}
	}
	return both
}

func (c conjunction) allows(names ...string) bool {
	return !slices.ContainsFunc(c, func(n *node) bool {
		return n.never || n.kinds != nil && !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(n.kinds, name) })
	})
}

func (m *merger) typeOf(c conjunction) *types.Type {
	if len(c) == 0 {
		return types.Any
	}
	t := new(types.Type)
	for _, kind := range types.Kinds {
		member := &types.Member{Kind: kind}
		switch {
		case kind == semantics.KindNumber && !c.allows("number") && c.allows("number", "integer"):
			member.Integer = true
		case !c.allows(kind.String()) || kind == semantics.KindTime:
			continue
		case kind == semantics.KindString:
			c.readFormats(member)
		case kind >= semantics.KindArray:
			m.pending = append(m.pending, func() { m.fill(member, c) })
		}
		t.Members = append(t.Members, member)
	}
	for _, n := range c {
		for _, values := range n.enum {
			m.work -= len(values)
			t = restricted(t, values)
		}
	}
	return t
}

func (c conjunction) readFormats(member *types.Member) {
	for _, n := range c {
		member.MaybeTime = member.MaybeTime || n.format != ""
		if n.format == "date-time" {
			member.Kind = semantics.KindTime
		}
	}
}

// restricted returns the part of t that is among the values.
func restricted(t *types.Type, values []semantics.Value) *types.Type {
	return types.EnumOf(slices.DeleteFunc(slices.Clone(values), func(v semantics.Value) bool {
		return !v.IsScalar() && !t.Has(v.Kind()) || v.IsScalar() && t.Validate(v) != nil
	}))
}

func (m *merger) fill(member *types.Member, c conjunction) {
	each := func(child func(*node) *node) *types.Type {
		children := make([]*node, len(c))
		for i, n := range c {
			children[i] = child(n)
		}
		m.work -= len(c)
		return m.merge(children...)
	}
	if member.Kind == semantics.KindArray {
		member.Items = each(func(n *node) *node { return n.items })
		return
	}
	if m.work < 0 {
		member.Rest = types.Any
		return
	}
	var keys []string
	required := map[string]bool{}
	for _, n := range c {
		keys = slices.AppendSeq(append(keys, n.required...), maps.Keys(n.properties))
		for _, key := range n.required {
			required[key] = true
		}
	}
	slices.Sort(keys)
	member.Fields = map[string]types.Field{}
	for _, key := range slices.Compact(keys) {
		member.Fields[key] = types.Field{Type: each(func(n *node) *node { return cmp.Or(n.properties[key], n.rest) }), Optional: !required[key]}
	}
	member.Unstated = !slices.ContainsFunc(c, func(n *node) bool { return n.rest != nil })
	if rest := each(func(n *node) *node { return n.rest }); !rest.IsEmpty() {
		member.Rest = rest
	}
}
