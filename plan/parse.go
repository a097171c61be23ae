package plan

import (
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/syntax"
)

// A SyntaxError is a mistake at a place in the text of a query. Its message
// shows that place with a caret.
type SyntaxError = syntax.Error

type parser struct {
	syntax.Cursor
	calls           int // that are open
	onlyConversions bool
}

func newParser(text string) *parser { return &parser{Cursor: syntax.NewCursor(text)} }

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
func Parse(text string) (Plan, error) {
	return parse(newParser(text), `"|" or the end of the query`, func(p *parser) (steps Plan) {
		for more := !p.AtEnd(); more; more = p.Symbol("|") {
			steps = p.appendSteps(steps, p.grammar())
		}
		return steps
	})
}

// grammar takes the keyword of a step. Without one, the step is a condition.
func (p *parser) grammar() grammar {
	if p.atTest() {
		return whereGrammar
	}
	for _, g := range grammars {
		ahead := *p
		if ahead.Keyword(g.keyword) && (!g.takesNoField || ahead.operator() == "") {
			p.Keyword(g.keyword)
			return g
		}
	}
	return whereGrammar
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
