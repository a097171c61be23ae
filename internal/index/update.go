package index

import (
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/schedule"
)

// holdTracked pins columns or items for the table's version. It has build make those that the index lacks.
func (t *Table) holdTracked(names []string, named map[string]*expr.Expr, build func(lacking []*expr.Expr, freeBytes int) []column.Cached) {
	t.Hold(t.run.Ctx, names, column.Maker{
		Build: func(lacking []string, freeBytes int) []column.Cached {
			fields := make([]*expr.Expr, len(lacking))
			for i, name := range lacking {
				fields[i] = named[name]
			}
			built := build(fields, freeBytes)
			for _, value := range built {
				if tracked, ok := value.(column.Tracked); ok && t.version != nil {
					tracked.Track(t.version)
				}
			}
			return built
		},
		IsCurrent: func(value column.Cached) bool { return value.(column.Tracked).IsOf(t.version) },
		Update: func(name string, old column.Cached, freeBytes int) column.Cached {
			return t.update(named[name], old.(column.Tracked), freeBytes)
		},
	})
}

// update returns nil if it is cut short.
func (t *Table) update(f *expr.Expr, old column.Tracked, freeBytes int) (updated column.Cached) {
	// A marshaler may panic in a row that the query never comes to.
	err := schedule.Recover(func() error {
		updated = old.Update(t.version, freeBytes, t.evaluator(f, freeBytes))
		return nil
	})
	if _, gaveUp := updated.(column.TooLarge); err != nil || gaveUp && (t.run.Halted.Load() || t.isCramped(freeBytes)) {
		return nil
	}
	return updated
}

// isCramped reports whether the query's own bound is the tighter one. That must not cost other queries their column.
func (t *Table) isCramped(freeBytes int) bool {
	return 0 < t.run.MaxHeldBytes && t.run.MaxHeldBytes < freeBytes
}

func (t *Table) evaluator(f *expr.Expr, freeBytes int) column.Evaluate {
	getter := eval.NewGetter(f, eval.Scope{Halted: &t.run.Halted})
	r := newRow(t.run, freeBytes)
	return func(position int) (field.Result, bool) {
		r.Arena.Release(arena.Level{})
		r.Value = t.rows.At(position)
		v, many := getter.Get(r)
		return field.Result{Value: v, Many: many}, !r.IsHalted() && !r.Arena.Overflowed
	}
}
