package check

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func (p *Pipeline) test(t plan.Test, at place) (*expr.Cond, error) {
	c := &expr.Cond{Op: t.Op, IgnoreCase: t.IgnoreCase, Natural: t.Natural}
	switch t.Op {
	case plan.Ne:
		c.Op = plan.Eq
	case plan.NotIn:
		c.Op = plan.In
	}
	isNegated := c.Op != t.Op
	if t.Natural && !t.Op.Orders() {
		return nil, fmt.Errorf("natural does not apply to %s", t.Op)
	}
	var err error
	if c.Written, err = p.expr(t.Field, at); err != nil {
		return nil, err
	}
	if err = p.bindOperands(c, t, at); err != nil {
		return nil, err
	}
	if c.Against != nil {
		err = fitComparison(c)
	} else {
		err = p.fitTest(c, t)
	}
	if isNegated {
		return not(c), err
	}
	return c, err
}

// fitTest completes a test whose operands are the same for every row.
func (p *Pipeline) fitTest(c *expr.Cond, t plan.Test) (err error) {
	isDuration := func(o predicate.Operand) bool { return o.Value.IsDuration() }
	if c.Written.GivesSeconds() && slices.ContainsFunc(c.Operands, isDuration) {
		return fmt.Errorf("%.80s gives seconds, and a plan stores a Go duration as nanoseconds: give its Seconds()", c.Written)
	}
	if c.Field, err = fit(c); err != nil {
		return err
	}
	if c.Test, err = predicate.NewTest(predicate.Op(c.Op), c.Operands, c.IgnoreCase); err != nil {
		return err
	}
	if c.Field != c.Written && c.Op.Orders() {
		c.Spellings = spellings(t, len(c.Operands))
	}
	return p.spent.compilePattern(c.Test.Instructions)
}

// spellings returns the text of each bound of an ordering test, or "" for one that is no string.
func spellings(t plan.Test, count int) []string {
	operand := t.Value()
	if param, isParam := t.Operand.(plan.Param); isParam {
		operand = param.AsLiteral()
	}
	bounds, isList := operand.([]any)
	if !isList {
		bounds = []any{operand}
	}
	texts := make([]string, count)
	for i, bound := range bounds {
		texts[i], _ = bound.(string)
	}
	return texts
}

// bindOperands sets the Operands of c if they are the same for every row, and else Against.
func (p *Pipeline) bindOperands(c *expr.Cond, t plan.Test, at place) (err error) {
	_, isLiteral := t.Operand.(plan.Literal)
	_, isDuration := t.Value().(time.Duration)
	switch {
	case t.Op == plan.Exists && t.Operand != nil:
		return errors.New("exists takes no value")
	case t.Op == plan.Exists && c.Written.Form == expr.OfCondition:
		return fmt.Errorf("a condition always has a value; test %.80s itself", c.Written)
	case t.Op != plan.Exists && t.Operand == nil:
		return errors.New("the operand is missing")
	case t.Op != plan.Exists && (!isLiteral || isDuration):
		return p.bindExprOperands(c, t, at)
	case !readsSomething(c.Written):
		return readsNothing(c.Written)
	case c.Written.IsDuration:
		return c.Written.RefuseDuration()
	case isLiteral:
		c.Operands, err = p.literalOperands(t)
	}
	return err
}

func (p *Pipeline) bindExprOperands(c *expr.Cond, t plan.Test, at place) error {
	list, isList := t.Operand.(plan.List)
	switch {
	case !isList:
		list.Items = []plan.Expr{t.Operand}
	case !t.Op.TakesList():
		return fmt.Errorf("%s takes no list of expressions", t.Op)
	case t.Op != plan.Between:
		at.depth++
	}
	if t.Op == plan.Between && (!isList || len(list.Items) != 2) {
		return errTwoBounds
	}
	operands, err := syntax.ParseEach(list.Items, func(item plan.Expr) (*expr.Expr, error) { return p.expr(item, at) })
	if err != nil {
		return err
	}
	if !at.inItem && c.Op != plan.Eq && c.Written.IsPath() && slices.ContainsFunc(list.Items, isRow) {
		return errors.New(`the operand . is the whole row; for a dot, write "."`)
	}
	// A string on the left is likely a key in quotes, unless it is looked for in a field.
	isQuoted := c.Written.Value.Kind() == semantics.KindString
	reads := func(e *expr.Expr) bool { return readsSomething(e) && (!isQuoted || e.Needs&expr.Row != 0) }
	if !readsSomething(c.Written) && !slices.ContainsFunc(operands, reads) {
		return readsNothing(c.Written)
	}
	if err := fitDurations(c, operands); err != nil {
		return err
	}
	return fold(c, operands, c.Op == plan.In && !isList)
}

func isRow(e plan.Expr) bool {
	path, isPath := e.(plan.Path)
	return isPath && path.Parsed().IsRoot()
}

// fitDurations has both sides of a test be in seconds if either is a duration.
func fitDurations(c *expr.Cond, operands []*expr.Expr) (err error) {
	if i := slices.IndexFunc(operands, func(e *expr.Expr) bool { return e.IsDuration }); i >= 0 {
		c.Written, err = c.Written.Beside(operands[i])
		return err
	}
	for i := 0; i < len(operands) && c.Written.IsDuration && err == nil; i++ {
		operands[i], err = operands[i].Beside(c.Written)
	}
	return err
}

// fold works out the operands, if that can be done now. If isWholeList is set, the only one gives the members of in.
func fold(c *expr.Cond, operands []*expr.Expr, isWholeList bool) error {
	for _, e := range operands {
		v, isConstant := e.Fold()
		switch {
		case v.Fault() != nil:
			return errors.New(strings.TrimSuffix(v.Fault().Error()+"; "+e.Fix(v.Fault()), "; "))
		case e.Form == expr.OfNow && !isWholeList:
			c.Operands = append(c.Operands, predicate.Operand{Relative: true, FromNow: e.FromNow})
		case !isConstant:
			c.Operands, c.Digest, c.Against = nil, "", operands
			return nil
		case v.Kind() == semantics.KindMissing:
			return fmt.Errorf("the operand %.80s has no value", e)
		case !isWholeList:
			c.Operands = append(c.Operands, predicate.Operand{Value: v})
		case v.Kind() != semantics.KindArray:
			return fmt.Errorf("in takes a list, and %.40s is %s", e, v.Describe())
		default:
			c.Operands = make([]predicate.Operand, 0, v.Len())
			for member := range v.Elements {
				c.Operands = append(c.Operands, predicate.Operand{Value: member})
			}
		}
		c.Digest += e.Restriction()
	}
	return nil
}

var errTwoBounds = errors.New("between takes two bounds")

func (p *Pipeline) literalOperands(t plan.Test) ([]predicate.Operand, error) {
	values, room := []any{t.Value()}, syntax.MaxDepth
	if t.Op.TakesList() {
		var ok bool
		values, ok = t.Value().([]any)
		if !ok {
			return nil, fmt.Errorf("%s takes a list, not %s", t.Op, semantics.Of(t.Value()).Describe())
		}
		if t.Op == plan.Between && len(values) != 2 {
			return nil, errTwoBounds
		}
		room--
	}
	operands := make([]predicate.Operand, len(values))
	for i, value := range values {
		p.spent.length += min(i, 1)
		if now, ok := value.(plan.Now); ok {
			if now.Offset == math.MinInt64 {
				return nil, errTooLongAgo
			}
			operands[i] = predicate.Operand{Relative: true, FromNow: now.Offset}
		} else {
			operands[i].Value = semantics.Of(value)
		}
		if err := p.spent.writeOperand(operands[i].Value, room); err != nil {
			return nil, err
		}
	}
	return operands, nil
}
