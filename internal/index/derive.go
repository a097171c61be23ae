package index

import (
	"cmp"
	"math"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
)

// soleField returns the one path that an expression reads, however often, or nil. It is nil for a
// conversion too, whose values seldom repeat enough to be worth a second column.
func soleField(f *expr.Expr) (sole *expr.Expr) {
	if f.IsConversion() || !isKept(f) {
		return nil
	}
	for path := range f.Paths {
		if sole != nil && path.ID() != sole.ID() || path.Path.IsRoot() {
			return nil
		}
		sole = path
	}
	return sole
}

// derive builds the columns of expressions of one path. It evaluates each once for each distinct value of that.
func (t *Table) derive(fields []*expr.Expr, freeBytes int) []column.Cached {
	built := make([]column.Cached, len(fields))
	// A marshaler may panic in a row that the query never comes to.
	err := schedule.Recover(func() error {
		for i, f := range fields {
			built[i] = t.deriveOne(f, freeBytes)
			freeBytes -= min(built[i].Size(), freeBytes)
		}
		return nil
	})
	if err != nil || t.run.Halted.Load() {
		return nil
	}
	return built
}

func (t *Table) deriveOne(f *expr.Expr, freeBytes int) column.Cached {
	from := t.Column(soleField(f))
	if from == nil {
		return column.TooLarge(freeBytes + 1)
	}
	return from.Derive(freeBytes, t.evaluator(f, freeBytes))
}

// newRow bounds what an expression makes of one row by both the index's room and the query's own.
func newRow(run *pipeline.Run, freeBytes int) *row.Row {
	bound := min(freeBytes, cmp.Or(run.MaxHeldBytes, math.MaxInt))
	return new(row.New(int64(bound), &run.Halted, run.Now))
}
