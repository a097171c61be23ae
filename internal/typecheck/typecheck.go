// Package typecheck refuses a query that makes no sense for rows of a type.
//
// It follows types through the steps as the executor follows rows. Whatever
// fits one member of a union passes.
package typecheck

import (
	"errors"
	"fmt"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// mostMistakes ends the check of a query that is wrong throughout.
const mostMistakes = 20

type checker struct {
	number   int // of the step at hand
	step     *check.Step
	rule     string // the tag of the rule at hand, if any
	mistakes []error
}

// Steps returns the mistakes in steps that take rows of a type, joined.
func Steps(steps []*check.Step, row *types.Type) error {
	var c checker
	for _, s := range steps {
		if !s.IsDerived {
			c.number, c.step = c.number+1, s
		}
		row = c.follow(s, row)
	}
	return errors.Join(c.mistakes...)
}

func (c *checker) note(err error) {
	if err != nil && len(c.mistakes) < mostMistakes {
		if c.step.Rules != nil {
			err = check.InRule(c.rule, err)
		}
		c.mistakes = append(c.mistakes, fmt.Errorf("step %d (%s): %w", c.number, c.step.Plan.Keyword(), err))
	}
}

// field returns what f gives. After a mistake that is anything, so that one mistake is reported once.
func (c *checker) field(f *expr.Expr, scope *types.Type) reached {
	if len(c.mistakes) < mostMistakes {
		r, err := c.read(f, f, scope)
		if err == nil {
			return r
		}
		if crossing, ok := errors.AsType[*twoArraysError](err); ok {
			err = fmt.Errorf("%w; %s", err, crossing.fix(c.step.Conds() != nil))
		}
		c.note(err)
	}
	return reached{one: types.Any}
}

// follow checks a step, and returns the type of the rows after it.
func (c *checker) follow(s *check.Step, row *types.Type) *types.Type {
	if s.Cond != nil {
		c.cond(s.Cond, row)
	}
	for i, when := range s.Rules {
		c.rule = s.Tags[i]
		c.cond(when, row)
	}
	if s.Output == plan.ChangesFields {
		return c.change(s, row)
	}
	var columns []*types.Type
	for i, f := range s.Fields {
		r := c.field(f, row)
		switch s.Roles[i] {
		case plan.SortKey:
			c.note(sortable(f, r.items()))
		case plan.Searched:
			c.note(holdsStrings(f, r.items(), "search reads"))
		case plan.GroupKey:
			columns = append(columns, r.items())
		case plan.Selected:
			columns = append(columns, r.column())
		}
	}
	for _, a := range s.Aggregates {
		columns = append(columns, c.aggregate(a, row))
	}
	if !s.Reshapes() {
		return row
	}
	made := &types.Member{Kind: semantics.KindObject, Fields: make(map[string]types.Field, len(columns))}
	for i, name := range s.Names {
		made.Fields[name] = types.Field{Type: columns[i], Optional: true}
	}
	return types.Of(made)
}

func sortable(f *expr.Expr, items *types.Type) error {
	if items.Has(semantics.KindNumber, semantics.KindString, semantics.KindTime) {
		return nil
	}
	return fmt.Errorf("%s, which is not sortable; sort by a number, a string or a time", hasType(f, items))
}

func hasType(f *expr.Expr, t *types.Type) string { return fmt.Sprintf("%s has type %s", brief(f), t) }

var (
	number = types.OfKind(semantics.KindNumber)
	null   = types.OfKind(semantics.KindNull)

	marks = types.Of(&types.Member{Kind: semantics.KindObject, Fields: map[string]types.Field{
		string(field.Score): {Type: number},
		string(field.Tags):  {Type: types.ArrayOf(text)},

		string(field.File):   {Type: text},
		string(field.Line):   {Type: number},
		string(field.Prefix): {Type: text},
		string(field.Time):   {Type: types.OfKind(semantics.KindTime)},
		string(field.Stream): {Type: text},
	}})
)

// aggregate returns the type of an aggregate's result.
func (c *checker) aggregate(a check.Aggregate, row *types.Type) *types.Type {
	if a.Of == nil {
		return number
	}
	taken := a.Of
	if a.TakesKey {
		taken = a.Of.Args[1]
	}
	items := c.field(taken, row).items()
	switch {
	case !fits(items, a.Takes):
		c.note(fmt.Errorf("%s: %s, not %s%s", a.Func, hasType(taken, items), a.Takes.Name, numeralHint(taken, items)))
		return types.Any
	case a.TakesKey:
		return types.Union(c.field(a.Of.Args[0], row).column(), null)
	case a.Gives == semantics.KindArray:
		return types.ArrayOf(items)
	case a.Gives == semantics.KindMissing && (a.Takes.Has(semantics.KindString) || items.MayHoldTimes()):
		return types.Union(items, null)
	case a.Gives == semantics.KindMissing: // and only the numbers among the items are not bad
		return types.Union(number, null)
	case a.New(0).Result().IsNull(): // as it is over no items
		return types.Union(typeOf(a.Gives), null)
	}
	return typeOf(a.Gives)
}

func numeralHint(f *expr.Expr, t *types.Type) string {
	if !t.Has(semantics.KindString) {
		return ""
	}
	return fmt.Sprintf("; if it holds numerals, write number(%s)", brief(f))
}
