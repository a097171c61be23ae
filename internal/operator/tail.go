package operator

import (
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
)

func init() {
	define(plan.Tail{}, definition{compile: func(c *Compiler, n *optimize.Node, _ eval.Scope) pipeline.Stage {
		return pipeline.Stage{Operator: &tail{run: c.Run, count: n.Plan.Operation.(plan.Tail).Count}}
	}})
}

const overInTail row.OverBudget = "the rows of tail; lower its count"

type tail struct {
	pipeline.Link
	run   *pipeline.Run
	count int

	rows     []row.Item // a ring, once it has count rows
	pushed   int
	detached int // how many had been pushed when the last batch ended
	size     int
}

func (t *tail) at(n int) *row.Item { return &t.rows[n%t.count] }

func (t *tail) Push(r *row.Row) error {
	if t.count == 0 {
		return nil
	}
	grown := r.Size()
	if len(t.rows) < t.count {
		t.rows = append(mem.Grow(t.rows, 1), row.Item{})
		grown += 2 * mem.SizeOf[row.Item]() // with the room to grow
	}
	oldest := t.at(t.pushed)
	grown -= oldest.Size()
	*oldest = r.Item
	t.pushed++
	t.size += grown
	return r.Hold(grown, overInTail)
}

// EndBatch copies only the rows that are still among the last.
func (t *tail) EndBatch() error {
	for n := max(t.detached, t.pushed-len(t.rows)); n < t.pushed; n++ {
		t.at(n).Detach()
	}
	t.detached = t.pushed
	return nil
}

func (t *tail) Finish() error {
	return t.run.Emit(len(t.rows), func(i int, r *row.Row) error {
		r.Set(*t.at(t.pushed - len(t.rows) + i))
		return t.Next(r)
	})
}

func (t *tail) Close() {
	t.run.Row.Held -= int64(t.size)
	t.rows = nil
}
