package eval

import (
	"math/bits"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/semantics"
)

// A RawBatch is a [Batch] of rows that have been scanned. Decoding one field of them all lets the processor work on several at once.
// Its conditions must have been compiled with Keys before, so that they add none.
type RawBatch struct {
	Lines  []scan.Line
	Keys   *jsontext.Keys
	Worker *row.Row

	found semantics.Batch
}

func (b *RawBatch) scope() Scope { return Scope{Halted: b.Worker.Arena.Stop, Keys: b.Keys} }

// Test decodes the field in all the rows, and then tests them all.
func (b *RawBatch) Test(n *expr.Cond) (_ column.Filter, cost int) {
	if n.Op == expr.Compare || !n.Field.IsPath() {
		return b.Any(n, nil)
	}
	locator := NewGetter(n.Field, b.scope()).locator
	if locator == nil {
		return b.Any(n, nil)
	}
	r, holds := b.Worker, n.Test.Until(b.Worker.Arena.Stop).Predicate
	whole, cost := b.Any(n, nil)
	return func(_ int, wanted uint64) (met, recheck uint64) {
		level, scalars := r.Arena.Level(), wanted
		for left := wanted; left != 0; left &= left - 1 {
			i := bits.TrailingZeros64(left) % column.WordSize
			line := &b.Lines[i]
			v := semantics.Value{}
			if !line.Repeated {
				v, _ = locator.Locate(line.Text, &line.Offsets, &r.Arena)
			}
			if b.found[i] = v; line.Repeated || !v.IsScalar() {
				scalars &^= left & -left
			}
		}
		for left := scalars; left != 0; left &= left - 1 {
			outcome := holds(b.found[bits.TrailingZeros64(left)%column.WordSize], &r.Now)
			met |= left & -left & mask(outcome == predicate.True)
			recheck |= left & -left & mask(outcome == predicate.Bad)
		}
		r.Arena.Release(level)
		alsoMet, alsoRecheck := whole(0, wanted&^scalars)
		return met | alsoMet, recheck | alsoRecheck
	}, cost
}

// Any evaluates a condition for one row after another.
func (b *RawBatch) Any(n *expr.Cond, _ func(Backend) (column.Filter, int)) (_ column.Filter, cost int) {
	if n.Needs()&(expr.Marks|expr.InputMarks) != 0 {
		return column.Recheck, 0
	}
	r, cond := b.Worker, new(Compiler).Compile(n, b.scope())
	return func(_ int, wanted uint64) (met, recheck uint64) {
		for ; wanted != 0; wanted &= wanted - 1 {
			line := &b.Lines[bits.TrailingZeros64(wanted)]
			r.SetRaw(line.Text, &line.Offsets)
			outcome := cond.Holds(r)
			met |= wanted & -wanted & mask(outcome == predicate.True)
			recheck |= wanted & -wanted & mask(outcome == predicate.Bad)
		}
		return met, recheck
	}, cond.cost
}
