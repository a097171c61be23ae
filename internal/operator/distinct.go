package operator

import (
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() {
	define(plan.Distinct{}, definition{
		compile: compileDistinct,
		newShuffler: func(_ *Compiler, _ *check.Step, _ eval.Scope, emit func(key, state []byte)) Shuffler {
			return &distinctShuffler{emit: emit}
		},
		newMerger: func(*check.Step) Merger { return new(anyOne) },
	})
}

func compileDistinct(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	d := newLimitBy(c.Run, 1, rowKey{fields: eval.NewGetters(n.Fields, scope), over: overInDistinct})
	if readsColumns(scope) {
		if keys, ok := eval.Combine(d.fields); ok {
			return pipeline.Stage{Operator: &indexedDistinct{d, keys, make([]bool, keys.Len)}, Spills: true}
		}
	}
	return pipeline.Stage{Operator: d, Spills: true}
}

const overInDistinct row.OverBudget = "the values of distinct; filter before it"

// A rowKey tells rows apart by the whole values of some fields. It serves one goroutine.
type rowKey struct {
	fields []eval.Getter
	bytes  []byte
	over   row.OverBudget
}

// of returns the key of a row, which is valid until the next call.
func (k *rowKey) of(r *row.Row) (string, error) {
	level := r.Arena.Level()
	k.bytes = k.bytes[:0]
	for i := range k.fields {
		v, _ := k.fields[i].Get(r)
		var fault *semantics.Fault
		k.bytes, fault = r.Arena.AppendKey(k.bytes, v)
		if fault != nil {
			return "", row.BadField(k.fields[i].Expr, fault)
		}
		if err := r.Afford(len(k.bytes), k.over); err != nil {
			return "", err
		}
	}
	r.Arena.Release(level)
	return jsontext.AsString(k.bytes), nil
}

// An indexedDistinct skips the rows whose combination of values it has had, with no need to make their keys.
type indexedDistinct struct {
	*limitBy
	keys column.Combinations
	had  []bool
}

func (d *indexedDistinct) Push(r *row.Row) error {
	combination := d.keys.Of(r.Position())
	if d.had[combination] {
		return nil
	}
	d.had[combination] = true
	return d.limitBy.Push(r)
}

// A distinctShuffler keys whole rows, so that the shuffle brings equal ones together. It emits each only once between flushes.
type distinctShuffler struct {
	pipeline.HoldsNoRows
	emit func(key, state []byte)
	seen intern.Table
	key  []byte
}

func (d *distinctShuffler) Size() int { return d.seen.Size() }
func (d *distinctShuffler) Flush()    { d.seen = intern.Table{} }

func (d *distinctShuffler) Push(r *row.Row) error {
	d.key = hashagg.ShuffleKey(d.key, r.Value)
	if _, isNew := d.seen.Number(jsontext.AsString(d.key)); isNew {
		d.emit(slices.Clone(d.key), pack.Append(nil, r.Value))
	}
	return nil
}

// anyOne is the Merger of equal rows.
type anyOne struct{ row []byte }

func (a *anyOne) Bytes() []byte { return a.row }
func (a *anyOne) Rows() []byte  { return a.row }

func (a *anyOne) Merge(row []byte) error {
	if len(a.row) == 0 {
		a.row = row
	}
	return nil
}
