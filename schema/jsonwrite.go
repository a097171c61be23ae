package schema

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

// stored is a JSON Schema, in the order in which its keywords are written.
type stored struct {
	Dialect    string             `json:"$schema,omitempty"`
	Ref        string             `json:"$ref,omitempty"`
	Type       typeList           `json:"type,omitempty"`
	Format     string             `json:"format,omitempty"`
	Comment    string             `json:"$comment,omitempty"`
	Enum       []any              `json:"enum,omitzero"`
	Items      *stored            `json:"items,omitempty"`
	Properties map[string]*stored `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
	Rest       any                `json:"additionalProperties,omitempty"`
	AnyOf      []*stored          `json:"anyOf,omitempty"`
	Defs       map[string]*stored `json:"$defs,omitempty"`
}

// maybeTime is the $comment on a string that a query may also treat as a time, for which JSON Schema has no keyword.
const maybeTime = "may spell a time"

type typeList []string

func (l typeList) MarshalJSON() ([]byte, error) {
	if len(l) == 1 {
		return json.Marshal(l[0])
	}
	return json.Marshal([]string(l))
}

// MarshalJSON writes s as JSON Schema, draft 2020-12.
func (s Schema) MarshalJSON() ([]byte, error) {
	w := &writer{uses: map[*types.Member]int{}, names: map[*types.Member]string{}, defs: map[string]*stored{}}
	w.count(s.field().Type)
	root := w.union(s.field().Type)
	root.Dialect, root.Defs = "https://json-schema.org/draft/2020-12/schema", w.defs
	return json.Marshal(root)
}

// A writer puts each array or object that is used more than once under "$defs", which also closes cycles.
type writer struct {
	uses  map[*types.Member]int
	names map[*types.Member]string
	defs  map[string]*stored
	depth int
}

func (w *writer) count(t *types.Type) {
	if t == nil || t == types.Any {
		return
	}
	for _, m := range t.Members {
		w.uses[m]++
		if w.uses[m] == 1 {
			w.count(m.Items)
			w.count(m.Rest)
			for _, f := range m.Fields {
				w.count(f.Type)
			}
		}
	}
}

func (w *writer) union(t *types.Type) *stored {
	if t == types.Any {
		return new(stored)
	}
	var choices []*stored
	for _, m := range t.Members {
		choice := w.member(m)
		// Keywords apply to one kind each, so a plain kind can join the schema of another.
		host := slices.IndexFunc(choices, func(c *stored) bool {
			return c.Type != nil && c.Enum == nil && !slices.Contains(c.Type, m.Kind.String()) && (!m.Integer || !slices.Contains(c.Type, "integer"))
		})
		if host >= 0 && m.Kind < semantics.KindTime && m.Enum == nil {
			choices[host].Comment = cmp.Or(choices[host].Comment, choice.Comment)
			choices[host].Type = append(choices[host].Type, choice.Type...)
		} else {
			choices = append(choices, choice)
		}
	}
	switch len(choices) {
	case 0:
		return &stored{Enum: []any{}}
	case 1:
		return choices[0]
	}
	return &stored{AnyOf: choices}
}

func (w *writer) member(m *types.Member) *stored {
	const deepest = 32 // far within what a reader of JSON allows
	defer func(outer int) { w.depth = outer }(w.depth)
	w.depth++
	if m.Kind < semantics.KindArray || w.uses[m] == 1 && w.depth <= deepest {
		return w.inline(m)
	}
	name, begun := w.names[m]
	if !begun {
		name = m.Kind.String() + strconv.Itoa(len(w.names)+1)
		w.names[m] = name
		w.depth = 0
		w.defs[name] = w.inline(m)
	}
	return &stored{Ref: "#/$defs/" + name}
}

func (w *writer) inline(m *types.Member) *stored {
	s := &stored{Type: typeList{m.Kind.String()}}
	for _, v := range m.Enum {
		value, _ := v.Any() // a scalar has no fault
		if f, ok := value.(float64); ok && (math.IsNaN(f) || math.IsInf(f, 0)) {
			return &stored{Type: s.Type} // JSON cannot list it
		}
		s.Enum = append(s.Enum, value)
	}
	switch {
	case m.Integer:
		s.Type[0] = "integer"
	case m.Kind == semantics.KindTime:
		s.Type[0], s.Format = "string", "date-time"
	case m.MaybeTime && m.Enum == nil:
		s.Comment = maybeTime
	case m.Kind == semantics.KindArray && m.Items != types.Any:
		s.Items = w.union(m.Items)
	case m.Kind == semantics.KindObject:
		w.object(m, s)
	}
	return s
}

func (w *writer) object(m *types.Member, s *stored) {
	s.Properties = make(map[string]*stored, len(m.Fields))
	for _, key := range slices.Sorted(maps.Keys(m.Fields)) {
		s.Properties[key] = w.union(m.Fields[key].Type)
		if !m.Fields[key].Optional {
			s.Required = append(s.Required, key)
		}
	}
	switch {
	case m.Unstated:
	case m.Rest == nil || m.Rest == types.Any:
		s.Rest = m.Rest != nil
	default:
		s.Rest = w.union(m.Rest)
	}
}
