package check

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func (p *Pipeline) test(t plan.Test, atRow bool) (*Cond, error) {
	written, err := p.field(t.Field, atRow)
	if err != nil {
		return nil, err
	}
	operands, err := p.operands(t)
	if err != nil {
		return nil, err
	}
	isDuration := func(o predicate.Operand) bool { return o.Value.IsDuration() }
	if written.GivesSeconds() && slices.ContainsFunc(operands, isDuration) {
		return nil, fmt.Errorf("%.80s gives seconds, and a plan stores a Go duration as nanoseconds: give its Seconds()", written)
	}
	op := t.Op
	switch op {
	case plan.Ne:
		op = plan.Eq
	case plan.NotIn:
		op = plan.In
	}
	f, err := fit(written, op, operands)
	if err != nil {
		return nil, err
	}
	test, err := predicate.NewTest(predicate.Op(op), operands, t.IgnoreCase)
	if err != nil {
		return nil, err
	}
	bound := &Cond{Op: op, Field: f, Test: test, Written: written, Operands: operands, IgnoreCase: t.IgnoreCase}
	if f != written && op.Orders() {
		bound.Spellings = spellings(t.Value())
	}
	if op != t.Op {
		bound = not(bound)
	}
	return bound, p.spent.compilePattern(test.Instructions)
}

// spellings returns the text of each bound of an ordering test, or "" for one that is no string.
func spellings(operand any) (texts []string) {
	bounds, isList := operand.([]any)
	if !isList {
		bounds = []any{operand}
	}
	for _, bound := range bounds {
		text, _ := bound.(string)
		texts = append(texts, text)
	}
	return texts
}

func (p *Pipeline) operands(t plan.Test) ([]predicate.Operand, error) {
	values, room := []any{t.Value()}, syntax.MaxDepth
	_, isLiteral := t.Operand.(plan.Literal)
	switch {
	case t.Op == plan.Exists && t.Operand == nil:
		return nil, nil
	case t.Op == plan.Exists:
		return nil, errors.New("exists takes no value")
	case !isLiteral:
		return nil, errors.New("the operand must be a Literal")
	case t.Op.TakesList():
		var ok bool
		values, ok = t.Value().([]any)
		if !ok {
			return nil, fmt.Errorf("%s takes a list, not %s", t.Op, semantics.Of(t.Value()).Describe())
		}
		if t.Op == plan.Between && len(values) != 2 {
			return nil, errors.New("between takes two bounds")
		}
		room--
	}
	operands := make([]predicate.Operand, len(values))
	for i, value := range values {
		p.spent.length += min(i, 1)
		if now, ok := value.(plan.Now); ok {
			if now.Offset == math.MinInt64 {
				return nil, errors.New("the duration is longer than 292 years") // it has no opposite, so no text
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

// fit makes a field and its operands agree, or says why they never can. A time
// operand makes a path a time, and a field of times makes its operands times.
func fit(f *expr.Expr, op plan.Op, operands []predicate.Operand) (*expr.Expr, error) {
	takesString := op == plan.Contains || op == plan.StartsWith || op == plan.EndsWith || op == plan.Matches
	gives, known := f.Gives()
	isText := known && gives == semantics.KindString
	isTime := func(o predicate.Operand) bool {
		return o.Kind() == semantics.KindTime || op.Orders() && !isText && o.Value.SpellsTime()
	}
	switch {
	case takesString && known && !isText:
		return nil, fmt.Errorf("%s tests strings, and this field gives a %s", op, gives)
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
			return nil, fmt.Errorf("the field gives a %s, so an operand of kind %s can never fit", gives, kind)
		}
	}
	return f, nil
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
