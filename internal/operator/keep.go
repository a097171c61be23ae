package operator

import (
	"github.com/winnow/winnow/internal/edit"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() {
	define(plan.Keep{}, definition{compile: compileKeep})
	define(plan.Drop{}, definition{compile: compileDrop})
}

func compileKeep(_ *Compiler, n *optimize.Node, _ eval.Scope) pipeline.Stage {
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		keeper := edit.NewKeeper(n.Paths)
		return func(r *row.Row) error {
			kept := keeper.Keep(r.Value, &r.Arena)
			size, fault := kept.Size()
			if fault != nil {
				kept = semantics.Faulty(fault)
			}
			if err := change(r, kept, size, ""); err != nil {
				return err
			}
			r.Offsets = nil
			return next(r)
		}
	}}
}

func compileDrop(_ *Compiler, n *optimize.Node, _ eval.Scope) pipeline.Stage {
	writers := make([]writer, len(n.Paths))
	for i, path := range n.Paths {
		writers[i] = writer{edit.NewTarget(path), path.String()}
	}
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		return func(r *row.Row) error {
			for i := range writers {
				before := r.Arena.Size()
				dropped := writers[i].Write(r.Value, semantics.Value{}, &r.Arena)
				if err := change(r, dropped, r.ValueSize()+r.Arena.Size()-before, writers[i].name); err != nil {
					return err
				}
			}
			return next(r)
		}
	}}
}
