package expr

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/plan"
)

// Compare is the Op of a test whose operand differs from row to row.
const Compare plan.Op = "compare"

// A Cond is a condition, bound. Negations are spelled out with plan.Not, so Op is never Ne, NotIn, All or None.
// Any test but a Compare is of a field against constants, which is the form that the rule index and sources know.
type Cond struct {
	Op    plan.Op
	Field *Expr
	Test  predicate.Test
	Func  plan.Predicate
	Conds []*Cond

	// What Test was made from. Field is Written, or datetime() of it.
	Written    *Expr
	Operands   []predicate.Operand
	Spellings  []string // of the operands that were strings, if they have made Field a time
	IgnoreCase bool
	Natural    bool
	Digest     string // of the parameters among the operands

	// A Compare tests Field with the operator Compares: against the two bounds of between, the members of in, or one operand.
	Compares plan.Op
	Against  []*Expr

	// Guarded is set on a condition with untrusted text that must wait for the
	// earlier steps, and the earlier parts of its "and" or "or". If those are bad, it is too.
	Guarded   bool
	Untrusted bool             // it has such text, at any depth
	Text      *field.AllowList // if all of it is one such text
}

// Has reports whether something holds of c, or of a condition that it joins or quantifies.
func (c *Cond) Has(holds func(*Cond) bool) bool {
	return holds(c) || slices.ContainsFunc(c.Conds, func(inner *Cond) bool { return inner.Has(holds) })
}

// IsUntrusted returns the field of that name.
func (c *Cond) IsUntrusted() bool { return c.Untrusted }

// Parts returns what an "and" or an "or" joins. It flattens a junction that the
// host has put around untrusted text, so that the host's tests there need no guard.
func (c *Cond) Parts() []*Cond {
	if !slices.ContainsFunc(c.Conds, (*Cond).IsUntrusted) {
		return c.Conds
	}
	var parts []*Cond
	for _, part := range c.Conds {
		if part.Untrusted && part.Text == nil && part.Op == c.Op {
			parts = append(parts, part.Parts()...)
		} else {
			parts = append(parts, part)
		}
	}
	return parts
}

// AppendReads adds the expressions that start where c does, and so not those inside any(...).
func (c *Cond) AppendReads(fields []*Expr) []*Expr {
	if c.Field != nil {
		return append(append(fields, c.Field), c.Against...)
	}
	for _, part := range c.Conds {
		fields = part.AppendReads(fields)
	}
	return fields
}

// Needs returns what c depends on, at any depth.
func (c *Cond) Needs() (needs Needs) {
	if c.Op == plan.Func {
		return CallersCode | Volatile | Row
	}
	if c.Field != nil {
		needs = c.Field.Needs
	}
	if c.Test.ReadsNow() {
		needs |= Now
	}
	if c.Digest != "" {
		needs |= Params
	}
	for _, operand := range c.Against {
		needs |= operand.Needs
	}
	for _, inner := range c.Conds {
		needs |= inner.Needs()
	}
	return needs
}

// restriction is that of all the expressions in c.
func (c *Cond) restriction() string {
	var all strings.Builder
	c.Has(func(inner *Cond) bool {
		if inner.Field != nil {
			all.WriteString(inner.Field.Restriction() + inner.Digest)
		}
		for _, operand := range inner.Against {
			all.WriteString(operand.Restriction())
		}
		return false
	})
	return all.String()
}
