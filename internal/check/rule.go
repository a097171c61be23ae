package check

import (
	"fmt"

	"github.com/winnow/winnow/plan"
)

// bindRule gives each rule the limits of a query, within a larger one for them all.
func (p *Pipeline) bindRule(s *Step, rule plan.Input) error {
	query := p.spent
	p.spent = budget{length: len(rule.Name) + len(`""when,`), params: query.params}
	when, err := p.stepCond(s, rule.Expr)
	own := p.spent
	p.spent = query
	p.spent.params = own.params
	if err == nil {
		err = p.spendOnRule(own)
	}
	if err != nil {
		return InRule(rule.Name, err)
	}
	s.Rules = append(s.Rules, when)
	s.Tags = append(s.Tags, rule.Name)
	return nil
}

func (p *Pipeline) spendOnRule(own budget) error {
	p.spent.rulesLength += own.length
	p.spent.rulesPatterns += own.queryPatterns
	switch {
	case p.spent.rulesLength > maxRulesLength:
		return fmt.Errorf("the text of the rules up to this one would be longer than %d bytes", maxRulesLength)
	case p.spent.rulesPatterns > maxRulesPatterns:
		return fmt.Errorf("the patterns of the rules up to this one compile to more than %d instructions", maxRulesPatterns)
	case p.IsText:
		p.spent.conditionPatterns = 0
		return p.spent.compilePattern(own.queryPatterns)
	}
	return nil
}

// InRule puts the tag of a rule before a mistake in it.
func InRule(tag string, err error) error { return fmt.Errorf("rule %.80q: %w", tag, err) }
