package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func not(c *expr.Cond) *expr.Cond {
	return &expr.Cond{Op: plan.Not, Conds: []*expr.Cond{c}, Untrusted: c.Untrusted}
}

// stepCond binds a whole condition, which is untrusted if its step is.
func (p *Pipeline) stepCond(s *Step, cond plan.Expr) (*expr.Cond, error) {
	if s.Plan.Allowed != nil {
		return p.untrusted(plan.Untrusted{Cond: cond, Allowed: s.Plan.Allowed}, place{})
	}
	return p.cond(cond, place{})
}

// cond binds a condition that stands at a place.
func (p *Pipeline) cond(cond plan.Expr, at place) (*expr.Cond, error) {
	if untrusted, ok := cond.(plan.Untrusted); ok {
		return p.untrusted(untrusted, at)
	}
	if err := p.spent.write(1); err != nil {
		return nil, err
	}
	if at.depth > syntax.MaxDepth {
		return nil, errTooDeep
	}
	switch c := cond.(type) {
	case plan.Test:
		return p.namedTest(c, at)
	case plan.Logical:
		return p.logical(c, at)
	case plan.Quantifier:
		return p.quantifier(c, at)
	case plan.Call:
		return p.truthOf(c, at)
	case plan.Predicate:
		if c.Func == nil && c.OfValue == nil {
			return nil, errors.New("a Func condition has no function: it is nil, or the plan lost it when it was stored")
		}
		return &expr.Cond{Op: plan.Func, Func: c}, nil
	case nil:
		return nil, errors.New("a condition is empty; And() is the one that is always true")
	}
	return nil, errors.New("expected a condition, and not a value")
}

func (p *Pipeline) untrusted(u plan.Untrusted, at place) (*expr.Cond, error) {
	outer, wasUntrusted := p.allowed, p.isUntrusted
	p.allow(u.Allowed)
	bound, err := p.cond(u.Cond, at)
	p.allowed, p.isUntrusted = outer, wasUntrusted
	if err != nil {
		return nil, err
	}
	bound.Text, bound.Untrusted = u.Allowed, true
	return bound, nil
}

// namedTest puts the text of a test before a mistake in it.
func (p *Pipeline) namedTest(t plan.Test, at place) (*expr.Cond, error) {
	if !t.Op.TakesValue() && t.Op != plan.Exists {
		return nil, unknownOperator(t.Op)
	}
	if err := cmp.Or(checkField(t.Field), checkField(t.Operand)); err != nil {
		return nil, err
	}
	bound, err := p.test(t, at)
	if err != nil {
		return nil, in(t, err)
	}
	return bound, nil
}

// truthOf binds a call that stands for a condition.
func (p *Pipeline) truthOf(call plan.Call, at place) (*expr.Cond, error) {
	if err := checkField(call); err != nil {
		return nil, err
	}
	f, err := p.field(call, at)
	switch {
	case err != nil:
		return nil, in(call, err)
	case f.Kind() == semantics.KindMissing:
		return nil, fmt.Errorf("%.80s is not known to give true or false, so it is no condition: add a test, such as == true", f)
	case f.Kind() != semantics.KindBool:
		return nil, fmt.Errorf("%.80s is no condition: add a test, with an operator such as ==, < or contains", f)
	}
	return isTrue(f), nil
}

func isTrue(f *expr.Expr) *expr.Cond {
	operands := []predicate.Operand{{Value: semantics.Bool(true)}}
	test, _ := predicate.NewTest(predicate.Eq, operands, false) // any operand fits ==
	return &expr.Cond{Op: plan.Eq, Field: f, Written: f, Test: test, Operands: operands}
}

func unknownOperator(op plan.Op) error { return fmt.Errorf("unknown operator %.20q", op) }

func (p *Pipeline) logical(l plan.Logical, at place) (_ *expr.Cond, err error) {
	switch {
	case l.Op == plan.Not && len(l.Conds) != 1:
		return nil, fmt.Errorf("not takes 1 condition, not %d", len(l.Conds))
	case l.Op == plan.Not:
		at.depth++
	case l.Op != plan.And && l.Op != plan.Or:
		return nil, unknownOperator(l.Op)
	}
	bound := &expr.Cond{Op: l.Op, Conds: make([]*expr.Cond, len(l.Conds))}
	for i, inner := range l.Conds {
		innerAt := at
		if plan.NeedsParens(inner, l.Op) {
			innerAt.depth++
		}
		if bound.Conds[i], err = p.cond(inner, innerAt); err != nil {
			return nil, err
		}
	}
	bound.Untrusted = slices.ContainsFunc(bound.Conds, (*expr.Cond).IsUntrusted)
	if len(bound.Conds) > 1 {
		guard(bound.Parts()[1:])
	}
	return bound, nil
}

// quantifier spells "none" as "not any", and "all" as "not any not".
func (p *Pipeline) quantifier(q plan.Quantifier, at place) (*expr.Cond, error) {
	if q.Op != plan.Any && q.Op != plan.All && q.Op != plan.None {
		return nil, unknownOperator(q.Op)
	}
	if err := checkField(q.Field); err != nil {
		return nil, err
	}
	outer, visible := p.allowed, p.visible
	defer func() { p.allowed, p.visible = outer, visible }()
	items, err := p.enter(q.Field, at)
	if err != nil {
		return nil, in(plan.Quantifier{Op: q.Op, Field: q.Field}, err)
	}
	if _, known := items.Gives(); known {
		return nil, fmt.Errorf("%s takes a path, not the function %.80s", q.Op, items)
	}
	inner, err := p.cond(q.Cond, at.ofItems())
	if err != nil {
		return nil, err
	}
	if q.Op == plan.All {
		inner = not(inner)
	}
	some := &expr.Cond{Op: plan.Any, Field: items, Conds: []*expr.Cond{inner}, Untrusted: inner.Untrusted}
	if q.Op == plan.Any {
		return some, nil
	}
	return not(some), nil
}
