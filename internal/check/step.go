package check

import (
	"errors"
	"fmt"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Step is a plan.Step whose inputs have been bound, and sorted by their roles.
type Step struct {
	Plan plan.Step
	plan.Properties

	Cond       *expr.Cond // that rows must meet
	Rules      []*expr.Cond
	Tags       []string // one for each of Rules
	Fields     []*expr.Expr
	Roles      []plan.Role // one for each of Fields
	Aggregates []Aggregate
	Window     *Window // nil unless one of Fields is one

	// If the step reshapes its rows, Names has a column for each of Fields, and then of Aggregates.
	Names []string
	After *Step // the latest step that made or changed its rows, unless that was stats
	// IsDerived is set on a step that the query does not have, and that completes the one before it.
	IsDerived bool

	// The rest is for a step that changes fields. It writes its Target, unless that is ".". It drops its Paths, or else Keeps only those.
	Target     field.Path
	Spelled    field.Path // the target as it was written, if Target is the flat column that it names
	Overwrites bool       // whatever is no object on the way to Target
	Paths      []field.Path
	Keeps      bool
	Table      *Table

	Exposes     bool // it Keeps its Paths as a view does, without the dotted keys beside them
	EndsMarks   bool // it hides the score or the tags too
	readsTheWay bool

	// StartsAfter has a value for each key of the ordering that this sort begins, which drops the rows up to there.
	StartsAfter []semantics.Value
	IsSorted    bool // a source has done the sort, so only that is left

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
func (s *Step) Conds() []*expr.Cond {
	if s.Cond != nil {
		return []*expr.Cond{s.Cond}
	}
	return s.Rules
}

// HasCond reports whether something holds of a condition in the step, at any depth.
func (s *Step) HasCond(holds func(*expr.Cond) bool) bool {
	return s.Cond != nil && s.Cond.Has(holds) || slices.ContainsFunc(s.Rules, func(c *expr.Cond) bool { return c.Has(holds) })
}

// Needs returns what the expressions and conditions of the step depend on.
func (s *Step) Needs() (needs expr.Needs) {
	for _, f := range s.Fields {
		needs |= f.Needs
	}
	for _, a := range s.Aggregates {
		if a.Of != nil {
			needs |= a.Of.Needs
		}
	}
	for _, rule := range s.Rules {
		needs |= rule.Needs()
	}
	if s.Cond != nil {
		needs |= s.Cond.Needs()
	}
	return needs
}

// CallsFunc reports whether the step calls the caller's Go code.
func (s *Step) CallsFunc() bool { return s.Needs()&expr.CallersCode != 0 }

// AllReads is Reads, and the fields that conditions read of the row itself.
func (s *Step) AllReads() []*expr.Expr {
	fields := s.Reads()
	for _, c := range s.Conds() {
		fields = c.AppendReads(fields)
	}
	return fields
}

// Changed returns the paths that the step writes, drops or opens.
func (s *Step) Changed() []field.Path {
	switch {
	case !s.Target.IsRoot():
		return []field.Path{s.Target}
	case slices.Contains(s.Roles, plan.Opened):
		return []field.Path{s.Fields[0].Path}
	}
	return s.Paths
}

// OpensArrays reports whether the step is an unnest of a plain path, which goes through any number of arrays.
func (s *Step) OpensArrays() bool {
	if s.Cardinality != plan.AddsRows {
		return false
	}
	f := s.Fields[0]
	return f.IsPath() && f.Mark == "" && !f.Path.IsRoot() && !f.Path.HasIndex()
}

func (s *Step) add(f *expr.Expr, role plan.Role) {
	s.Fields = append(s.Fields, f)
	s.Roles = append(s.Roles, role)
}

// OnlyCounts reports whether the step reads nothing of its rows but their number.
func (s *Step) OnlyCounts() bool { return s.Cardinality == plan.MergesRows && len(s.Reads()) == 0 }

// Refuse returns an error that begins with the text of the step.
func (s *Step) Refuse(reason string) error { return in(s.Plan, errors.New(reason)) }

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

// ReadsInputMark reports whether a path of the step may begin at one of some marks.
func (s *Step) ReadsInputMark(marks ...field.Mark) bool {
	if s.Needs()&expr.InputMarks == 0 {
		return false
	}
	for _, f := range s.AllReads() {
		for path := range f.Paths {
			if slices.Contains(marks, path.InputMark) {
				return true
			}
		}
	}
	return false
}
