package operator

import (
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/edit"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() {
	define(plan.Keep{}, definition{compile: compileKeep})
	define(plan.Expose{}, definition{compile: compileKeep})
	define(plan.Drop{}, definition{compile: compileDrop})
}

func compileKeep(c *Compiler, n *optimize.Node, _ eval.Scope) pipeline.Stage {
	if n.EndsMarks {
		c.tags = nil
	}
	return rebuild(n.Step)
}

// rebuild makes each row anew, with only the paths of a step or without them.
func rebuild(s *check.Step) pipeline.Stage {
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		keeper := edit.NewKeeper(s.Paths)
		keeper.Drops, keeper.OnlyNested = !s.Keeps, s.Exposes
		return func(r *row.Row) error {
			kept := keeper.Keep(r.Value, &r.Arena)
			size, fault := kept.Size()
			if fault != nil {
				kept = semantics.Faulty(fault)
			}
			if err := change(r, kept, size, ""); err != nil {
				return err
			}
			if s.EndsMarks {
				r.Marks = nil
			}
			r.Offsets = nil
			return next(r)
		}
	}}
}

func compileDrop(_ *Compiler, n *optimize.Node, _ eval.Scope) pipeline.Stage {
	if len(n.Paths) > 1 && slices.ContainsFunc(n.Paths, field.Path.HasIndex) {
		return rebuild(n.Step) // one by one, removing an element would move those after it
	}
	writers := make([]writer, len(n.Paths))
	for i, path := range n.Paths {
		writers[i] = writer{Target: edit.NewTarget(path), name: path.String()}
	}
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		return func(r *row.Row) error {
			for i := range writers {
				if err := drop(r, &writers[i].Target, writers[i].name); err != nil {
					return err
				}
			}
			return next(r)
		}
	}}
}
