package winnow

import (
	"context"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/fuzzy"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// Search keeps the rows in which each word of text is a subsequence of a string
// in one of the fields, ignoring case. The best come first, and ties keep their
// order. A text with no words keeps every row.
//
// A field may end in a weight, as in "title^2", which multiplies its scores.
// Later steps can read the field "$score". With a [Query.Limit] next, only that
// many rows are held.
func (q Query) Search(text string, fields ...string) Query {
	weighted, err := syntax.ParseEach(fields, plan.ParseWeighted)
	return q.fail(err).add(plan.Search{Text: strings.ToValidUTF8(text, "\uFFFD"), Fields: weighted})
}

// A Hit is a row, with what [Query.Search] and [Query.Tag] found.
type Hit struct {
	Row     Row
	Score   float64 // of the last search: above 0, and at most the highest weight
	Tags    []string
	Matches []Match // of the last search, in the order of its fields
}

// A Match says where a search found words in one string.
type Match struct {
	Field string
	Item  int    // which of the field's items, from 0
	Text  string // that item
	Spans []Span // in order, and not touching
}

// A Span is the bytes Text[Start:End] of a [Match].
type Span = fuzzy.Span

// Hits is like [Query.Rows], with the score, tags and matches of each row.
// These pass through Select, and end at Aggregate.
func (q Query) Hits(ctx context.Context) ([]Hit, error) {
	q.run.Locates = true
	return gather(ctx, q, func(r *row.Row) (Hit, error) {
		object, err := output.AsMap(r)
		return newHit(object, r.Marks), err
	})
}

func newHit(object Row, marks *row.Marks) Hit {
	if marks == nil {
		return Hit{Row: object}
	}
	hit := Hit{Row: object, Score: marks.Score, Tags: slices.Grow([]string(nil), len(marks.Tags))}
	for _, tag := range marks.Tags {
		hit.Tags = append(hit.Tags, tag.Str())
	}
	for _, match := range marks.Matches {
		match.Spans = slices.Clone(match.Spans) // a pager keeps the original
		hit.Matches = append(hit.Matches, Match(match))
	}
	return hit
}
