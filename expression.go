package winnow

import (
	"cmp"
	"errors"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// An Expression is the text of one, parsed. It stands for a value in [Gt] and its kin, or for one of several in [Between] and [In].
type Expression struct {
	node    plan.Expr
	allowed *field.AllowList
	err     error
}

// Expr parses an expression such as "budget * 2", whose paths need no dot. A mistake in it
// is an error from the call that takes its Cond. Under [Allow], the test's field must be allowed too.
func Expr(text string, options ...ParseOption) Expression {
	o := newParseOptions(options)
	node, err := o.ParseExpr(text)
	allowed, notAllowed := o.allowList()
	return Expression{node, allowed, cmp.Or(o.err, err, notAllowed)}
}

// MarshalJSON fails, so that an Expression inside another value is not taken for an object.
func (Expression) MarshalJSON() ([]byte, error) {
	return nil, errors.New("an expression cannot stand inside a value")
}

// hasExpression reports whether an operand is an Expression, or a list with one.
func hasExpression(op plan.Op, operand any) bool {
	_, isExpression := operand.(Expression)
	list, _ := operand.([]any)
	return isExpression || op.TakesList() && slices.ContainsFunc(list, func(member any) bool { return hasExpression("", member) })
}

// testAgainst is a test whose operand hasExpression.
func testAgainst(key string, op plan.Op, operand any) Cond {
	f, err := parseField(key)
	var lists []*field.AllowList
	nodeOf := func(value any) plan.Expr {
		e, isExpression := value.(Expression)
		if !isExpression {
			return plan.LiteralOf(value)
		}
		err = cmp.Or(err, e.err)
		if e.allowed != nil {
			lists = append(lists, e.allowed)
		}
		return e.node
	}
	t := plan.Test{Op: op, Field: f}
	if members, isList := operand.([]any); isList {
		var list plan.List
		for _, member := range members {
			list.Items = append(list.Items, nodeOf(member))
		}
		t.Operand = list
	} else {
		t.Operand = nodeOf(operand)
	}
	switch len(lists) {
	case 0:
		return Cond{node: t, err: err}
	case 1:
		return Cond{node: plan.Untrusted{Cond: t, Allowed: lists[0]}, err: err}
	}
	return Cond{err: errors.New("a test can have only one expression that was parsed under Allow")}
}
