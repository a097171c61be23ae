package winnow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// ready returns why the query cannot run.
func (q Query) ready(ctx context.Context) error {
	if err := q.Err(); err != nil || ctx != nil {
		return err
	}
	return errors.New("the context is nil")
}

// gather runs q and returns its rows, each as convert makes it.
func gather[T any](ctx context.Context, q Query, convert output.Convert[T]) ([]T, error) {
	if err := q.ready(ctx); err != nil {
		return nil, err
	}
	return exec.All(ctx, q.run, convert)
}

// Rows runs the query and returns its rows in a new slice. A map that no step
// reshaped is the very map that went in.
//
// Other rows are as encoding/json would decode them, except that an integer
// beyond ±2^53 is an int64, a uint64 or a json.Number, a count is an int, and a
// time is a time.Time.
func (q Query) Rows(ctx context.Context) ([]Row, error) { return gather(ctx, q, output.AsMap) }

// Iter runs the query each time it is ranged over, and yields the rows as they
// come. An error is the last thing it yields. Leaving the loop ends the run.
func (q Query) Iter(ctx context.Context) iter.Seq2[Row, error] { return iterate(ctx, q, output.AsMap) }

func iterate[T any](ctx context.Context, q Query, convert output.Convert[T]) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var canceled error
		err, wanted := q.ready(ctx), true
		if err == nil {
			err = exec.Each(ctx, q.run, convert, func(row T) bool {
				wanted = yield(row, nil)
				if wanted {
					canceled = ctx.Err()
				}
				return wanted && canceled == nil
			})
		}
		err = cmp.Or(err, canceled)
		if err != nil && wanted {
			var none T
			yield(none, err)
		}
	}
}

// As plans, the steps that these terminals add are checked once for each query that they follow.
var (
	firstRow = plan.Of(plan.Limit{Count: 1})
	counting = plan.Of(plan.Stats{Columns: []plan.Column{{Field: plan.Aggregate{Func: aggregate.Count().Func}}}})
)

// First returns the first row, or an error that wraps [ErrEmpty].
func (q Query) First(ctx context.Context) (Row, error) {
	// A limit bounds a sort. But a Go value may turn out bad as it becomes a
	// map, and if that is skipped, a later row is the first.
	if q.run.OnBadRow == nil || !q.mayHoldGoValues() {
		q = q.Apply(firstRow)
	}
	for row, err := range q.Iter(ctx) {
		return row, err
	}
	return nil, fmt.Errorf("first row: %w", ErrEmpty)
}

func (q Query) mayHoldGoValues() bool {
	if q.run.Pipeline.HasView { // its rows are made anew, and after any limit
		return true
	}
	switch in := q.run.Input.(type) {
	case input.Bytes, typedSlice[Row]:
		return false
	case input.Source:
		_, isReader := in.Source.(*onceReader)
		return !isReader
	}
	return true
}

// WriteJSON writes the rows to w as JSON Lines. A raw row that no step reshaped
// keeps its bytes, compacted to one line if it spanned several. Each Write
// has whole lines, and no row waits for the input after it. If the run fails,
// the rows before the failure have been written.
func (q Query) WriteJSON(ctx context.Context, w io.Writer) error { return q.write(ctx, w, false) }

// WriteTagged is like [Query.WriteJSON], but each row gains its tags as a last
// member, "$tags". Rows that Select or Aggregate made after the last
// [Query.Tag] have only their columns.
func (q Query) WriteTagged(ctx context.Context, w io.Writer) error {
	return q.write(ctx, w, q.run.Pipeline.EndsTagged())
}

func (q Query) write(ctx context.Context, w io.Writer, withTags bool) error {
	if w == nil {
		q = q.misconfigure(errors.New("the writer is nil"))
	}
	if err := q.ready(ctx); err != nil {
		return err
	}
	return exec.WriteJSON(ctx, q.run, w, withTags)
}

// Count returns how many rows the query has.
func (q Query) Count(ctx context.Context) (int, error) {
	count, err := q.Apply(counting).reduce(ctx)
	n, _ := count.Int64()
	return int(n), err
}

// Sum adds the numbers of a field exactly, and rounds once. [Query.Aggregate]
// gives an integer that is too large for a float64 unrounded.
func (q Query) Sum(ctx context.Context, field string) (float64, error) {
	return q.number(ctx, aggregate.Sum(field))
}

// Avg returns the mean of a field's numbers. Over none, the error wraps [ErrEmpty].
func (q Query) Avg(ctx context.Context, field string) (float64, error) {
	return q.number(ctx, aggregate.Avg(field))
}

// Min returns the least of a field's numbers. Over none, the error wraps
// [ErrEmpty]. For times, use [Query.Aggregate].
func (q Query) Min(ctx context.Context, field string) (float64, error) {
	return q.number(ctx, aggregate.Min(field))
}

// Max is like [Query.Min], for the greatest.
func (q Query) Max(ctx context.Context, field string) (float64, error) {
	return q.number(ctx, aggregate.Max(field))
}

func (q Query) number(ctx context.Context, spec aggregate.Spec) (float64, error) {
	switch v, err := q.Aggregate(spec).reduce(ctx); {
	case err != nil:
		return 0, err
	case v.IsNull():
		return 0, fmt.Errorf("%s(%s): %w", spec.Func, spec.Field, ErrEmpty)
	case v.Kind() != semantics.KindNumber:
		return 0, fmt.Errorf("%s(%s) is %s, not a number: for times, use Aggregate", spec.Func, spec.Field, v.Describe())
	default:
		f, _ := v.Float()
		return f, nil
	}
}

// reduce runs a query that ends in one aggregate.
func (q Query) reduce(ctx context.Context) (semantics.Value, error) {
	if err := q.ready(ctx); err != nil {
		return semantics.Value{}, err
	}
	return exec.Reduce(ctx, q.run)
}
