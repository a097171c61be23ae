package operator

import (
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
)

func init() {
	define(plan.LimitBy{}, definition{compile: func(_ *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
		key := rowKey{fields: eval.NewGetters(n.Fields, scope), over: overInLimitBy}
		return pipeline.Stage{Operator: &limitBy{rowKey: key, most: n.Plan.Operation.(plan.LimitBy).Count}}
	}})
}

const overInLimitBy row.OverBudget = "the keys of limit by; filter before it"

type limitBy struct {
	pipeline.HoldsNoRows
	rowKey
	most   int
	seen   intern.Table
	counts []int // of the rows so far, for each key
}

func (l *limitBy) Push(r *row.Row) error {
	key, err := l.of(r)
	if err != nil {
		return err
	}
	n, isNew := l.seen.Number(key)
	if isNew {
		l.counts = append(mem.Grow(l.counts, 1), 0)
		if err := r.Hold(row.MapEntrySize+len(key), overInLimitBy); err != nil {
			return err
		}
	}
	if l.counts[n] == l.most {
		return nil
	}
	l.counts[n]++
	return l.Next(r)
}

func (l *limitBy) Close() { l.seen, l.counts = intern.Table{}, nil }
