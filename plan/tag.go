package plan

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/syntax"
)

// Tag gives each row the tags of the rules that it meets.
type Tag struct{ Rules []Rule }

// A Rule gives a tag to the rows that meet a condition.
type Rule struct {
	Tag  string
	When Expr
}

type storedRule struct {
	Tag string `json:"tag"`
	storedCond
}

var tagGrammar = grammar{keyword: "tag", parse: parseTag, load: loadTag}

func parseTag(p *parser) Operation {
	if p.Symbol("(") { // with no rules
		p.Expect(")")
		return Tag{}
	}
	return Tag{list(p, func(p *parser) Rule {
		tag := p.Quoted()
		if !p.Keyword("when") {
			p.Expected(`"when" and a condition`)
		}
		return Rule{tag, p.cond()}
	})}
}

func loadTag(d *decoder, s *storedStep) (Operation, error) {
	if s.Rules == nil {
		return nil, errors.New(`"rules" is missing`)
	}
	rules, err := syntax.ParseEach(take(&s.Rules), func(stored storedRule) (Rule, error) {
		when, err := d.cond(stored.storedCond)
		if err != nil {
			err = fmt.Errorf("rule %.80q: %w", stored.Tag, err)
		}
		return Rule{stored.Tag, when}, err
	})
	return Tag{rules}, err
}

func (Tag) keyword() string { return "tag" }

func (Tag) properties() Properties {
	return properties(Stateless, IgnoresOrder, KeepsRows, AddsTags)
}

func (t Tag) inputs() []Input {
	return mapped(t.Rules, func(r Rule) Input { return Input{Role: TagRule, Expr: r.When, Name: r.Tag} })
}

func (t Tag) validate() error {
	for i, r := range t.Rules {
		if r.Tag == "" {
			return fmt.Errorf("rule %d has no tag", i+1)
		}
		if !utf8.ValidString(r.Tag) {
			return fmt.Errorf("rule %.80q: the tag is not UTF-8", r.Tag)
		}
	}
	return nil
}

func (t Tag) with(change func(Expr) Expr) Operation {
	return Tag{mapped(t.Rules, func(r Rule) Rule { return Rule{r.Tag, change(r.When)} })}
}

func (t Tag) print(p *printer) {
	p.put("tag ")
	if len(t.Rules) == 0 {
		p.put("()")
	}
	separated(p, t.Rules, ", ", func(p *printer, r Rule) {
		p.put(syntax.Quote(r.Tag), " when ")
		p.expr(r.When)
	})
}

func (t Tag) store(e *encoder) storedStep {
	rules := make([]storedRule, len(t.Rules)) // an empty list is stored, and nil is not
	for i, r := range t.Rules {
		rules[i] = storedRule{r.Tag, e.cond(r.When)}
	}
	return storedStep{Rules: rules}
}
