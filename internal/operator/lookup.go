package operator

import (
	"errors"

	"github.com/winnow/winnow/internal/edit"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() { define(plan.Lookup{}, definition{compile: compileLookup}) }

var errLooksUpArray = &semantics.Fault{Err: errors.New("lookup takes one value, and this is or goes through an array"), Fix: "make a row of each element first, with unnest"}

func compileLookup(_ *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	key, table, w := eval.NewGetter(n.Fields[0], scope), n.Table, newWriter(n.Step)
	return pipeline.Stage{Transform: func(next pipeline.Push) pipeline.Push {
		var visible *edit.Keeper
		if table.Allowed != nil {
			visible = edit.NewKeeper(table.Allowed.Paths())
			visible.OnlyNested = true
		}
		return func(r *row.Row) error {
			v, _ := key.Get(r)
			if v.Kind() == semantics.KindArray {
				return row.BadField(key.Expr, errLooksUpArray)
			}
			place, isFound, fault := table.Find(v, r.Arena.Less(r.Arena.Size()))
			r.Arena.Note(fault)
			if fault != nil {
				return row.BadField(key.Expr, fault)
			}
			match, size := semantics.Value{}, 0
			if isFound {
				match, size = table.Rows[place], table.Sizes[place]
			}
			if isFound && visible != nil {
				match = visible.Keep(match, &r.Arena)
			}
			if fault := match.Fault(); fault != nil {
				return row.BadField(key.Expr, fault)
			}
			if err := w.write(r, match, size); err != nil {
				return err
			}
			return next(r)
		}
	}}
}
