package operator

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
)

func init() { define(plan.Where{}, definition{compile: compileWhere}) }

func compileWhere(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	cond := check.Conjunction(n.Steps)
	filter := Filter(new(eval.Compiler).Compile(cond, scope))
	switch {
	case scope.InBatches:
		c.Leading = cond
	case scope.AsScanned:
		c.Run.RawFilter = cond
	default:
		return pipeline.Stage{Transform: filter}
	}
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		test := filter(next)
		return func(r *row.Row) error {
			if r.Met { // the batch filter has tested it
				r.Met = false // or a step that keeps the row would bring it back
				return next(r)
			}
			return test(r)
		}
	}}
}

// Filter passes on the rows that meet a condition.
func Filter(cond eval.Condition) pipeline.Transform {
	holds := cond.Holds
	return func(next pipeline.Push) pipeline.Push {
		return func(r *row.Row) error {
			switch holds(r) {
			case predicate.True:
				return next(r)
			case predicate.Bad:
				return r.Cause.Explain()
			}
			return nil
		}
	}
}
