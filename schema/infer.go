package schema

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

// Infer returns a schema that every one of the rows fits. A row is a map, a
// struct, a json.RawMessage or any other Go value that is a JSON object.
//
// The layouts of the rows are merged. A field that some lack is optional, and
// one whose strings all spell times is a time. Keys that look like ids are not
// listed, and make their object a [Map]. Nothing becomes an enum or an integer,
// and where the rows hold only null, [] or {}, anything is allowed.
func Infer[T any](rows []T) (Schema, error) {
	if _, ok := any(rows).([]byte); ok {
		return Schema{}, errors.New("these are bytes, not rows: for raw JSON, use InferFrom(winnow.FromBytes(data).Iter(ctx))")
	}
	return InferFrom(func(yield func(T, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	})
}

// InferFrom is like [Infer] for a stream, such as the Iter of a query over raw JSON. It keeps no row.
func InferFrom[T any](rows iter.Seq2[T, error]) (Schema, error) {
	root, survey := new(sighting), &survey{room: mostPlaces}
	for row, err := range rows {
		v := semantics.Of(row)
		switch fault := v.Check(); {
		case err != nil:
			return Schema{}, err
		case fault != nil:
			return Schema{}, fmt.Errorf("row %d: %w", root.values+1, fault)
		case v.Kind() != semantics.KindObject:
			return Schema{}, fmt.Errorf("row %d: a row must be an object, and this is of kind %s", root.values+1, v.Kind())
		}
		survey.see(root, v, 0)
	}
	if root.values == 0 {
		return Schema{}, errors.New("there are no rows to infer a schema from")
	}
	return wrap(root.conclude()), nil
}

// The bounds on an inferred schema.
const (
	mostPlaces = 20_000
	mostKeys   = 5000 // of one object
	manyKeys   = 500  // past which the rare ones are taken for ids
	longestKey = 256
)

// A sighting is what the rows have held at one place.
type sighting struct {
	values   int
	kinds    [semantics.KindBad]int
	untold   bool // it was past a bound, so anything may be here
	timelike bool // a string was a time only as an epoch, or given its zone

	items, rest *sighting
	fields      map[string]*sighting
	crowded     bool // further keys go to rest
}

type survey struct{ room int }

func (s *survey) see(at *sighting, v semantics.Value, depth int) {
	kind := v.Kind()
	if _, ok := v.SpelledTime(); ok {
		kind = semantics.KindTime
	} else if kind == semantics.KindString && !at.timelike {
		at.timelike = v.SpellsTime() || v.Str() != "" && v.Str()[0]-'0' <= 9 && semantics.Clock{}.Read(v).Kind() == semantics.KindTime
	}
	at.values++
	at.kinds[kind]++
	if at.untold = at.untold || !v.IsScalar() && (depth == 2*field.MaxSegments || s.room <= 0 && at.kinds[kind] == 1); at.untold {
		return
	}
	for element := range v.Elements {
		s.see(s.place(&at.items), element, depth+1)
	}
	for key, member := range v.Members {
		s.see(s.member(at, key), member, depth+1)
	}
}

func (s *survey) place(at **sighting) *sighting {
	if *at == nil {
		*at = new(sighting)
		s.room--
	}
	return *at
}

func (s *survey) member(object *sighting, key string) *sighting {
	known := object.fields[key]
	if known != nil {
		return known
	}
	if len(object.fields) >= manyKeys && object.kinds[semantics.KindObject] > 3 && !object.crowded {
		s.thinOut(object)
	}
	if object.crowded = object.crowded || s.room <= 0 || len(object.fields) >= mostKeys; object.crowded || isID(key) {
		return s.place(&object.rest)
	}
	if object.fields == nil {
		object.fields = map[string]*sighting{}
	}
	object.fields[strings.Clone(key)] = s.place(&known)
	return known
}

// isID also takes a key that is not UTF-8, which a stored schema could not list.
func isID(key string) bool {
	digits := 0
	for _, c := range []byte(key) {
		if c-'0' <= 9 {
			digits++
		}
	}
	return digits >= 5 || digits > 0 && digits == len(key) || len(key) > longestKey || !utf8.ValidString(key)
}

// thinOut takes the keys that most of the objects lacked for ids.
func (s *survey) thinOut(object *sighting) {
	object.crowded = true
	for key, member := range object.fields {
		if member.values*2 < object.kinds[semantics.KindObject] {
			object.rest = s.merged(object.rest, member)
			delete(object.fields, key)
		}
	}
}

func (s *survey) merged(into, from *sighting) *sighting {
	switch {
	case into == nil:
		return from
	case from == nil:
		return into
	}
	s.room++
	into.values += from.values
	for kind, count := range from.kinds {
		into.kinds[kind] += count
	}
	// A key that one lists may be among the rest of a crowded other.
	into.untold = into.untold || from.untold || into.crowded || from.crowded
	into.timelike = into.timelike || from.timelike
	into.items, into.rest = s.merged(into.items, from.items), s.merged(into.rest, from.rest)
	for key, member := range from.fields {
		if into.fields == nil {
			into.fields = map[string]*sighting{}
		}
		into.fields[key] = s.merged(into.fields[key], member)
	}
	return into
}

func (at *sighting) conclude() *types.Type {
	if at == nil || at.untold || len(at.fields) > mostKeys || at.values == at.kinds[semantics.KindNull] {
		return types.Any
	}
	t := new(types.Type)
	for _, kind := range types.Kinds {
		if at.kinds[kind] == 0 && (kind != semantics.KindTime || !at.timelike) {
			continue
		}
		m := &types.Member{Kind: kind}
		switch kind {
		case semantics.KindArray:
			m.Items = at.items.conclude()
		case semantics.KindObject:
			m.Fields = map[string]types.Field{}
			for key, member := range at.fields {
				m.Fields[key] = types.Field{Type: member.conclude(), Optional: member.values < at.kinds[kind]}
			}
			if at.rest != nil || len(at.fields) == 0 {
				m.Rest = at.rest.conclude()
			}
		}
		t.Members = append(t.Members, m)
	}
	return t
}
