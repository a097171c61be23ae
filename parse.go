package winnow

import (
	"cmp"
	"errors"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/plan"
)

// Parse reads and checks the text of a query, for [Query.Apply]. A mistake in
// its syntax is a [*SyntaxError], and any other a [*QueryError].
func Parse(text string, options ...ParseOption) (plan.Plan, error) {
	o := newParseOptions(options)
	return o.checked(o.Parse(text))
}

// ParseSort is like [Parse] for the keys of a sort, such as "age desc, name".
func ParseSort(text string, options ...ParseOption) (plan.Plan, error) {
	o := newParseOptions(options)
	return o.checked(o.ParseSort(text))
}

// ParseCond is like [Parse] for one condition. An empty text is an error.
func ParseCond(text string, options ...ParseOption) (Cond, error) {
	o := newParseOptions(options)
	return o.checkedCond(o.ParseCond(text))
}

func (o *parseOptions) checkedCond(node plan.Expr, err error) (Cond, error) {
	p, err := o.checked(plan.Of(plan.Where{Cond: node}), err)
	if err != nil {
		return Cond{}, err
	}
	return Cond{node: p[0].Inputs()[0].Expr}, nil
}

func (o *parseOptions) checked(p plan.Plan, err error) (plan.Plan, error) {
	if o.err != nil {
		return nil, o.err
	}
	if err == nil {
		err = o.restrict(p)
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
func (o *parseOptions) restrict(p plan.Plan) error {
	allowed, err := o.allowList()
	if allowed == nil {
		return err
	}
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

// rebind returns a copy of a plan as if it had been parsed with these options.
func (o *parseOptions) rebind(p plan.Plan) (plan.Plan, error) {
	copied := make(plan.Plan, len(p))
	for i, step := range p {
		if err := check.Copyable(step); err != nil {
			return nil, err
		}
		if o.onlyAllowed && step.IsUntrusted() {
			return nil, errors.New("the plan was parsed under Allow already")
		}
		copied[i] = step.Clone()
	}
	copied = o.Rebind(copied)
	return copied, cmp.Or(o.err, o.restrict(copied))
}
