package operator

import (
	"cmp"

	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
)

func init() {
	define(plan.Limit{}, definition{compile: func(c *Compiler, n *optimize.Node, _ eval.Scope) pipeline.Stage {
		count := n.Plan.Operation.(plan.Limit).Count
		return pipeline.Stage{Operator: &limit{run: c.Run, count: count, left: count}}
	}})
	define(plan.Offset{}, definition{compile: func(_ *Compiler, n *optimize.Node, _ eval.Scope) pipeline.Stage {
		count := n.Plan.Operation.(plan.Offset).Count
		return pipeline.Stage{Operator: &offset{count: count, left: count}}
	}})
}

type limit struct {
	pipeline.HoldsNoRows
	run         *pipeline.Run
	count, left int
}

// Push stops the input with the last row, so that nothing after it is read or reported on.
func (l *limit) Push(r *row.Row) error {
	l.left--
	if l.left > 0 {
		return l.Next(r)
	}
	err := l.Next(r)
	return cmp.Or(l.run.Settle(err, r.Origin), pipeline.ErrEnough)
}

type offset struct {
	pipeline.HoldsNoRows
	count, left int
}

func (o *offset) Push(r *row.Row) error {
	if o.left > 0 {
		o.left--
		return nil
	}
	return o.Next(r)
}
