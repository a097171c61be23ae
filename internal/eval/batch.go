package eval

import (
	"math/bits"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A Batch is up to 64 decoded rows, or items inside them. Taking them all through one look-up, and then all
// through one test, saves calls, and has the processor wait for many rows' memory at once.
//
// It is a [Backend] whose filters serve one goroutine, and read whatever it holds when they are called.
type Batch struct {
	Values semantics.Batch
	Worker *row.Row
}

// Test looks the field up in all the rows, and then tests them all.
func (b *Batch) Test(n *expr.Cond) (_ column.Filter, cost int) {
	path := n.Field.OnlyPath()
	switch {
	case n.Needs()&(expr.Marks|expr.InputMarks) != 0:
		return column.Recheck, 0
	case path == nil || n.Op == expr.Compare:
		return b.compute(n)
	}
	r, halted := b.Worker, b.Worker.Arena.Stop
	f, holds := n.Field.For(n.Test), n.Test.Until(halted).Predicate
	return func(_ int, wanted uint64) (met, recheck uint64) {
		var found semantics.Batch
		left := path.Path.WalkEach(&b.Values, &found, wanted)
		for level := r.Arena.Level(); wanted != 0; wanted &= wanted - 1 {
			if halted.Load() {
				return met, recheck | wanted
			}
			i, bit := bits.TrailingZeros64(wanted)%column.WordSize, wanted&-wanted
			var outcome predicate.Truth
			if v := found[i]; left&bit == 0 && v.IsScalar() && f == path {
				outcome = holds(v, &r.Now)
			} else {
				outcome = b.testInFull(f, i, v, left&bit != 0, holds)
				r.Arena.Release(level)
			}
			met |= bit & mask(outcome == predicate.True)
			recheck |= bit & mask(outcome == predicate.Bad)
		}
		return met, recheck
	}, CostOf(n.Op) + n.Field.Cost()
}

// maxPrefetched bounds the paths that are looked up ahead in a batch.
const maxPrefetched = 8

// AppendPrefetched adds the paths of some fields that are worth looking up ahead.
func AppendPrefetched(all []row.Prefetched, fields []*expr.Expr) []row.Prefetched {
	for _, f := range fields {
		for path := range f.Paths {
			if len(all) < maxPrefetched && path.Mark == "" && !path.Path.IsRoot() {
				all = append(all, row.Prefetched{Path: path})
			}
		}
	}
	return all
}

// compute looks each path of a test up in all the rows, and then evaluates it for each.
func (b *Batch) compute(n *expr.Cond) (_ column.Filter, cost int) {
	r := b.Worker
	cond := new(Compiler).Compile(n, Scope{Halted: r.Arena.Stop, InBatches: true})
	prefetched := AppendPrefetched(nil, n.AppendReads(nil))
	return func(_ int, wanted uint64) (met, recheck uint64) {
		for i := range prefetched {
			p := &prefetched[i]
			p.Left = p.Path.Path.WalkEach(&b.Values, &p.Values, wanted)
		}
		r.Prefetched = prefetched
		for ; wanted != 0; wanted &= wanted - 1 {
			i, bit := bits.TrailingZeros64(wanted)%column.WordSize, wanted&-wanted
			r.Value, r.Line = b.Values[i], i+1
			outcome := cond.Holds(r)
			met |= bit & mask(outcome == predicate.True)
			recheck |= bit & mask(outcome == predicate.Bad)
		}
		return met, recheck
	}, cond.cost
}

func (b *Batch) testInFull(f *expr.Expr, i int, v semantics.Value, mustWalk bool, holds predicate.Predicate) predicate.Truth {
	r, many := b.Worker, false
	if mustWalk {
		v, many = f.OnlyPath().Path.Walk(b.Values[i], &r.Arena)
	}
	v, many = f.Convert(v, many, &r.Arena)
	if v.IsScalar() {
		return holds(v, &r.Now)
	}
	outcome, _ := someCandidate(r, field.Result{Value: v, Many: many}, holds)
	return outcome
}

// mask returns all ones or none, with no branch.
func mask(when bool) uint64 {
	if when {
		return ^uint64(0)
	}
	return 0
}

// Any tests the first item of each row, then the second of each that is still undecided, and so on.
func (b *Batch) Any(n *expr.Cond, compile func(Backend) (column.Filter, int)) (_ column.Filter, cost int) {
	if n.Field.Mark != "" || !n.Field.IsPath() {
		return column.Recheck, 0
	}
	items, halted := &Batch{Worker: b.Worker}, b.Worker.Arena.Stop
	inner, cost := compile(items)
	return func(_ int, wanted uint64) (met, recheck uint64) {
		var arrays semantics.Batch
		recheck = n.Field.Path.WalkEach(&b.Values, &arrays, wanted)
		for place, undecided := 0, wanted&^recheck; undecided != 0; place++ {
			for left := undecided; left != 0; left &= left - 1 {
				i, bit := bits.TrailingZeros64(left)%column.WordSize, left&-left
				item := semantics.Value{}
				if array := arrays[i]; array.Kind() == semantics.KindArray && array.Raw() == "" && !halted.Load() {
					item = array.Index(place)
				} else if !array.IsNull() {
					recheck |= bit
				}
				items.Values[i] = item
				recheck |= bit & mask(item.Kind() == semantics.KindBad)
				undecided &^= bit & mask(item.Kind() == semantics.KindMissing)
			}
			found, unsure := inner(0, undecided&^recheck)
			met |= found
			recheck |= unsure
			undecided &^= met | recheck
		}
		return met, recheck
	}, cost + costOfAny
}
