package winnow

import (
	"context"
	"errors"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// Grouped is a query with keys to group by. It goes on with [Grouped.Aggregate]
// or ends with [Grouped.Groups].
type Grouped struct {
	query Query
	by    []plan.Column
}

// GroupBy groups the rows, in the order first seen. A key is a field, with an
// optional trailing " as name". Null and missing are two groups, and a row
// joins a group for each distinct element of an array.
//
// Before [Grouped.Aggregate], one key may be "window(time, 1m)" or "window(time, 1m, 10s)",
// as the text of a query has it. The groups then come a window at a time: see [Query.Lateness].
func (q Query) GroupBy(keys ...string) Grouped {
	by, err := syntax.ParseEach(keys, parseKey)
	if len(keys) == 0 {
		err = errors.New("GroupBy needs a key")
	}
	return Grouped{q.fail(err), by}
}

// Err is like [Query.Err].
func (g Grouped) Err() error { return g.withKeys().Err() }

// withKeys returns the query with a last step for the keys, to be checked and not run.
func (g Grouped) withKeys() Query {
	q := g.query
	if q.err == nil {
		q.run.Pipeline, q.err = q.run.Pipeline.WithKeys(g.by)
		q.err = refusal(q.err)
	}
	return q
}

// Aggregate gives one row for each group: its keys, then the aggregates.
func (g Grouped) Aggregate(aggregates ...aggregate.Spec) Query {
	return g.query.stats(g.by, aggregates)
}

// A Group is the rows that share a key.
type Group struct {
	Key  []any // a value for each key of GroupBy, or Missing
	Rows []Row
}

type missing struct{}

func (missing) String() string { return "missing" }

func (missing) MarshalJSON() ([]byte, error) { return []byte("null"), nil }

// Missing stands for a field that a row does not have, which is not the same as null.
var Missing = missing{}

// Groups runs the query and returns the groups, each with its rows in order.
func (g Grouped) Groups(ctx context.Context) ([]Group, error) {
	return groups(ctx, g, output.AsMap, func(key []any, rows []Row) Group { return Group{key, rows} })
}

func groups[T, G any](ctx context.Context, g Grouped, convert output.Convert[T], newGroup func(key []any, rows []T) G) ([]G, error) {
	keyed := g.withKeys()
	if err := keyed.ready(ctx); err != nil {
		return nil, err
	}
	steps := keyed.run.Pipeline.Steps
	var elements *[]T
	if slice, ok := g.query.run.Input.(typedSlice[T]); ok {
		elements = &slice.given
	}
	found, err := exec.Groups(ctx, g.query.run, steps[len(steps)-1].Fields, convert, elements)
	if err != nil {
		return nil, err
	}
	made := make([]G, len(found))
	for i, group := range found {
		key := make([]any, len(g.by))
		for k, v := range group.Key {
			key[k] = export(v)
		}
		made[i] = newGroup(key, group.Rows)
	}
	return made, nil
}
