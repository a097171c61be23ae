package operator

import (
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/spill"
	"github.com/winnow/winnow/plan"
)

func init() {
	define(plan.LimitBy{}, definition{compile: func(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
		key := rowKey{fields: eval.NewGetters(n.Fields, scope), over: overInLimitBy}
		return pipeline.Stage{Operator: newLimitBy(c.Run, n.Plan.Operation.(plan.LimitBy).Count, key), Spills: true}
	}})
}

const overInLimitBy row.OverBudget = "the keys of limit by; filter before it"

// limitBy passes the first rows with each key. With a limit of one, it is distinct.
type limitBy struct {
	pipeline.HoldsNoRows
	rowKey
	run  *pipeline.Run
	most int

	seen    intern.Table
	counts  []int // of the rows so far, for each key. A limit of one needs none
	size    int   // of those
	spilled *spill.Counts
}

func newLimitBy(run *pipeline.Run, most int, key rowKey) *limitBy {
	return &limitBy{rowKey: key, run: run, most: most}
}

func (l *limitBy) Push(r *row.Row) error {
	key, err := l.of(r)
	if err != nil {
		return err
	}
	n, isNew := l.seen.Number(key)
	if isNew {
		return l.pushNew(r, key)
	}
	if l.count(n) >= l.most {
		return nil
	}
	l.counts[n]++
	return l.Next(r)
}

func (l *limitBy) count(n int) int {
	if l.most <= 1 {
		return 1
	}
	return l.counts[n]
}

// pushNew takes a row whose key was not in memory.
func (l *limitBy) pushNew(r *row.Row, key string) (err error) {
	before := 0
	if l.spilled != nil {
		if before, err = l.spilled.Get(key); err != nil {
			return err
		}
	}
	if l.most > 1 {
		l.counts = append(mem.Grow(l.counts, 1), min(before+1, l.most))
	}
	l.size += row.MapEntrySize + len(key)
	err = r.Hold(row.MapEntrySize+len(key), l.over)
	if err == nil && l.run.MustSpill(2*l.size) { // the filter, and the work of spilling, take the other half
		err = l.spill()
	}
	if err != nil || before >= l.most {
		return err
	}
	return l.Next(r)
}

func (l *limitBy) spill() error {
	if l.spilled == nil {
		l.spilled = l.run.Space.NewCounts(l.run.SpillAt / 4)
	}
	err := l.spilled.Set(l.seen.Len(), func(n int) (string, int) { return l.seen.At(n), l.count(n) })
	l.seen.Reset()
	l.run.Row.Held -= int64(l.size)
	l.counts, l.size = l.counts[:0], 0
	return err
}

func (l *limitBy) Close() {
	if l.spilled != nil {
		l.spilled.Close()
	}
	l.run.Row.Held -= int64(l.size)
	l.seen, l.counts, l.spilled = intern.Table{}, nil, nil
}
