package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// A Cond is a plan.Cond, resolved. Negations are spelled out with plan.Not, so
// Op is never Ne, NotIn, All or None.
type Cond struct {
	Op    plan.Op
	Field *field.Field
	Test  predicate.Test
	Func  func(map[string]any) bool
	Conds []*Cond

	// What Test was made from. Field is Written, or datetime() of it.
	Written    *field.Field
	Operands   []predicate.Operand
	Spellings  []string // of the operands that were strings, if they have made Field a time
	IgnoreCase bool

	// Guarded is set on a condition with untrusted text that must wait for the
	// earlier steps, and the earlier parts of its "and" or "or". If those are bad, it is too.
	Guarded   bool
	untrusted bool             // it has such text, at any depth
	text      *field.AllowList // if all of it is one such text
}

func not(c *Cond) *Cond { return &Cond{Op: plan.Not, Conds: []*Cond{c}, untrusted: c.untrusted} }

// cond resolves c, whose text would nest depth deep.
func (p *Pipeline) cond(c plan.Cond, depth int, atRow bool) (*Cond, error) {
	outer := p.allowed
	if c.Allowed != nil {
		p.allow(c.Allowed)
	}
	resolved, err := p.node(c, depth, atRow)
	p.allowed = outer
	if err == nil && c.Allowed != nil {
		resolved.text, resolved.untrusted = c.Allowed, true
	}
	return resolved, err
}

func (p *Pipeline) node(c plan.Cond, depth int, atRow bool) (*Cond, error) {
	if err := p.spent.write(1); err != nil {
		return nil, err
	}
	if depth > syntax.MaxDepth {
		return nil, errTooDeep
	}
	if err := wellFormed(c); err != nil {
		return nil, err
	}
	if c.Op.TakesValue() || c.Op == plan.Exists {
		test, err := p.test(c, atRow)
		if err != nil {
			return nil, at(c, err)
		}
		return test, nil
	}
	resolved := &Cond{Op: c.Op, Func: c.Func, Conds: make([]*Cond, len(c.Conds))}
	var err error
	if isQuantifier(c.Op) {
		if resolved.Field, err = p.enter(c.Key, atRow); err != nil {
			return nil, at(plan.Cond{Op: c.Op, Key: c.Key}, err)
		}
		if _, scalar := resolved.Field.Gives(); scalar {
			return nil, fmt.Errorf("%s takes a path, not the reading %.80s", c.Op, resolved.Field)
		}
		resolved.Op, atRow = plan.Any, false
	}
	if c.Op == plan.Not || isQuantifier(c.Op) {
		depth++
	}
	for i, inner := range c.Conds {
		innerDepth := depth
		if inner.NeedsParens(c.Op) {
			innerDepth++
		}
		if resolved.Conds[i], err = p.cond(inner, innerDepth, atRow); err != nil {
			return nil, err
		}
	}
	resolved.untrusted = slices.ContainsFunc(resolved.Conds, isUntrusted)
	if len(resolved.Conds) > 1 {
		guard(resolved.Parts()[1:])
	}
	switch c.Op {
	case plan.All:
		resolved.Conds[0] = not(resolved.Conds[0])
		return not(resolved), nil
	case plan.None:
		return not(resolved), nil
	}
	return resolved, nil
}

func isQuantifier(op plan.Op) bool { return op == plan.Any || op == plan.All || op == plan.None }

// wellFormed refuses a node with parts that its operator has no use for.
func wellFormed(c plan.Cond) error {
	conds, hasKey := 0, false
	switch {
	case c.Op == "":
		return errors.New("a condition is empty; And() is the one that is always true")
	case c.Op == plan.Func && c.Func == nil:
		return errors.New("a Func condition has no function: it is nil, or the plan lost it when it was stored")
	case c.Op == plan.Func:
	case c.Op == plan.And || c.Op == plan.Or:
		conds = len(c.Conds)
	case c.Op == plan.Not:
		conds = 1
	case isQuantifier(c.Op):
		conds, hasKey = 1, true
	case c.Op.TakesValue() || c.Op == plan.Exists:
		hasKey = true
	default:
		return fmt.Errorf("unknown operator %.20q", c.Op)
	}
	switch {
	case len(c.Conds) != conds:
		return fmt.Errorf("%s takes %d conditions, not %d", c.Op, conds, len(c.Conds))
	case c.Key != "" && !hasKey:
		return fmt.Errorf("%s takes no field", c.Op)
	case c.Value != nil && !c.Op.TakesValue():
		return fmt.Errorf("%s takes no value", c.Op)
	case c.IgnoreCase && !c.Op.TakesValue():
		return fmt.Errorf("ignorecase does not apply to %s", c.Op)
	}
	return nil
}
