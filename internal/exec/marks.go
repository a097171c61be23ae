package exec

import (
	"context"
	"slices"
	"unsafe"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/fuzzy"
	"github.com/winnow/winnow/semantics"
)

// marks is what search and tag have said of a row. Once a row has them they never change.
type marks struct {
	score   float64
	matches []Match // only for Hits
	tags    []semantics.Value
	numbers []int32 // of the tags, rising
}

// A Match is where the words of a search were found in one string.
type Match struct {
	Field string
	Item  int
	Text  string
	Spans []fuzzy.Span
}

// copyOf returns marks to be changed, given those of a row, which may have none.
func copyOf(m *marks) *marks {
	if m == nil {
		return new(marks)
	}
	return new(*m)
}

func (m *marks) size() int {
	if m == nil {
		return 0
	}
	size := int(unsafe.Sizeof(*m)) + len(m.tags)*(semantics.ValueSize+4)
	for _, match := range m.matches {
		size += int(unsafe.Sizeof(match)) + len(match.Text) + len(match.Spans)*int(unsafe.Sizeof(fuzzy.Span{}))
	}
	return size
}

func (m *marks) value(mark field.Mark) semantics.Value {
	if mark == field.Score {
		return semantics.Float(m.score)
	}
	return semantics.List(m.tags)
}

// A Hit is a row with its marks.
type Hit struct {
	Row     map[string]any
	Score   float64
	Tags    []string
	Matches []Match
}

func (m *marks) hit(row map[string]any) Hit {
	hit := Hit{Row: row}
	if m != nil {
		hit.Score, hit.Matches, hit.Tags = m.score, m.matches, slices.Grow(hit.Tags, len(m.tags))
		for _, tag := range m.tags {
			hit.Tags = append(hit.Tags, tag.Str())
		}
	}
	return hit
}

// Hits is All for rows with their marks.
func Hits[T any](ctx context.Context, q Query, convert func(Hit) T) ([]T, error) {
	q.locates = true
	return all(ctx, q, func(r *row) (T, error) {
		object, err := AsMap(r.value, 0)
		return convert(r.marks.hit(object)), err
	})
}
