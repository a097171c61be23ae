package winnow

import (
	"errors"
	"fmt"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// A ParseOption restricts what text may ask for.
type ParseOption func(*restrictions)

type restrictions struct {
	onlyAllowed bool
	allowed     []string
}

// Allow refuses text that names any path not at or under one of these, "." and
// the paths inside any(...) included. It is for text from strangers. It does
// not shape the result: to hide fields there, add a [Query.Select].
//
// What is parsed under Allow never runs on a row that an earlier step or test
// has dropped, and reads no dotted key beside the paths: under "user",
// user.password does not find the key "user.password".
func Allow(paths ...string) ParseOption {
	return func(r *restrictions) { r.onlyAllowed, r.allowed = true, append(r.allowed, paths...) }
}

// Parse reads and checks the text of a query, for [Query.Apply]. A mistake in
// its syntax is a [*SyntaxError], and any other a [*QueryError].
func Parse(text string, options ...ParseOption) (plan.Plan, error) {
	p, err := plan.Parse(text)
	return checked(p, err, options)
}

// ParseSort is like [Parse] for the keys of a sort, such as "age desc, name".
func ParseSort(text string, options ...ParseOption) (plan.Plan, error) {
	p, err := plan.ParseSort(text)
	return checked(p, err, options)
}

// ParseCond is like [Parse] for one condition. An empty text is an error.
func ParseCond(text string, options ...ParseOption) (Cond, error) {
	node, err := plan.ParseCond(text)
	return checkedCond(node, err, options)
}

func checkedCond(node plan.Expr, err error, options []ParseOption) (Cond, error) {
	p, err := checked(plan.Of(plan.Where{Cond: node}), err, options)
	if err != nil {
		return Cond{}, err
	}
	return Cond{node: p[0].Inputs()[0].Expr}, nil
}

func checked(p plan.Plan, err error, options []ParseOption) (plan.Plan, error) {
	var r restrictions
	for _, option := range options {
		if option != nil {
			option(&r)
		}
	}
	if err == nil && r.onlyAllowed {
		err = restrict(p, r.allowed)
	}
	if err == nil {
		_, err = check.Pipeline{IsText: true}.Add(p...)
	}
	if err == nil {
		return p, nil
	}
	if _, ofSyntax := errors.AsType[*SyntaxError](err); ofSyntax {
		return nil, err
	}
	return nil, refusal(err)
}

// restrict has the steps carry the allowed paths to wherever they are applied.
func restrict(p plan.Plan, texts []string) error {
	paths, err := syntax.ParseEach(texts, func(text string) (field.Path, error) {
		parsed, err := ParsePath(text)
		return parsed.path, err
	})
	if err != nil {
		return fmt.Errorf("allowed path: %w", err)
	}
	allowed := field.NewAllowList(paths)
	for i := range p {
		p[i].Allowed = allowed
		// A condition carries the list too, since a host may move it to a step of its own.
		switch operation := p[i].Operation.(type) {
		case plan.Where:
			p[i].Operation = plan.Where{Cond: plan.Untrusted{Cond: operation.Cond, Allowed: allowed}}
		case plan.Tag:
			for j, rule := range operation.Rules {
				operation.Rules[j].When = plan.Untrusted{Cond: rule.When, Allowed: allowed}
			}
		}
	}
	return nil
}
