package exec

import (
	"math/bits"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

// A bunch is a word of decoded rows, or of items inside them. Taking them all through one look-up, and then all
// through one test, saves calls, and has the processor wait for many rows' memory at once.
//
// Its sieves serve one goroutine, and ignore the number of the word.
type bunch struct {
	values semantics.Batch
	worker *row
}

func (b *bunch) sieveForTest(n *check.Cond) (_ column.Filter, cost int) {
	if n.Field.OnlyPath().Mark != "" {
		return column.Recheck, 0
	}
	r, halted := b.worker, b.worker.scratch.Stop
	f, judge := n.Field.For(n.Test), n.Test.Until(halted).Predicate
	return func(_ int, wanted uint64) (met, doubted uint64) {
		var found semantics.Batch
		odd := f.OnlyPath().Path.WalkEach(&b.values, &found, wanted)
		for level := r.scratch.Level(); wanted != 0; wanted &= wanted - 1 {
			i, bit := bits.TrailingZeros64(wanted)%column.WordSize, wanted&-wanted
			var outcome predicate.Truth
			if halted.Load() {
				return met, doubted | wanted
			} else if v := found[i]; odd&bit == 0 && v.IsScalar() && f.IsPath() {
				outcome = judge(v, &r.now)
			} else {
				outcome = b.judgeInFull(f, i, v, odd&bit != 0, judge)
				r.scratch.Release(level)
			}
			met, doubted = met|bit&only(outcome == predicate.True), doubted|bit&only(outcome == predicate.Bad)
		}
		return met, doubted
	}, costOf(n)
}

func (b *bunch) judgeInFull(f *expr.Expr, i int, v semantics.Value, isOdd bool, judge predicate.Predicate) predicate.Truth {
	r, many := b.worker, false
	if isOdd {
		v, many = f.OnlyPath().Path.Walk(b.values[i], &r.scratch)
	}
	if v, many = f.Convert(v, many, &r.scratch); v.IsScalar() {
		return judge(v, &r.now)
	}
	outcome, _ := r.someCandidate(field.Result{Value: v, Many: many}, judge)
	return outcome
}

// only returns all ones or none, with no branch.
func only(when bool) uint64 {
	if when {
		return ^uint64(0)
	}
	return 0
}

// sieveForAny tests the first item of each row, then the second of each that is still open, and so on.
func (b *bunch) sieveForAny(n *check.Cond, testsLeft *int) (_ column.Filter, cost int) {
	if n.Field.OnlyPath().Mark != "" || !n.Field.IsPath() {
		return column.Recheck, 0
	}
	items, halted := &bunch{worker: b.worker}, b.worker.scratch.Stop
	inner, cost := sieveFor(items, n.Conds[0], testsLeft)
	return func(_ int, wanted uint64) (met, doubted uint64) {
		var arrays semantics.Batch
		doubted = n.Field.OnlyPath().Path.WalkEach(&b.values, &arrays, wanted)
		for place, open := 0, wanted&^doubted; open != 0; place++ {
			for left := open; left != 0; left &= left - 1 {
				i, bit := bits.TrailingZeros64(left)%column.WordSize, left&-left
				item := semantics.Value{}
				if array := arrays[i]; array.Kind() == semantics.KindArray && array.Raw() == "" && !halted.Load() {
					item = array.Index(place)
				} else if !array.IsNull() {
					doubted |= bit
				}
				items.values[i], doubted = item, doubted|bit&only(item.Kind() == semantics.KindBad)
				open &^= bit & only(item.Kind() == semantics.KindMissing)
			}
			found, unsure := inner(0, open&^doubted)
			met, doubted = met|found, doubted|unsure
			open &^= met | doubted
		}
		return met, doubted
	}, cost + costOfAny
}

// mostFetched bounds the paths that are walked ahead for a step.
const mostFetched = 8

// A fetched is what the path of a field reaches in a bunch of rows.
type fetched struct {
	field  *expr.Expr
	values semantics.Batch
	odd    uint64
}

// fetchedFor returns what f's path reaches, if that has been fetched.
func (r *row) fetchedFor(f *expr.Expr) (_ semantics.Value, ok bool) {
	for i := range r.fetched {
		if ahead, place := &r.fetched[i], uint(r.position())%column.WordSize; ahead.field == f {
			return ahead.values[place], ahead.odd>>place&1 == 0
		}
	}
	return semantics.Value{}, false
}
