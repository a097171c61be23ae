// Package typecheck refuses a query that makes no sense for rows of a type.
//
// It follows types through the steps as the executor follows rows. Whatever
// fits one member of a union passes.
package typecheck

import (
	"errors"
	"fmt"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// mostMistakes ends the check of a query that is wrong throughout.
const mostMistakes = 20

type checker struct {
	step     int
	kind     plan.Kind
	rule     string // the tag of the rule at hand, if any
	mistakes []error
}

// Steps returns the mistakes in steps that take rows of a type, joined.
func Steps(steps []*check.Step, row *types.Type) error {
	var c checker
	for i, s := range steps {
		c.step, c.kind = i+1, s.Plan.Kind
		row = c.follow(s, row)
	}
	return errors.Join(c.mistakes...)
}

func (c *checker) note(err error) {
	if err != nil && len(c.mistakes) < mostMistakes {
		if c.kind == plan.Tag {
			err = check.InRule(c.rule, err)
		}
		c.mistakes = append(c.mistakes, fmt.Errorf("step %d (%s): %w", c.step, c.kind, err))
	}
}

// field returns what f gives. After a mistake that is anything, so that one mistake is reported once.
func (c *checker) field(f *field.Field, scope *types.Type) reached {
	if f.Mark != "" {
		scope = marks
	}
	if len(c.mistakes) < mostMistakes {
		r, err := read(f, scope)
		if crossing, ok := errors.AsType[*twoArraysError](err); ok {
			err = fmt.Errorf("%w; %s", err, crossing.fix(c.kind == plan.Where || c.kind == plan.Tag))
		}
		if c.note(err); err == nil {
			return r
		}
	}
	return reached{one: types.Any}
}

// follow checks a step, and returns the type of the rows after it.
func (c *checker) follow(s *check.Step, row *types.Type) *types.Type {
	if s.Cond != nil {
		c.cond(s.Cond, row)
	}
	for i, when := range s.Rules {
		c.rule = s.Plan.Rules[i].Tag
		c.cond(when, row)
	}
	var columns []*types.Type
	for _, f := range s.Fields {
		switch r := c.field(f, row); s.Plan.Kind {
		case plan.Sort:
			c.note(sortable(f, r.items()))
		case plan.Search:
			c.note(holdsStrings(f, r.items(), "search reads"))
		case plan.Stats:
			columns = append(columns, r.items())
		default:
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

func sortable(f *field.Field, items *types.Type) error {
	if items.Has(semantics.KindNumber, semantics.KindString, semantics.KindTime) {
		return nil
	}
	return fmt.Errorf("%s, which is not sortable; sort by a number, a string or a time", hasType(f, items))
}

func hasType(f *field.Field, t *types.Type) string { return fmt.Sprintf("%s has type %s", brief(f), t) }

var (
	number       = types.OfKind(semantics.KindNumber)
	null         = types.OfKind(semantics.KindNull)
	numberOrNull = types.Union(number, null)

	marks = types.Of(&types.Member{Kind: semantics.KindObject, Fields: map[string]types.Field{
		string(field.Score): {Type: number},
		string(field.Tags):  {Type: types.ArrayOf(text)},
	}})
)

// aggregate returns the type of an aggregate's result.
func (c *checker) aggregate(a check.Aggregate, row *types.Type) *types.Type {
	if a.Of == nil {
		return number
	}
	items, wanted := c.field(a.Of, row).items(), "a number"
	switch a.Func {
	case aggregate.FuncCount, aggregate.FuncCountDistinct:
		return number
	case aggregate.FuncMin, aggregate.FuncMax:
		if wanted += " or a time"; items.MayHoldTimes() {
			return types.Union(items, null)
		}
	}
	if items.Has(semantics.KindNumber) {
		return numberOrNull
	}
	c.note(fmt.Errorf("%s: %s, not %s%s", a.Func, hasType(a.Of, items), wanted, numeralHint(a.Of, items)))
	return types.Any
}

func numeralHint(f *field.Field, t *types.Type) string {
	if !t.Has(semantics.KindString) {
		return ""
	}
	return fmt.Sprintf("; if it holds numerals, write number(%s)", brief(f))
}
