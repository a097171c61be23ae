package operator

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/edit"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() { define(plan.Unnest{}, definition{compile: compileUnnest}) }

func compileUnnest(_ *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	f := n.Fields[0]
	if !n.OpensArrays() {
		return pipeline.Stage{Transform: unnestAs(eval.NewGetter(f, scope), newWriter(n.Step))}
	}
	var target *writer
	if !n.Target.IsRoot() {
		target = newWriter(n.Step)
	}
	return pipeline.Stage{Transform: unnestPath(f, eval.NewGetter(f.FirstKey(), scope), target)}
}

// unnestPath puts each item at a target or, if that is nil, in the place of its arrays.
func unnestPath(f *expr.Expr, firstKey eval.Getter, target *writer) pipeline.Transform {
	name := f.String()
	return func(next pipeline.Push) pipeline.Push {
		out := &fanOut{next: next}
		opener := edit.NewOpener(f.Path, func(opened semantics.Value, size int) bool {
			if target == nil || opened.Kind() == semantics.KindBad {
				return out.send(change(out.row, opened, size, name))
			}
			return out.send(target.write(out.row, opened, size))
		})
		opener.OnlyItems = target != nil
		return func(r *row.Row) error {
			first, _ := firstKey.Get(r)
			if first.Raw() == "[]" && f.Path.Len() == 1 {
				return nil
			}
			out.start(r)
			opener.Open(r.Value, first, r.ValueSize(), &r.Arena)
			return out.err
		}
	}
}

func unnestAs(items eval.Getter, w *writer) pipeline.Transform {
	return func(next pipeline.Push) pipeline.Push {
		out := &fanOut{next: next}
		return func(r *row.Row) error {
			v, many := items.Get(r)
			out.start(r)
			for item := range (field.Result{Value: v, Many: many}).Quantified {
				var err error
				if size, fault := item.Size(); fault != nil {
					err = row.BadField(items.Expr, fault)
				} else {
					err = w.write(r, item, size)
				}
				if !out.send(err) {
					break
				}
			}
			return out.err
		}
	}
}

// A fanOut sends on the rows that are made of one.
type fanOut struct {
	next pipeline.Push
	row  *row.Row
	err  error // that has ended the run, or its input

	// The row as it came, which later steps overwrite.
	item    row.Item
	text    string
	offsets *jsontext.Offsets
	level   arena.Level
	size    int // of the arena, when it was last reclaimed
}

func (f *fanOut) start(r *row.Row) {
	*f = fanOut{next: f.next, row: r, item: r.Item, text: r.Text, offsets: r.Offsets, level: r.Arena.Level(), size: r.Arena.Size()}
}

// send pushes the row unless making it has failed, and then restores it. A bad one is reported by itself. It reports whether to go on.
func (f *fanOut) send(err error) bool {
	const worthReclaiming = 256 << 10
	r := f.row
	if err == nil {
		err = f.next(r)
	}
	if bad := row.AsBad(err); bad != nil {
		err = r.Driver.Refuse(bad)
	}
	if err == nil && r.Arena.Size() > f.size+worthReclaiming {
		err = r.Driver.Reclaim(f.level)
		f.size = r.Arena.Size()
	}
	if err == nil && r.IsHalted() {
		err = row.ErrHalted
	}
	r.Item, r.Text, r.Offsets, f.err = f.item, f.text, f.offsets, err
	return err == nil
}
