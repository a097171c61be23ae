package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Step is a plan.Step whose inputs have been bound, and sorted by their roles.
type Step struct {
	Plan plan.Step
	plan.Properties

	Cond       *Cond // that rows must meet
	Rules      []*Cond
	Tags       []string // one for each of Rules
	Fields     []*expr.Expr
	Roles      []plan.Role // one for each of Fields
	Aggregates []Aggregate

	// If the step reshapes its rows, Names has a column for each of Fields, and then of Aggregates.
	Names []string
	After *Step // the select that made the rows of such a step, if one did

	// Guarded is set if the step has untrusted text that must not read the rows that earlier steps drop.
	Guarded bool
}

// Reshapes reports whether the step makes new rows.
func (s *Step) Reshapes() bool { return s.Output == plan.NewFields }

// Reads returns the expressions of the step, those of a condition aside.
func (s *Step) Reads() []*expr.Expr {
	fields := slices.Clip(s.Fields)
	for _, a := range s.Aggregates {
		if a.Of != nil {
			fields = append(fields, a.Of)
		}
	}
	return fields
}

// Conds returns the step's condition, or those of its rules.
func (s *Step) Conds() []*Cond {
	if s.Cond != nil {
		return []*Cond{s.Cond}
	}
	return s.Rules
}

// HasCond reports whether something holds of a condition in the step, at any depth.
func (s *Step) HasCond(holds func(*Cond) bool) bool {
	return s.Cond != nil && s.Cond.has(holds) || slices.ContainsFunc(s.Rules, func(c *Cond) bool { return c.has(holds) })
}

// CallsFunc reports whether the step calls the caller's Go code.
func (s *Step) CallsFunc() bool { return s.HasCond(func(c *Cond) bool { return c.Op == plan.Func }) }

// OnlyCounts reports whether the step reads nothing of its rows but their number.
func (s *Step) OnlyCounts() bool { return s.Cardinality == plan.MergesRows && len(s.Reads()) == 0 }

// Refuse returns an error that begins with the text of the step.
func (s *Step) Refuse(reason string) error { return at(s.Plan, errors.New(reason)) }

func (s *Step) addColumn(name string, f *expr.Expr) error {
	hasName := true
	if name == "" {
		name, hasName = f.Name()
	}
	if !hasName {
		return fmt.Errorf("the column %.80s needs a name: write %.80[1]s as NAME", f)
	}
	s.Names = append(s.Names, name)
	return nil
}

// An Aggregate is a plan.Aggregate, bound.
type Aggregate struct {
	*aggregate.Descriptor
	Of      *expr.Expr // nil for count()
	Percent float64
}

// name returns that of a column with no "as", such as sum_price.
func (a Aggregate) name(written *plan.Aggregate) string {
	name := string(a.Func)
	if a.TakesPercent {
		name = "p" + syntax.FormatNumber(semantics.Float(a.Percent))
	}
	if a.Of == nil {
		return name
	}
	if !a.Of.IsConversion() {
		return written.String()
	}
	if of, ok := a.Of.Name(); ok {
		name += "_" + of
	}
	return name
}
