package operator

import (
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() { define(plan.Select{}, definition{compile: compileSelect}) }

func compileSelect(_ *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	names, columns := n.Names, eval.NewGetters(n.Fields, scope)
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		pairs := row.Pairs(names)
		return func(r *row.Row) error {
			total := 0
			for i := range columns {
				v, _ := columns[i].Get(r)
				size, fault := v.Size()
				if fault != nil {
					return row.BadField(columns[i].Expr, fault)
				}
				pairs[2*i+1] = v
				total += semantics.ValueSize + len(names[i]) + size
				if err := r.Afford(total, row.OverInRow); err != nil {
					return err
				}
			}
			r.Set(row.Made(r.Arena.Keep(pairs), total, r.Item))
			return next(r)
		}
	}}
}
