package operator

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/edit"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() { define(plan.Set{}, definition{compile: compileSet}) }

func compileSet(_ *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	value, w := eval.NewGetter(n.Fields[0], scope), newWriter(n.Step)
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		return func(r *row.Row) error {
			v, _ := value.Get(r)
			size, fault := v.Size()
			if fault != nil {
				return row.BadField(value.Expr, fault)
			}
			if err := w.write(r, v, size); err != nil {
				return err
			}
			return next(r)
		}
	}}
}

// A writer puts values at the target of a step.
type writer struct {
	edit.Target
	name   string
	others *edit.Target // if set, the other spellings of a flat column, which go first
}

func newWriter(s *check.Step) *writer {
	w := &writer{Target: edit.NewTarget(s.Target), name: s.Target.String()}
	w.Overwrites = s.Overwrites
	if !s.Spelled.IsRoot() {
		w.others = new(edit.NewTarget(s.Spelled))
	}
	return w
}

// write takes a value of some size, or a missing one to leave the field out.
func (w *writer) write(r *row.Row, v semantics.Value, size int) error {
	if w.others != nil {
		if err := drop(r, w.others, w.name); err != nil {
			return err
		}
	}
	return change(r, w.Write(r.Value, v, &r.Arena), r.ValueSize()+size+edit.OverlaySize, w.name)
}

// drop removes every spelling of a path from a row.
func drop(r *row.Row, path *edit.Target, name string) error {
	before := r.Arena.Size()
	dropped := path.Write(r.Value, semantics.Value{}, &r.Arena)
	return change(r, dropped, r.ValueSize()+r.Arena.Size()-before, name)
}

// change gives a row the value that an edit of a field has made, unless that is bad or too large.
func change(r *row.Row, edited semantics.Value, size int, field string) error {
	if err := r.Afford(size, row.OverInRow); err != nil {
		return err
	}
	if fault := edited.Fault(); fault != nil {
		return &row.Bad{Field: field, Err: fault.Err, Fix: fault.Fix}
	}
	r.Change(edited, size)
	return nil
}
