package eval

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Direct is one test of a plain path, which needs no working memory. Any goroutine may use it.
type Direct struct {
	path      field.Path
	holds     predicate.Predicate
	isNegated bool
	unhalted  *row.Row // is only read
}

// NewDirect returns nil for any other condition.
func NewDirect(n *expr.Cond) *Direct {
	isNegated := false
	for n.Field == nil && len(n.Conds) == 1 {
		n, isNegated = n.Conds[0], isNegated != (n.Op == plan.Not)
	}
	if n.Field == nil || n.Op == plan.Any || n.Op == expr.Compare || n.Needs()&^expr.Row != 0 || !n.Field.For(n.Test).IsPath() {
		return nil
	}
	halted := new(atomic.Bool)
	return &Direct{n.Field.For(n.Test).Path, n.Test.Until(halted).Predicate, isNegated, new(row.New(math.MaxInt64, halted, time.Time{}))}
}

// Holds gives Bad for a row that the [Condition] must recheck.
func (d *Direct) Holds(object semantics.Value) (outcome predicate.Truth) {
	switch v, needsArena := d.path.Walk(object, nil); {
	case needsArena:
		return predicate.Bad
	case v.IsScalar() || v.Kind() == semantics.KindObject:
		outcome = d.holds(v, &d.unhalted.Now)
	default:
		outcome, _ = someCandidate(d.unhalted, field.Result{Value: v}, d.holds)
	}
	if d.isNegated {
		return outcome.Not()
	}
	return outcome
}
