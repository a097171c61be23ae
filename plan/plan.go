// Package plan holds a query as plain data, with a text form and a JSON form.
// Printing a plan in either and reading it back gives the same plan.
//
// A [Plan] is a list of steps. Each has an [Operation] of its own type, such as
// [Where] or [Sort], which holds trees of [Expr].
//
// Reading checks syntax alone. The rest is checked when a query applies the plan.
package plan

import (
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/winnow/winnow/internal/field"
)

// A Plan is a list of steps, which apply in order. It prints as the text of a
// query, and encoding/json stores it as {"version":1,"steps":[...]}.
type Plan []Step

// A Step is one call on a query.
type Step struct {
	Operation Operation
	// Allowed is set on a step that was parsed under Allow. The step then reads only the
	// allowed paths, and only in rows that earlier steps have kept. The steps of one
	// text share the pointer. It is neither printed nor stored as JSON.
	Allowed *field.AllowList
}

// An Operation is what a step does. Each type has a file in this package, and
// other packages learn what they need of it from the methods of [Step].
type Operation interface {
	// keyword begins its text, and is its "kind" in the stored form.
	keyword() string
	properties() Properties
	// inputs returns all the expressions in it. An operator can read no others.
	inputs() []Input
	// validate says what is wrong with it, apart from its expressions.
	validate() error
	// with returns a copy, in which each of its expressions has been through change.
	with(change func(Expr) Expr) Operation
	print(*printer)
	store(*encoder) storedStep
}

// A grammar says how to read one kind of step.
type grammar struct {
	keyword string
	usage   string // for the help, if the keyword does not say enough
	// parse takes the text after the keyword.
	parse func(*parser) Operation
	// takesIndexedIn is set if "in[1]" after the keyword is a path. Otherwise the keyword is then a field in a test, as in the first release.
	takesIndexedIn bool
	// repeats is set if a comma begins another step of the same kind.
	repeats bool
	// load makes the operation from its stored form. It gets each key with take, so that one it has no use for is reported.
	load func(*decoder, *storedStep) (Operation, error)
}

var grammars = []grammar{
	whereGrammar,
	selectGrammar,
	setGrammar,
	keepGrammar,
	dropGrammar,
	exposeGrammar,
	unnestGrammar,
	lookupGrammar,
	distinctGrammar,
	sortGrammar,
	limitGrammar,
	limitByGrammar,
	headGrammar,
	offsetGrammar,
	tailGrammar,
	searchGrammar,
	tagGrammar,
	countGrammar,
	statsGrammar,
}

// Usages returns how each kind of step begins, for help and errors to list.
func Usages() (usages []string) {
	for _, g := range grammars {
		usages = append(usages, cmp.Or(g.usage, g.keyword))
	}
	return usages
}

// Of returns the plan with a step for each operation.
func Of(operations ...Operation) Plan {
	steps := make(Plan, len(operations))
	for i, operation := range operations {
		steps[i].Operation = operation
	}
	return steps
}

var errNoOperation = errors.New("the step has no operation, which must be a value such as plan.Limit{Count: 1}")

// HasOperation reports whether the Operation is one of this package's types, and not nil or a pointer.
// If it is not, only Validate may be called.
func (s Step) HasOperation() bool { return reflect.ValueOf(s.Operation).Kind() == reflect.Struct }

// Validate says what is wrong with the step, apart from its expressions.
func (s Step) Validate() error {
	if !s.HasOperation() {
		return errNoOperation
	}
	return s.Operation.validate()
}

// Keyword returns the name of the step's kind, such as "where".
func (s Step) Keyword() string { return s.Operation.keyword() }

// Properties returns how the step treats its rows.
func (s Step) Properties() Properties { return s.Operation.properties() }

// Inputs returns the expressions in the step, in the order in which they are checked.
func (s Step) Inputs() []Input { return s.Operation.inputs() }

// IsUntrusted reports whether the step, or a part of it, was parsed under Allow.
func (s Step) IsUntrusted() bool {
	return s.Allowed != nil || slices.ContainsFunc(s.Inputs(), func(in Input) bool { return Has[Untrusted](in.Expr) })
}

// Clone returns a copy of a step that a query has accepted. They share no memory that can change.
func (s Step) Clone() Step { return Step{s.Operation.with(cloneExpr), s.Allowed} }

// rewrite returns a copy in which each node has been through change.
func (s Step) rewrite(change func(Expr) Expr) Step {
	if s.HasOperation() {
		s.Operation = s.Operation.with(func(e Expr) Expr { return Rewrite(e, change) })
	}
	return s
}
