package typecheck

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/spelling"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func (c *checker) cond(n *expr.Cond, scope *types.Type) {
	switch {
	case n.Op == plan.Any:
		scope = c.quantified(n.Field, c.field(n.Field, scope), "any, all and none take an array; test it directly")
	case n.Op == expr.Compare:
		c.compare(n, scope)
	case n.Field != nil:
		c.test(n, scope)
	}
	for _, inner := range n.Conds {
		c.cond(inner, scope)
	}
}

// quantified returns the type of the items that something goes through.
func (c *checker) quantified(f *expr.Expr, r reached, need string) *types.Type {
	if !r.mayHaveSeveralItems() {
		c.note(fmt.Errorf("%s, and %s", hasType(f, r.values()), need))
		return types.Any
	}
	return r.items()
}

func (c *checker) test(n *expr.Cond, scope *types.Type) {
	f := n.Written
	candidates := c.field(f, scope).candidates()
	switch {
	case candidates == types.Any || n.Op == plan.Exists:
	case f != n.Field: // a time operand has made it datetime(f)
		areStrings := n.Spellings != nil && !slices.Contains(n.Spellings, "") // which fit any string field
		if !areStrings || !candidates.Has(semantics.KindString) {
			c.note(holdsTimes(f, candidates))
		}
	case n.Op == plan.Eq || n.Op == plan.In:
		for _, operand := range n.Operands {
			if len(c.mistakes) < mostMistakes && !operand.Relative && !mayEqual(candidates, operand.Value, n.IgnoreCase) {
				c.note(mismatch(f, candidates, operand.Value))
			}
		}
	case n.Op.Orders():
		c.note(ordered(n, candidates))
	default:
		c.note(holdsStrings(f, candidates, string(n.Op)+" tests"))
	}
}

// compare refuses a test of two fields that have no kind in common.
func (c *checker) compare(n *expr.Cond, scope *types.Type) {
	left := c.field(n.Field, scope).candidates()
	kinds := []semantics.Kind{semantics.KindString}
	switch {
	case n.Compares == plan.Eq || n.Compares == plan.In:
		kinds = []semantics.Kind{semantics.KindString, semantics.KindNumber, semantics.KindTime, semantics.KindBool, semantics.KindArray, semantics.KindObject}
	case n.Compares.Orders() && !n.Natural:
		kinds = []semantics.Kind{semantics.KindString, semantics.KindNumber, semantics.KindTime}
	}
	for _, operand := range n.Against {
		right := c.field(operand, scope).candidates()
		areTimes := len(kinds) > 1 && right.MayHoldTimes() && holdsTimes(n.Field, left) == nil
		if !areTimes && !slices.ContainsFunc(kinds, func(kind semantics.Kind) bool { return left.Has(kind) && right.Has(kind) }) {
			c.note(fmt.Errorf("%s, and %s, so %s can never hold", hasType(n.Field, left), hasType(operand, right), n.Compares))
		}
	}
}

func holdsStrings(f *expr.Expr, t *types.Type, user string) error {
	if t.Has(semantics.KindString) {
		return nil
	}
	return fmt.Errorf("%s, and %s strings; to read it as it is written, use text(%s)", hasType(f, t), user, brief(f))
}

// holdsTimes takes a number for an epoch.
func holdsTimes(f *expr.Expr, t *types.Type) error {
	switch {
	case t.MayHoldTimes() || t.Has(semantics.KindNumber) || mayWrap(t, "$date"):
		return nil
	case t.Has(semantics.KindString):
		return fmt.Errorf("%s, not a time; if it does spell one, write datetime(text(%s))", hasType(f, t), brief(f))
	}
	return fmt.Errorf("%s, not a time", hasType(f, t))
}

// mayEqual lets null pass, since a test for it asks whether there is a value.
func mayEqual(t *types.Type, operand semantics.Value, ignoreCase bool) bool {
	if operand.IsNull() || t.Validate(operand) == nil {
		return true
	}
	test, _ := predicate.NewTest(predicate.Eq, []predicate.Operand{{Value: operand}}, ignoreCase) // check has made one like it
	return slices.ContainsFunc(t.Members, func(m *types.Member) bool {
		return slices.ContainsFunc(m.Enum, func(v semantics.Value) bool { return test.Predicate(v, nil) == predicate.True })
	})
}

func mismatch(f *expr.Expr, t *types.Type, operand semantics.Value) error {
	var values []string
	for _, m := range t.Members {
		for _, v := range m.Enum {
			values = append(values, v.Str())
		}
	}
	var hint string
	switch meant, isClose := spelling.Closest([]string{operand.Str()}, values); {
	case isClose && meant != "" && operand.Kind() == semantics.KindString:
		hint = fmt.Sprintf("; did you mean %.40q?", meant)
	case operand.Kind() == semantics.KindNumber && !t.Has(semantics.KindNumber):
		hint = numeralHint(f, t)
	case t.Has(semantics.KindNumber) && semantics.ReadNumber(operand).Kind() == semantics.KindNumber && operand.Kind() == semantics.KindString:
		hint = "; write it without quotes"
	}
	return fmt.Errorf("%s, which %s does not fit%s", hasType(f, t), operand.Describe(), hint)
}

func ordered(n *expr.Cond, t *types.Type) error {
	for _, bound := range n.Operands {
		switch {
		case !t.Has(semantics.KindNumber, semantics.KindString, semantics.KindTime):
			return fmt.Errorf("%s, which has no order for %s; test it with == or !=", hasType(n.Field, t), n.Op)
		case !t.Has(bound.Kind()):
			return mismatch(n.Field, t, bound.Value)
		}
	}
	return nil
}
