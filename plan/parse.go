package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/spelling"
	"github.com/winnow/winnow/internal/syntax"
)

// A SyntaxError is a mistake at a place in the text of a query. Its message
// shows that place with a caret.
type SyntaxError = syntax.Error

type parser struct {
	syntax.Cursor
	Names
	calls          int  // that are open
	inners         int  // how many of exists, any and aggregates are open around a field
	onRight        bool // of a test, and outside any call
	wantsValue     bool // in a place where the first release had no field, and a value is as likely as one
	wantsAggregate bool // in a column of stats, and outside any aggregate
	firstSyntax    bool
}

func (n Names) parser(text string) *parser { return &parser{Cursor: syntax.NewCursor(text), Names: n} }

// parse reads the whole of a parser's text with a rule.
func parse[T any](p *parser, expected string, rule func(*parser) T) (T, error) {
	result := rule(p)
	if err := p.Finish(expected); err != nil {
		var zero T
		return zero, err
	}
	return result, nil
}

// Parse reads the text of a query.
func Parse(text string) (Plan, error) { return Names{}.Parse(text) }

// Parse is the package's [Parse], with these names.
func (n Names) Parse(text string) (Plan, error) {
	return parse(n.parser(text), `"|" or the end of the query`, func(p *parser) (steps Plan) {
		for more := !p.AtEnd(); more; more = p.Symbol("|") {
			steps = p.appendSteps(steps, p.grammar())
		}
		return steps
	})
}

// grammar takes the keyword of a step. Without one, the step is a condition.
func (p *parser) grammar() grammar {
	word := p.PeekWord()
	i := slices.IndexFunc(grammars, func(g grammar) bool { return strings.EqualFold(g.keyword, word) })
	if i < 0 {
		p.refuseUnknownStep(word)
		return whereGrammar
	}
	if p.atFieldNamed(grammars[i]) {
		return whereGrammar
	}
	p.Word()
	return grammars[i]
}

// refuseUnknownStep fails at a word that has no operator after it, but what may follow a keyword.
func (p *parser) refuseUnknownStep(word string) {
	ahead := *p
	ahead.Word()
	if word == "" || strings.EqualFold(word, "not") || !ahead.IsSpaceAt(ahead.Pos) || p.AtValue() {
		return
	}
	isNegation := ahead.Peek() == '-' && !ahead.IsSpaceAt(ahead.Pos+1)
	next := ahead.PeekWord()
	if op, _ := ahead.operator(); op != "" || !isNegation && (next == "" || next == "-") && !ahead.AtString() && ahead.Peek() != ':' {
		return
	}
	keywords := slices.DeleteFunc(mapped(grammars, func(g grammar) string { return g.keyword }), func(k string) bool { return !syntax.IsWord(k) })
	if meant, ok := spelling.Closest([]string{word}, keywords); ok {
		p.FailAt(p.Pos, "unknown step %.40q; did you mean %s?", word, meant)
		return
	}
	p.Word()
	p.Expected(someOperator)
	p.Err.Message += fmt.Sprintf("; or %.40q is an unknown step: there are %s", word, function.List(keywords))
}

func (p *parser) appendSteps(steps Plan, g grammar) Plan {
	for more := true; more; more = g.repeats && p.Symbol(",") {
		steps = append(mem.Grow(steps, 1), Step{Operation: g.parse(p)})
	}
	return steps
}

// list takes one or more of something, with commas between them.
func list[T any](p *parser, rule func(*parser) T) (items []T) {
	for more := true; more; more = p.Symbol(",") {
		items = append(items, rule(p))
	}
	return items
}
