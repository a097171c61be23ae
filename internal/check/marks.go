package check

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// A markState says whether the rows have a score, or tags.
type markState uint8

const (
	unmarked markState = iota
	carried            // through a select, where a column of the same name comes first
	fresh
)

// marked returns f as it reads here: from a mark, if it names one.
func (p *Pipeline) marked(f *field.Field) *field.Field {
	mark, state := field.Score, p.score
	if !f.Names(mark) {
		mark, state = field.Tags, p.tags
	}
	if f.Names(mark) && (state == fresh || state == carried && p.weights[string(mark)] == 0) {
		return f.OnMark(mark)
	}
	return f
}

// EndsTagged reports whether there is a tag step, with no select or stats after it.
func (p Pipeline) EndsTagged() bool { return p.tags == fresh }

func (p *Pipeline) resolveSearch(s *Step) error {
	switch {
	case len(s.Plan.Fields) == 0:
		return errors.New("it needs a field")
	case !utf8.ValidString(s.Plan.Text):
		return errors.New("the text is not UTF-8")
	}
	for _, w := range s.Plan.Fields {
		f, err := p.field(w.Key, true)
		if err != nil {
			return err
		}
		if kind, known := f.Gives(); known && f.Reading() != "text" {
			return fmt.Errorf("it reads strings, and %.80s gives a %s", f, kind)
		}
		if !(0 < w.Weight && w.Weight <= maxWeight) {
			return fmt.Errorf("the weight of %.80s must be above 0 and at most %.0f, not %v", f, maxWeight, w.Weight)
		}
		s.Fields = append(s.Fields, f)
	}
	p.score = fresh
	return p.spent.write(len(s.Plan.Text))
}

func (p *Pipeline) resolveTag(s *Step) (err error) {
	if s.Plan.NoEarlierTags && p.tags != unmarked {
		return fmt.Errorf("tag: the rows already have tags, and the field %s is not allowed", field.Tags)
	}
	s.Rules = make([]*Cond, len(s.Plan.Rules))
	for i, rule := range s.Plan.Rules {
		if rule.Tag == "" {
			return fmt.Errorf("rule %d has no tag", i+1)
		}
		if s.Rules[i], err = p.rule(rule); err != nil {
			return InRule(rule.Tag, err)
		}
	}
	p.tags = fresh
	return nil
}

// rule gives each rule the limits of a query, within a larger one for them all.
func (p *Pipeline) rule(rule plan.Rule) (*Cond, error) {
	if !utf8.ValidString(rule.Tag) {
		return nil, errors.New("the tag is not UTF-8")
	}
	query := p.spent
	p.spent = budget{length: len(rule.Tag) + len(`""when,`)}
	when, err := p.cond(rule.When, 0, true)
	own := p.spent
	p.spent = query
	p.spent.rulesLength, p.spent.rulesPatterns = query.rulesLength+own.length, query.rulesPatterns+own.queryPatterns
	switch {
	case err != nil:
	case p.spent.rulesLength > maxRulesLength:
		err = fmt.Errorf("the text of the rules up to this one would be longer than %d bytes", maxRulesLength)
	case p.spent.rulesPatterns > maxRulesPatterns:
		err = fmt.Errorf("the patterns of the rules up to this one compile to more than %d instructions", maxRulesPatterns)
	case p.IsText:
		p.spent.conditionPatterns = 0
		err = p.spent.compilePattern(own.queryPatterns)
	}
	return when, err
}

// InRule puts the tag of a rule before a mistake in it.
func InRule(tag string, err error) error { return fmt.Errorf("rule %.80q: %w", tag, err) }
