package winnow

import (
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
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
func Allow(paths ...string) ParseOption {
	return func(r *restrictions) { r.onlyAllowed, r.allowed = true, append(r.allowed, paths...) }
}

// Parse reads and checks the text of a query, for [Query.Apply]. A mistake in
// its syntax is a [*SyntaxError].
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
	if _, err = checked(plan.Plan{{Kind: plan.Where, Cond: node}}, err, options); err != nil {
		return Cond{}, err
	}
	return Cond{node}, nil
}

func checked(p plan.Plan, err error, options []ParseOption) (plan.Plan, error) {
	var r restrictions
	for _, option := range options {
		if option != nil {
			option(&r)
		}
	}
	pipeline := check.Pipeline{IsText: true}
	if err == nil {
		pipeline, err = pipeline.Add(p...)
	}
	if err == nil && r.onlyAllowed {
		err = pipeline.Allow(r.allowed)
		// The text may read the tags that it gives, which would join any that the host gave.
		first := slices.IndexFunc(p, func(s plan.Step) bool { return s.Kind == plan.Tag })
		if first >= 0 && !slices.Contains(r.allowed, string(field.Tags)) {
			p[first].NoEarlierTags = true
		}
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}
