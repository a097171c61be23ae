package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Cond is a condition, bound. Negations are spelled out with plan.Not, so
// Op is never Ne, NotIn, All or None. A test is always a field against constants,
// which is the form that batch filters, the rule index and sources know.
type Cond struct {
	Op    plan.Op
	Field *expr.Expr
	Test  predicate.Test
	Func  func(map[string]any) bool
	Conds []*Cond

	// What Test was made from. Field is Written, or datetime() of it.
	Written    *expr.Expr
	Operands   []predicate.Operand
	Spellings  []string // of the operands that were strings, if they have made Field a time
	IgnoreCase bool

	// Guarded is set on a condition with untrusted text that must wait for the
	// earlier steps, and the earlier parts of its "and" or "or". If those are bad, it is too.
	Guarded   bool
	untrusted bool             // it has such text, at any depth
	text      *field.AllowList // if all of it is one such text
}

func (c *Cond) has(holds func(*Cond) bool) bool {
	return holds(c) || slices.ContainsFunc(c.Conds, func(inner *Cond) bool { return inner.has(holds) })
}

func not(c *Cond) *Cond { return &Cond{Op: plan.Not, Conds: []*Cond{c}, untrusted: c.untrusted} }

// stepCond binds a whole condition, which is untrusted if its step is.
func (p *Pipeline) stepCond(s *Step, cond plan.Expr) (*Cond, error) {
	if s.Plan.Allowed != nil {
		return p.untrusted(plan.Untrusted{Cond: cond, Allowed: s.Plan.Allowed}, 0, true)
	}
	return p.cond(cond, 0, true)
}

// cond binds a condition whose text would nest depth deep.
func (p *Pipeline) cond(cond plan.Expr, depth int, atRow bool) (*Cond, error) {
	if untrusted, ok := cond.(plan.Untrusted); ok {
		return p.untrusted(untrusted, depth, atRow)
	}
	if err := p.spent.write(1); err != nil {
		return nil, err
	}
	if depth > syntax.MaxDepth {
		return nil, errTooDeep
	}
	switch c := cond.(type) {
	case plan.Test:
		return p.namedTest(c, atRow)
	case plan.Logical:
		return p.logical(c, depth, atRow)
	case plan.Quantifier:
		return p.quantifier(c, depth, atRow)
	case plan.Predicate:
		if c.Func == nil {
			return nil, errors.New("a Func condition has no function: it is nil, or the plan lost it when it was stored")
		}
		return &Cond{Op: plan.Func, Func: c.Func}, nil
	case nil:
		return nil, errors.New("a condition is empty; And() is the one that is always true")
	}
	return nil, errors.New("expected a condition, and not a value")
}

func (p *Pipeline) untrusted(u plan.Untrusted, depth int, atRow bool) (*Cond, error) {
	outer := p.allowed
	p.allow(u.Allowed)
	bound, err := p.cond(u.Cond, depth, atRow)
	p.allowed = outer
	if err != nil {
		return nil, err
	}
	bound.text, bound.untrusted = u.Allowed, true
	return bound, nil
}

// namedTest puts the text of a test before a mistake in it.
func (p *Pipeline) namedTest(t plan.Test, atRow bool) (*Cond, error) {
	if !t.Op.TakesValue() && t.Op != plan.Exists {
		return nil, unknownOperator(t.Op)
	}
	if err := checkField(t.Field); err != nil {
		return nil, err
	}
	bound, err := p.test(t, atRow)
	if err != nil {
		return nil, at(t, err)
	}
	return bound, nil
}

func unknownOperator(op plan.Op) error { return fmt.Errorf("unknown operator %.20q", op) }

func (p *Pipeline) logical(l plan.Logical, depth int, atRow bool) (_ *Cond, err error) {
	switch {
	case l.Op == plan.Not && len(l.Conds) != 1:
		return nil, fmt.Errorf("not takes 1 condition, not %d", len(l.Conds))
	case l.Op == plan.Not:
		depth++
	case l.Op != plan.And && l.Op != plan.Or:
		return nil, unknownOperator(l.Op)
	}
	bound := &Cond{Op: l.Op, Conds: make([]*Cond, len(l.Conds))}
	for i, inner := range l.Conds {
		innerDepth := depth
		if plan.NeedsParens(inner, l.Op) {
			innerDepth++
		}
		if bound.Conds[i], err = p.cond(inner, innerDepth, atRow); err != nil {
			return nil, err
		}
	}
	bound.untrusted = slices.ContainsFunc(bound.Conds, isUntrusted)
	if len(bound.Conds) > 1 {
		guard(bound.Parts()[1:])
	}
	return bound, nil
}

// quantifier spells "none" as "not any", and "all" as "not any not".
func (p *Pipeline) quantifier(q plan.Quantifier, depth int, atRow bool) (*Cond, error) {
	if q.Op != plan.Any && q.Op != plan.All && q.Op != plan.None {
		return nil, unknownOperator(q.Op)
	}
	if err := checkField(q.Field); err != nil {
		return nil, err
	}
	outer := p.allowed
	defer func() { p.allowed = outer }()
	items, err := p.enter(q.Field, atRow)
	if err != nil {
		return nil, at(plan.Quantifier{Op: q.Op, Field: q.Field}, err)
	}
	if kind, known := items.Gives(); known && kind != semantics.KindArray {
		return nil, fmt.Errorf("%s takes a path, not the function %.80s", q.Op, items)
	}
	inner, err := p.cond(q.Cond, depth+1, false)
	if err != nil {
		return nil, err
	}
	if q.Op == plan.All {
		inner = not(inner)
	}
	some := &Cond{Op: plan.Any, Field: items, Conds: []*Cond{inner}, untrusted: inner.untrusted}
	if q.Op == plan.Any {
		return some, nil
	}
	return not(some), nil
}
