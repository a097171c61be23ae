package exec

import (
	"context"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/semantics"
)

// Each runs q, and yields every row as convert makes it, until yield returns
// false. convert may run on any goroutine, must copy what it keeps of the row,
// and fails if the row is bad. position is the row's place in a Slice, from 1.
func Each[T any](ctx context.Context, q Query, convert func(row semantics.Value, position int) (T, error), yield func(T) bool) error {
	return each(ctx, q, func(r *row) (T, error) { return convert(r.value, r.line) }, yield)
}

func each[T any](ctx context.Context, q Query, convert func(*row) (T, error), yield func(T) bool) error {
	return execute(ctx, q, func(r *run, _ layout) stage { return &output[T]{run: r, convert: convert, yield: yield} })
}

// All is Each for a caller that wants every row, in a slice that is never nil.
func All[T any](ctx context.Context, q Query, convert func(row semantics.Value, position int) (T, error)) ([]T, error) {
	return all(ctx, q, func(r *row) (T, error) { return convert(r.value, r.line) })
}

func all[T any](ctx context.Context, q Query, convert func(*row) (T, error)) ([]T, error) {
	expected, err := q.expected()
	if err != nil {
		return nil, err
	}
	rows := make([]T, 0, expected)
	err = each(ctx, q, convert, func(row T) bool {
		if len(rows) == cap(rows) {
			rows = grown(rows, 8)
		}
		rows = append(rows, row)
		return true
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Reduce runs a query that ends in one aggregate with no keys, and returns its value.
func Reduce(ctx context.Context, q Query) (semantics.Value, error) {
	results, err := all(ctx, q, func(r *row) (semantics.Value, error) { return r.value.Column(0), nil })
	if err != nil || len(results) == 0 { // the one row may have been bad
		return semantics.Value{}, err
	}
	return results[0], nil
}

// AsMap is the conversion to a map: the original one, if the row is one.
func AsMap(row semantics.Value, _ int) (map[string]any, error) {
	object, bad := asMap(row)
	if bad != nil {
		return nil, bad.err
	}
	return object, nil
}

type output[T any] struct {
	holdsNoRows
	run     *run
	convert func(*row) (T, error)
	yield   func(T) bool
}

func (o *output[T]) push(r *row) error {
	converted, err := o.convert(r)
	switch {
	case err != nil:
		return &badRow{err: err}
	case !o.yield(converted):
		return errEnough
	}
	return nil
}

func (o *output[T]) share() share {
	s := &outputShare[T]{whole: o}
	s.output = output[T]{convert: o.convert, yield: func(converted T) bool {
		s.rows = append(s.rows, converted)
		return true
	}}
	return s
}

type outputShare[T any] struct {
	output[T]
	whole  *output[T]
	rows   []T
	handed int
	_      padding
}

func (s *outputShare[T]) begin()     { s.rows, s.handed = s.rows[:0], 0 }
func (s *outputShare[T]) end()       {}
func (s *outputShare[T]) ready() int { return len(s.rows) }

func (s *outputShare[T]) push(r *row) error {
	if err := r.hold(r.size(), overInBatch); err != nil {
		return err
	}
	return s.output.push(r)
}

func (s *outputShare[T]) handOver(upTo, _ int) error {
	for ; s.handed < min(upTo, len(s.rows)); s.handed++ {
		if s.whole.run.halted.Load() {
			return errHalted
		}
		if !s.whole.yield(s.rows[s.handed]) {
			return errEnough
		}
	}
	return nil
}

// A Group is the rows that share a key.
type Group struct {
	Key  []semantics.Value
	Rows []map[string]any
}

// Groups runs q, and groups the rows that come out.
func Groups(ctx context.Context, q Query, by []*expr.Expr) ([]Group, error) {
	if _, err := q.expected(); err != nil {
		return nil, err
	}
	var g gatherer
	q.outputReads = by
	err := execute(ctx, q, func(_ *run, rows layout) stage {
		g.grouping = newGrouping(newGetters(by, rows))
		return &g
	})
	return g.groups, err
}

type gatherer struct {
	holdsNoRows
	grouping
	groups []Group
}

func (g *gatherer) push(r *row) error {
	object, bad := asMap(r.value)
	if bad != nil {
		return bad
	}
	joined, err := g.join(r, nil)
	if err != nil {
		return err
	}
	for _, group := range joined {
		if group == len(g.groups) {
			g.groups = append(g.groups, Group{Key: g.shownBy(group)})
		}
		g.groups[group].Rows = append(g.groups[group].Rows, object)
	}
	return nil
}
