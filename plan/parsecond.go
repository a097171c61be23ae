package plan

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
)

// ParseCond reads a condition.
func ParseCond(text string) (Expr, error) {
	return parse(newParser(text), `"and", "or" or the end of the condition`, (*parser).cond)
}

func (p *parser) cond() Expr {
	return p.chain(Or, "||", func() Expr { return p.chain(And, "&&", p.term) })
}

func (p *parser) chain(op Op, symbol string, operand func() Expr) Expr {
	goesOn := func() bool { return p.Keyword(string(op)) || p.Symbol(symbol) }
	first := operand()
	if !goesOn() {
		return first
	}
	conds := []Expr{first, operand()}
	for goesOn() {
		conds = append(conds, operand())
	}
	return Logical{op, conds}
}

func (p *parser) term() Expr {
	switch {
	case p.Symbol("("):
		return p.closed(p.nested(p.cond))
	case p.Symbol("!") || strings.EqualFold(p.PeekWord(), "not") && !p.atTest() && p.Keyword("not"):
		return Logical{Not, []Expr{p.nested(p.term)}}
	case p.Call(string(Exists)):
		return p.closed(Test{Op: Exists, Field: p.field()})
	}
	for _, op := range []Op{Any, All, None} {
		if p.Call(string(op)) {
			items := p.field()
			p.Expect(",")
			return p.closed(Quantifier{op, items, p.nested(p.cond)})
		}
	}
	for _, op := range []Op{And, Or} {
		if p.Call(string(op)) {
			return p.closed(Logical{Op: op}) // and() is true, or() is false
		}
	}
	return p.test()
}

// closed takes the parenthesis after e.
func (p *parser) closed(e Expr) Expr {
	p.Expect(")")
	return e
}

func (p *parser) nested(rule func() Expr) Expr {
	p.Nest()
	defer p.Unnest()
	if p.Err != nil {
		return nil
	}
	return rule()
}

func (p *parser) test() Expr {
	t := Test{Field: p.field(), Op: p.operator()}
	switch t.Op {
	case "":
		p.Expected("an operator such as ==, <, in or contains")
	case Between:
		low := p.value(0)
		if !p.Keyword("and") && !p.Symbol("&&") {
			p.Expected(`"and"`)
		}
		t.Operand = Literal{[]any{low, p.value(0)}}
	case In, NotIn:
		if p.Peek() != '[' {
			p.Expected(`a list such as [1, 2]`)
		}
		t.Operand = Literal{p.value(-1)}
	default:
		t.Operand = Literal{p.value(0)}
	}
	t.IgnoreCase = p.Keyword("ignorecase")
	return t
}

func (p *parser) operator() Op {
	for _, op := range []Op{Eq, Ne, Le, Ge, Lt, Gt} {
		if p.Symbol(string(op)) {
			return op
		}
	}
	if p.Symbol("=") {
		return Eq
	}
	for _, op := range []Op{In, Between, Contains, StartsWith, EndsWith, Matches} {
		if p.Keyword(string(op)) {
			return op
		}
	}
	start := p.Pos
	if p.Keyword("not") && p.Keyword("in") {
		return NotIn
	}
	p.Pos = start
	return ""
}

var valueWords = []string{"true", "false", "null", "now", "nan", "infinity", "datetime"}

// atTest looks ahead for a field and an operator, which is how a keyword can
// also name a field: "count > 5" is a test, and "sort in" is not.
func (p *parser) atTest() bool {
	ahead := *p
	ahead.field()
	switch op := ahead.operator(); {
	case op == "":
		return false
	case !syntax.IsWord(string(op[:1])):
		return true
	case strings.HasPrefix(ahead.Rest(), "["):
		return false // in[0] is a path
	}
	word, _, _ := strings.Cut(strings.ToLower(ahead.PeekWord()), "-")
	return ahead.AtString() || ahead.AtNumber() || ahead.Peek() == '[' || ahead.Peek() == '{' || slices.Contains(valueWords, word)
}
