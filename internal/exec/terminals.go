package exec

import (
	"cmp"
	"context"
	"io"

	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Each runs q, and yields every row as convert makes it, until yield returns false.
func Each[T any](ctx context.Context, q Query, convert output.Convert[T], yield func(T) bool) error {
	return Run(ctx, q, func(run *pipeline.Run, _ eval.Scope) pipeline.Operator { return output.Each(run, convert, yield) })
}

// All is Each for a caller that wants every row, in a slice that is never nil.
func All[T any](ctx context.Context, q Query, convert output.Convert[T]) ([]T, error) {
	expected, err := q.Expected()
	if err != nil {
		return nil, err
	}
	q = q.Snapshot()
	if slice, isSlice := input.AsSlice(q.Input); isSlice && q.keepsRows() {
		expected = slice.Len()
	}
	rows := make([]T, 0, expected)
	err = Each(ctx, q, convert, func(next T) bool {
		if len(rows) == cap(rows) {
			rows = mem.Grow(rows, 8)
		}
		rows = append(rows, next)
		return true
	})
	if err != nil {
		return nil, err
	}
	return rows, nil
}

// Reduce runs a query that ends in one aggregate with no keys, and returns its value.
func Reduce(ctx context.Context, q Query) (semantics.Value, error) {
	results, err := All(ctx, q, func(r *row.Row) (semantics.Value, error) { return r.Value.Column(0), nil })
	if err != nil || len(results) == 0 { // the one row may have been bad
		return semantics.Value{}, err
	}
	return results[0], nil
}

// Groups runs q, and groups the rows that come out. If elements is not nil, it has what convert would give for each row of
// the input, or is empty if that is in the slots of a keyed index.
func Groups[T any](ctx context.Context, q Query, by []*expr.Expr, convert output.Convert[T], elements *[]T) (groups []output.Group[T], err error) {
	if _, err := q.Expected(); err != nil {
		return nil, err
	}
	q.readLast = by
	err = Run(ctx, q, func(run *pipeline.Run, scope eval.Scope) pipeline.Operator {
		keys := eval.NewGetters(by, scope)
		if from, isIndexed := scope.Index.(*index.Scan); isIndexed && scope.InBatches && elements != nil {
			if gatherer := output.GroupElements(run, from, keys, *elements, &groups); gatherer != nil {
				return gatherer
			}
		}
		return output.GroupBy(run, keys, convert, &groups)
	})
	return groups, err
}

// WriteJSON runs q and writes its rows as JSON Lines. If the run fails, the rows before that are written.
func WriteJSON(ctx context.Context, q Query, to io.Writer, withTags bool) error {
	var w *output.Writer
	err := Run(ctx, q, func(run *pipeline.Run, _ eval.Scope) pipeline.Operator {
		w = output.NewWriter(run, to, withTags)
		return w
	})
	if w == nil {
		return err
	}
	return cmp.Or(err, w.EndBatch())
}
