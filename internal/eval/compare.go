package eval

import (
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A comparison is a test whose operands differ from row to row.
type comparison struct {
	*expr.Cond
	field    Getter
	operands []Getter
	each     []predicate.Comparison // one for each bound of between, and else just one
	written  int
}

func (c *Compiler) compare(n *expr.Cond, scope Scope) Condition {
	t := &comparison{Cond: n, field: NewGetter(n.Field, scope), operands: NewGetters(n.Against, scope), written: c.written}
	ops := []plan.Op{n.Compares}
	switch n.Compares {
	case plan.In:
		ops = []plan.Op{plan.Eq}
	case plan.Between:
		ops = []plan.Op{plan.Ge, plan.Le}
	}
	for _, op := range ops {
		t.each = append(t.each, predicate.Comparison{Op: predicate.Op(op), IgnoreCase: n.IgnoreCase, Natural: n.Natural, IsText: n.Field.Kind() == semantics.KindString})
	}
	return Condition{t.holds, costOfTest(n)}
}

func (t *comparison) holds(r *row.Row) (outcome predicate.Truth) {
	if r.IsHalted() {
		return bad(r, cutShort)
	}
	level := r.Arena.Level()
	v, many := t.field.Get(r)
	left := field.Result{Value: v, Many: many}
	if t.Compares == plan.Between {
		outcome = t.between(r, left)
	} else {
		outcome = t.someOperand(r, left)
	}
	r.Arena.Release(level)
	return outcome
}

// someOperand is the "or" of the operands, of which only in has several.
func (t *comparison) someOperand(r *row.Row, left field.Result) (outcome predicate.Truth) {
	var first *row.Cause
	for i := range t.operands {
		v, many := t.operands[i].Get(r)
		var next predicate.Truth
		if left.Value.Kind() == semantics.KindBad || v.IsScalar() && left.Value.IsScalar() {
			next = t.pair(r, 0, i, left.Value, v)
		} else {
			next = t.somePair(r, i, left, field.Result{Value: v, Many: many})
		}
		if next == predicate.True {
			return next
		}
		if next == predicate.Bad && first == nil {
			first = r.Cause
		}
	}
	if first != nil {
		return bad(r, first)
	}
	return predicate.False
}

// somePair is the "or" of each candidate against each value of an operand.
func (t *comparison) somePair(r *row.Row, operand int, left, right field.Result) (outcome predicate.Truth) {
	isEquality := t.Compares == plan.Eq || t.Compares == plan.In
	if left.HasSeveral(false) && right.HasSeveral(isEquality) {
		return t.refuse(r, t.Field, expr.TwoArrays(t.Field, t.Against[operand]).Fault())
	}
	if t.Compares == plan.In && left.HasSeveral(false) && right.HasSeveral(false) {
		if outcome, ok := t.overlap(r, left, right); ok {
			return outcome
		}
	}
	var first *row.Cause
	for candidate := range left.Candidates {
		if fault := candidate.Fault(); fault != nil && first == nil { // even if the operand has no value
			outcome = t.refuse(r, t.Field, fault)
			first = r.Cause
		}
	}
	each := func(v semantics.Value) bool {
		for candidate := range left.Candidates {
			next := t.pair(r, 0, operand, candidate, v)
			if next == predicate.Bad && first == nil {
				first = r.Cause
			}
			outcome = outcome.Or(next)
			if outcome == predicate.True || r.IsHalted() {
				return false
			}
		}
		if fault := v.Fault(); fault != nil && first == nil { // though there is no candidate
			outcome = t.refuse(r, t.Against[operand], fault)
			first = r.Cause
		}
		return true
	}
	if t.Compares == plan.Eq {
		right.Reached(each)
	} else {
		right.Items(each)
	}
	return conclude(r, outcome, first)
}

// overlap tests two long arrays with a set, which takes linear time. It leaves other kinds than strings and numbers to the pairs.
func (t *comparison) overlap(r *row.Row, left, right field.Result) (_ predicate.Truth, ok bool) {
	const worthASet = 16
	if left.Value.Index(worthASet).Kind() == semantics.KindMissing || right.Value.Index(worthASet).Kind() == semantics.KindMissing {
		return 0, false
	}
	var members []predicate.Operand
	for v := range right.Items {
		if !v.IsScalar() || v.Kind() == semantics.KindTime || r.Arena.Exceeded(len(members)*2*row.MapEntrySize) != nil {
			return 0, false
		}
		if !v.IsNull() {
			members = append(members, predicate.Operand{Value: v})
		}
	}
	test, _ := predicate.NewTest(predicate.In, members, t.IgnoreCase) // any scalar fits in
	outcome, candidate := someCandidate(r, left, test.Predicate)
	if outcome == predicate.Bad {
		return t.refuse(r, t.Field, test.Why(candidate)), true
	}
	return outcome, true
}

// between holds if one candidate lies within both bounds.
func (t *comparison) between(r *row.Row, left field.Result) (outcome predicate.Truth) {
	low, _ := t.operands[0].Get(r)
	high, _ := t.operands[1].Get(r)
	switch {
	case left.Value.Kind() == semantics.KindBad:
		return t.refuse(r, t.Field, left.Value.Fault())
	case low.Kind() == semantics.KindBad:
		return t.refuse(r, t.Against[0], low.Fault())
	case high.Kind() == semantics.KindBad:
		return t.refuse(r, t.Against[1], high.Fault())
	case low.IsNull() || high.IsNull():
		return predicate.False
	}
	var first *row.Cause
	for candidate := range left.Candidates {
		next := t.pair(r, 0, 0, candidate, low)
		cause := r.Cause
		if above := next; above != predicate.False {
			next = above.And(t.pair(r, 1, 1, candidate, high))
			if above == predicate.True {
				cause = r.Cause
			}
		}
		if next == predicate.Bad && first == nil {
			first = cause
		}
		outcome = outcome.Or(next)
		if outcome == predicate.True || r.IsHalted() {
			break
		}
	}
	return conclude(r, outcome, first)
}

// conclude ends a loop over candidates, given the cause of the first that was bad.
func conclude(r *row.Row, outcome predicate.Truth, first *row.Cause) predicate.Truth {
	switch {
	case r.IsHalted():
		return bad(r, cutShort)
	case outcome == predicate.Bad:
		return bad(r, first)
	}
	return outcome
}

// pair applies the nth operator to a candidate and a value of an operand.
func (t *comparison) pair(r *row.Row, n, operand int, candidate, v semantics.Value) predicate.Truth {
	outcome := t.each[n].Holds(candidate, v)
	if outcome != predicate.Bad {
		return outcome
	}
	fault, isOfOperand := t.each[n].Why(candidate, v)
	if isOfOperand {
		return t.refuse(r, t.Against[operand], fault)
	}
	return t.refuse(r, t.Field, fault)
}

func (t *comparison) refuse(r *row.Row, f *expr.Expr, fault *semantics.Fault) predicate.Truth {
	return bad(r, &row.Cause{Written: t.written, Explain: func() *row.Bad { return badTest(f, fault) }})
}
