package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// fit makes a field and its operands agree, or says why they never can. A time
// operand makes a path a time, and a field of times makes its operands times.
func fit(c *expr.Cond) (*expr.Expr, error) {
	f, op, operands := c.Written, c.Op, c.Operands
	if err := readOperands(f, operands); err != nil {
		return nil, err
	}
	for i := range operands {
		operands[i].Natural = c.Natural
	}
	takesString := op == plan.Contains || op == plan.StartsWith || op == plan.EndsWith || op == plan.Matches
	gives, known := f.Gives()
	isText := known && gives == semantics.KindString
	isTime := func(o predicate.Operand) bool {
		return o.Kind() == semantics.KindTime || op.Orders() && !isText && !c.Natural && o.Value.SpellsTime()
	}
	switch {
	case takesString && known && !isText:
		return nil, fmt.Errorf("%s tests strings, and this field gives %s", op, expr.WithArticle(gives))
	case takesString:
		return f, nil
	case (!known || isText && op.Orders()) && slices.ContainsFunc(operands, isTime):
		f, gives = f.AsTime(), semantics.KindTime
	case !known:
		return f, nil
	}
	for i, o := range operands {
		switch kind := o.Kind(); {
		case kind == gives || kind == semantics.KindNull:
			operands[i].AsText = gives == semantics.KindString
		case gives == semantics.KindTime:
			t := f.Clock().Read(o.Value)
			if t.Kind() != semantics.KindTime {
				return nil, notATime(f, o.Value, t.Fault())
			}
			operands[i].Value = t
		default:
			return nil, fmt.Errorf("the field gives %s, so an operand of kind %s can never fit", expr.WithArticle(gives), kind)
		}
	}
	return f, nil
}

// readOperands converts the strings among some operands, if the field's function has its own way to.
func readOperands(f *expr.Expr, operands []predicate.Operand) error {
	if f.Function == nil || f.Function.ReadOperand == nil {
		return nil
	}
	for i, o := range operands {
		if o.Kind() != semantics.KindString {
			continue
		}
		operands[i].Value = f.Function.ReadOperand(o.Value)
		if read := operands[i].Value; read.IsNull() || read.Fault() != nil {
			return fmt.Errorf("%s cannot give %s", f.Function.Name, o.Value.Describe())
		}
	}
	return nil
}

// notATime explains an operand of a field of times. There is no fault if it gave no value.
func notATime(f *expr.Expr, operand semantics.Value, fault *semantics.Fault) error {
	if fault == nil {
		return fmt.Errorf("%s is not a time", operand.Describe())
	}
	if fix := f.Fix(fault); fix != "" {
		return fmt.Errorf("%w; %s", fault.Err, fix)
	}
	return fault.Err
}

// fitComparison completes a test whose operand differs from row to row, or says why the sides can never agree.
func fitComparison(c *expr.Cond) error {
	c.Op, c.Compares, c.Field = expr.Compare, c.Op, c.Written
	switch {
	case c.Compares == plan.Matches:
		return errors.New("the pattern must be written out, or be a parameter")
	case c.IgnoreCase && c.Compares.Orders():
		return fmt.Errorf("ignorecase does not apply to %s", c.Compares)
	}
	for i, operand := range c.Against {
		switch f := c.Written.Function; {
		case f != nil && f.ReadOperand != nil && operand.Kind() != semantics.KindNumber:
			operand = operand.Under(function.AsOperandOf(f))
		case c.Written.Kind() == semantics.KindTime && operand.Kind() != semantics.KindTime && mayBeReadAsTime(operand):
			operand = operand.AsTimeBy(c.Written.Clock())
		}
		if err := mayFit(c, operand); err != nil {
			return err
		}
		c.Against[i] = operand
	}
	return nil
}

func mayBeReadAsTime(e *expr.Expr) bool {
	kind, isKnown := e.Gives()
	return !isKnown || kind == semantics.KindString || kind == semantics.KindNumber
}

func mayFit(c *expr.Cond, operand *expr.Expr) error {
	left, isLeftKnown := c.Written.Gives()
	right, isRightKnown := operand.Gives()
	takesString := c.Compares != plan.Eq && c.Compares != plan.In && !c.Compares.Orders() || c.Natural
	switch {
	case takesString && (isLeftKnown && left != semantics.KindString || isRightKnown && right != semantics.KindString):
		return fmt.Errorf("%s tests strings, and a side here gives another kind", c.Compares)
	case c.Compares.Orders() && isRightKnown && (right == semantics.KindBool || right == semantics.KindObject):
		return fmt.Errorf("%s takes a number, a string or a time, and %.80s gives none", c.Compares, operand)
	case left == semantics.KindString && right == semantics.KindTime && c.Compares.Orders():
	case isLeftKnown && isRightKnown && left != right:
		return fmt.Errorf("the field gives %s, so an operand of kind %s can never fit", expr.WithArticle(left), right)
	}
	return nil
}
