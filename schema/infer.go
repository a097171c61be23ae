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
// The shapes of the rows are merged. A field that some lack is optional, and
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
	root, survey := new(summary), &survey{remaining: maxPaths}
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
	maxPaths   = 20_000
	maxKeys    = 5000 // of one object
	manyKeys   = 500  // in an object with more, the rare keys are taken for ids
	longestKey = 256
)

// A summary describes the values that the rows have held at one path.
type summary struct {
	values    int
	kinds     [semantics.KindBad]int
	truncated bool // a limit was reached, so anything may be here
	timelike  bool // some string would be a time if read as an epoch, or given a zone

	items, rest *summary
	fields      map[string]*summary
	crowded     bool // further keys go to rest
}

type survey struct{ remaining int } // how many more summaries may be made

func (s *survey) see(at *summary, v semantics.Value, depth int) {
	kind := v.Kind()
	if _, ok := v.SpelledTime(); ok {
		kind = semantics.KindTime
	} else if kind == semantics.KindString && !at.timelike {
		at.timelike = v.SpellsTime() || v.Str() != "" && v.Str()[0]-'0' <= 9 && semantics.Clock{}.Read(v).Kind() == semantics.KindTime
	}
	at.values++
	at.kinds[kind]++
	at.truncated = at.truncated || !v.IsScalar() && (depth == 2*field.MaxSegments || s.remaining <= 0 && at.kinds[kind] == 1)
	if at.truncated {
		return
	}
	for element := range v.Elements {
		s.see(s.place(&at.items), element, depth+1)
	}
	for key, member := range v.Members {
		s.see(s.member(at, key), member, depth+1)
	}
}

func (s *survey) place(at **summary) *summary {
	if *at == nil {
		*at = new(summary)
		s.remaining--
	}
	return *at
}

func (s *survey) member(object *summary, key string) *summary {
	known := object.fields[key]
	if known != nil {
		return known
	}
	if len(object.fields) >= manyKeys && object.kinds[semantics.KindObject] > 3 && !object.crowded {
		s.thinOut(object)
	}
	object.crowded = object.crowded || s.remaining <= 0 || len(object.fields) >= maxKeys
	if object.crowded || isID(key) {
		return s.place(&object.rest)
	}
	if object.fields == nil {
		object.fields = map[string]*summary{}
	}
	object.fields[strings.Clone(key)] = s.place(&known)
	return known
}

// isID reports whether a key looks like data. That includes one that is not UTF-8, which a stored schema could not list.
func isID(key string) bool {
	digits := 0
	for _, c := range []byte(key) {
		if c-'0' <= 9 {
			digits++
		}
	}
	return digits >= 5 || digits > 0 && digits == len(key) || len(key) > longestKey || !utf8.ValidString(key)
}

// thinOut treats as ids the keys that most of the objects lacked, and folds them into rest.
func (s *survey) thinOut(object *summary) {
	object.crowded = true
	for key, member := range object.fields {
		if member.values*2 < object.kinds[semantics.KindObject] {
			object.rest = s.merged(object.rest, member)
			delete(object.fields, key)
		}
	}
}

func (s *survey) merged(into, from *summary) *summary {
	switch {
	case into == nil:
		return from
	case from == nil:
		return into
	}
	s.remaining++
	into.values += from.values
	for kind, count := range from.kinds {
		into.kinds[kind] += count
	}
	// If either has stopped listing keys, a key of the other may be hidden in its rest.
	into.truncated = into.truncated || from.truncated || into.crowded || from.crowded
	into.timelike = into.timelike || from.timelike
	into.items, into.rest = s.merged(into.items, from.items), s.merged(into.rest, from.rest)
	for key, member := range from.fields {
		if into.fields == nil {
			into.fields = map[string]*summary{}
		}
		into.fields[key] = s.merged(into.fields[key], member)
	}
	return into
}

func (at *summary) conclude() *types.Type {
	if at == nil || at.truncated || len(at.fields) > maxKeys || at.values == at.kinds[semantics.KindNull] {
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
