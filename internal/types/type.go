// Package types describes sets of JSON values, and checks values against them.
// Package schema is its public face.
package types

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// A Type is the union of its members. Types may form cycles, and never change once built.
type Type struct{ Members []*Member }

// A Member is the values of one kind that a Type allows. A time may be spelled in a string.
type Member struct {
	Kind      semantics.Kind
	Enum      []semantics.Value // if not nil, the only values
	Integer   bool
	MaybeTime bool // nothing says whether the string spells a time

	Items  *Type            // of an array
	Fields map[string]Field // of an object
	Rest   *Type            // the type of its other keys; nil if it may have none
	// Unstated says that Rest is open only by default. A key close to a field is then taken for a typo.
	Unstated bool
}

// A Field is a declared key of an object.
type Field struct {
	*Type
	Optional bool
}

// A Handle hides a Field from the users of package schema. Its zero value is Any.
type Handle struct{ field Field }

// Wrap returns the handle of a field.
func Wrap(f Field) Handle { return Handle{f} }

// Unwrap returns the field of a handle.
func Unwrap(h Handle) Field {
	if h.field.Type == nil {
		h.field.Type = Any
	}
	return h.field
}

// Kinds lists the kinds of member, in the order in which they are described.
var Kinds = []semantics.Kind{
	semantics.KindObject, semantics.KindArray, semantics.KindString, semantics.KindTime, semantics.KindNumber, semantics.KindBool, semantics.KindNull,
}

// Any allows every value.
var Any = func() *Type {
	t := new(Type)
	t.Members = []*Member{
		{Kind: semantics.KindNull}, {Kind: semantics.KindBool}, {Kind: semantics.KindNumber}, {Kind: semantics.KindString, MaybeTime: true},
		{Kind: semantics.KindArray, Items: t}, {Kind: semantics.KindObject, Rest: t},
	}
	return t
}()

// Of returns the type with these members.
func Of(members ...*Member) *Type { return &Type{members} }

// OfKind returns the type of all values of a scalar kind.
func OfKind(kind semantics.Kind) *Type { return Of(&Member{Kind: kind}) }

// ArrayOf returns the type of arrays of items.
func ArrayOf(items *Type) *Type { return Of(&Member{Kind: semantics.KindArray, Items: items}) }

// EnumOf returns the type of just these values. Arrays and objects among them allow their whole kind.
func EnumOf(values []semantics.Value) *Type {
	t := new(Type)
	for _, kind := range []semantics.Kind{semantics.KindBool, semantics.KindNumber, semantics.KindString, semantics.KindTime} {
		m := &Member{Kind: kind}
		for _, v := range values {
			if v.Kind() == kind {
				m.Enum = append(m.Enum, v.Clone())
				m.MaybeTime = m.MaybeTime || v.SpellsTime()
			}
		}
		if m.Enum != nil {
			t.Members = append(t.Members, m)
		}
	}
	for _, whole := range Any.Members {
		isListed := slices.ContainsFunc(values, func(v semantics.Value) bool { return v.Kind() == whole.Kind })
		if isListed && !t.Has(whole.Kind) {
			t.Members = append(t.Members, whole)
		}
	}
	return t
}

// Union returns the type of the values that one of the types allows. A nil type has no values.
func Union(all ...*Type) *Type {
	all = slices.Compact(slices.DeleteFunc(slices.Clone(all), func(t *Type) bool { return t.IsEmpty() }))
	switch {
	case slices.Contains(all, Any):
		return Any
	case len(all) == 1:
		return all[0]
	}
	union, seen := new(Type), map[*Member]bool{}
	for _, t := range all {
		for _, m := range t.Members {
			if !seen[m] && (m.Kind >= semantics.KindArray || !slices.ContainsFunc(union.Members, m.isSameScalar)) {
				seen[m] = true
				union.Members = append(union.Members, m)
			}
		}
	}
	return union
}

func (m *Member) isSameScalar(other *Member) bool {
	return m.Kind == other.Kind && m.Integer == other.Integer && m.MaybeTime == other.MaybeTime && slices.EqualFunc(m.Enum, other.Enum, semantics.Equal)
}

// IsEmpty reports whether t allows no value.
func (t *Type) IsEmpty() bool { return t == nil || len(t.Members) == 0 }

// Has reports whether t has a member of one of the kinds.
func (t *Type) Has(kinds ...semantics.Kind) bool {
	return slices.ContainsFunc(t.Members, func(m *Member) bool { return slices.Contains(kinds, m.Kind) })
}

// MayHoldTimes reports whether t has times, or strings that may spell one.
func (t *Type) MayHoldTimes() bool {
	return slices.ContainsFunc(t.Members, func(m *Member) bool { return m.Kind == semantics.KindTime || m.MaybeTime })
}

// Elements returns the type of the elements of t's arrays.
func (t *Type) Elements() *Type {
	var all []*Type
	for _, m := range t.Members {
		all = append(all, m.Items)
	}
	return Union(all...)
}

// Meant returns what the author of t had in mind. A JSON Schema that describes
// an object or array but states no "type" also allows every other kind.
func (t *Type) Meant() *Type {
	lacks := func(whole *Member) bool { return !t.Has(whole.Kind) }
	if t == Any || slices.ContainsFunc(Any.Members, lacks) {
		return t
	}
	described := slices.DeleteFunc(slices.Clone(t.Members), func(m *Member) bool {
		return m.Kind < semantics.KindArray || m.Items == Any || m.Unstated && len(m.Fields) == 0
	})
	if len(described) == 0 {
		return t
	}
	return Of(described...)
}

// WithoutArrays returns the members of t that are not arrays.
func (t *Type) WithoutArrays() *Type {
	if t == Any || !t.Has(semantics.KindArray) {
		return t
	}
	return Of(slices.DeleteFunc(slices.Clone(t.Members), func(m *Member) bool { return m.Kind == semantics.KindArray })...)
}

// Rows returns the type of the rows in a value of t: the elements of an array, and else the value itself.
func (t *Type) Rows() *Type {
	t = t.Meant()
	return Union(t.WithoutArrays(), t.Elements().Meant().WithoutArrays())
}

// String describes t briefly, as in `"a" | "b" | null` or `array of object`.
func (t *Type) String() string { return t.describe(3) }

func (t *Type) describe(depth int) string {
	const maxNames = 12
	switch {
	case t == Any:
		return "any"
	case t.IsEmpty():
		return "nothing"
	}
	var names []string
	arrays := 0
	for _, m := range t.Members {
		if m.Enum != nil && slices.ContainsFunc(t.Members, func(whole *Member) bool { return whole.Kind == m.Kind && whole.Enum == nil }) {
			continue
		}
		if m.Kind == semantics.KindArray {
			arrays++
			if arrays > 3 {
				depth = 0 // otherwise the work would multiply at each level
			}
		}
		for _, name := range m.names(depth) {
			if len(names) <= maxNames && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	if len(names) > maxNames {
		names[maxNames] = "..."
	}
	return strings.Join(names, " | ")
}

func (m *Member) names(depth int) (names []string) {
	for _, v := range m.Enum {
		name := syntax.Brief(semantics.ReadText(v).Str(), 40)
		if v.Kind() == semantics.KindString {
			name = syntax.Quote(name)
		}
		names = append(names, name)
	}
	switch {
	case names != nil:
		return names
	case m.Integer:
		return []string{"integer"}
	case m.Kind != semantics.KindArray || depth == 0:
		return []string{m.Kind.String()}
	}
	items := m.Items.describe(depth - 1)
	if strings.Contains(items, " | ") {
		items = "(" + items + ")"
	}
	return []string{"array of " + items}
}
