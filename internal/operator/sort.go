package operator

import (
	"bytes"
	"math"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() { define(plan.Sort{}, definition{compile: compileSort, newKeyer: newSortKeyer}) }

func compileSort(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	// Only an ordering that runs the steps ahead first is sure to hold no more than gets through them.
	if c.keepsColumns(scope) && !n.Unordered && (n.Ahead == nil && n.LimitBy == nil || c.Run.MaxHeldBytes == 0) {
		if ranks := ranksOf(c.Index, n.Steps); ranks != nil {
			scope.InBatches = false
			return pipeline.Stage{Operator: &indexedSort{c.Index.NewSelection(), c.Run, c.Index, ranks, c.Transforms(n.Ahead, scope), n.FirstRows(), placesOf(n.Step, ranks)}}
		}
	}
	return compileOrdering(c, n, scope)
}

// sortKeys is the Keyer of a sort.
type sortKeys []sortKey

type sortKey struct {
	eval.Getter
	order semantics.Order
}

func newSortKeyer(_ *Compiler, n *optimize.Node, scope eval.Scope) func() Keyer {
	keys := make(sortKeys, len(n.Steps))
	for i, s := range n.Steps {
		keys[i] = sortKey{eval.NewGetter(s.Fields[0], scope), s.Order()}
	}
	keyer := keys.startingAfter(n.Step)
	return func() Keyer { return keyer }
}

func (sortKeys) Taken(*row.Row) {}

func (list sortKeys) AppendKey(r *row.Row, keys []byte) (_ []byte, kept bool, _ error) {
	start := len(keys)
	for i := range list {
		by := &list[i]
		v, many := by.Get(r)
		if v.IsScalar() {
			keys = by.order.AppendKey(keys, v)
		} else {
			var fault *semantics.Fault
			keys, fault = by.appendFirst(r, keys, field.Result{Value: v, Many: many})
			if fault != nil {
				return nil, false, row.BadField(by.Expr, fault)
			}
		}
		if err := r.Afford(len(keys)-start, overInSort); err != nil {
			return nil, false, err
		}
	}
	return keys, true, nil
}

// appendFirst appends the key of the item that would come first.
func (by *sortKey) appendFirst(r *row.Row, keys []byte, result field.Result) ([]byte, *semantics.Fault) {
	start := len(keys)
	for v := range result.Items {
		if !v.IsScalar() {
			return keys, v.SortFault()
		}
		if r.IsHalted() {
			break
		}
		if v.IsNull() {
			continue
		}
		end := len(keys)
		keys = by.order.AppendKey(keys, v)
		if end == start || bytes.Compare(keys[end:], keys[start:end]) < 0 {
			end = start + copy(keys[start:], keys[end:])
		}
		keys = keys[:end]
	}
	if len(keys) == start {
		keys = by.order.AppendKey(keys, semantics.Value{})
	}
	return keys, nil
}

// An indexedSort orders the selected rows of an index by the ranks of their values.
type indexedSort struct {
	index.Selection
	run   *pipeline.Run
	index *index.Scan
	by    []*column.Ranks
	ahead []pipeline.Transform // which here run after it, on only the rows that are asked for
	limit int
	after []column.Place // where it starts, if not at the first row
}

// ranksOf returns nil unless every key has one scalar in each row.
func ranksOf(x *index.Scan, sorts []*check.Step) []*column.Ranks {
	if len(sorts) > index.MaxColumns {
		return nil
	}
	by := make([]*column.Ranks, len(sorts))
	for i, s := range sorts {
		if c := x.Column(s.Fields[0]); c != nil && c.IsScalar() {
			by[i] = x.Ranks(s.Fields[0], s.Order())
		}
		if by[i] == nil {
			return nil
		}
	}
	return by
}

func (s *indexedSort) Finish() error {
	if s.after != nil {
		s.Rows.KeepAfter(s.after)
	}
	// Ties with the last row may be sorted too, but they are not held for long.
	total := s.Rows.Len()
	size := min(total, s.limit) * 2 * mem.SizeOf[radix.Item]()
	if err := s.run.Row.Hold(size, overInSort); err != nil {
		return err
	}
	defer func() { s.run.Row.Held -= int64(size) }()
	next := pipeline.Chain(s.ahead, s.Next)
	// The rest are sorted only if the steps ahead have dropped some of the first.
	for n, done := s.limit, 0; done < total; n = math.MaxInt {
		order := column.Sort(s.Rows, s.by, n)[done:]
		picked := pickedRows{from: s.index.Rows(), order: order}
		err := s.run.Emit(len(order), func(i int, r *row.Row) error {
			picked.set(r, i)
			return next(r)
		})
		if err != nil {
			return err
		}
		done += len(order)
	}
	return nil
}
