package plan

import (
	"math"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

func (p *parser) cond() Cond {
	return p.chain(Or, "||", func() Cond { return p.chain(And, "&&", p.term) })
}

func (p *parser) chain(op Op, symbol string, operand func() Cond) Cond {
	conds := []Cond{operand()}
	for p.Keyword(string(op)) || p.Symbol(symbol) {
		conds = append(conds, operand())
	}
	return Join(op, conds...)
}

func (p *parser) term() Cond {
	if p.Symbol("(") {
		return p.nested(p.cond, ")")
	}
	if p.Symbol("!") || strings.EqualFold(p.PeekWord(), "not") && !p.atTest() && p.Keyword("not") {
		return Cond{Op: Not, Conds: []Cond{p.nested(p.term, "")}}
	}
	for _, op := range []Op{Exists, Any, All, None, And, Or} {
		if !p.Call(string(op)) {
			continue
		}
		c := Cond{Op: op} // and() is true, or() is false
		if op != And && op != Or {
			c.Key = p.field()
		}
		if op == Any || op == All || op == None {
			p.Expect(",")
			c.Conds = []Cond{p.nested(p.cond, "")}
		}
		p.Expect(")")
		return c
	}
	return p.test()
}

func (p *parser) nested(rule func() Cond, closer string) (c Cond) {
	if p.Nest(); p.Err == nil {
		c = rule()
	}
	p.Unnest()
	p.Expect(closer)
	return c
}

func (p *parser) test() Cond {
	c := Cond{Key: p.field(), Op: p.operator()}
	switch c.Op {
	case "":
		p.Expected("an operator such as ==, <, in or contains")
	case Between:
		low := p.value(0)
		if !p.Keyword("and") && !p.Symbol("&&") {
			p.Expected(`"and"`)
		}
		c.Value = []any{low, p.value(0)}
	case In, NotIn:
		if p.Peek() != '[' {
			p.Expected(`a list such as [1, 2]`)
		}
		c.Value = p.value(-1)
	default:
		c.Value = p.value(0)
	}
	c.IgnoreCase = p.Keyword("ignorecase")
	return c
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

// value takes an operand that stands so many levels inside one that is compared whole.
func (p *parser) value(level int) any {
	start := p.Skip()
	switch {
	case p.AtString():
		return p.Quoted()
	case p.Symbol("["):
		elements := []any{}
		p.sequence("]", func() { elements = append(elements, p.value(level+1)) })
		return elements
	case p.Symbol("{"):
		members := map[string]any{}
		p.sequence("}", func() {
			key := p.Quoted()
			p.Expect(":")
			members[key] = p.value(level + 1)
		})
		return members
	case p.Keyword("true"):
		return true
	case p.Keyword("false"):
		return false
	case p.Keyword("null"):
		return nil
	case p.Keyword("NaN"):
		return math.NaN()
	case p.Keyword("Infinity"):
		return math.Inf(1)
	case p.Keyword("-Infinity"):
		return math.Inf(-1)
	case p.AtNumber():
		n, _ := p.Number().Any()
		return n
	case p.Call("datetime"):
		return p.datetime()
	}
	word := p.PeekWord()
	if head, _, _ := strings.Cut(word, "-"); strings.EqualFold(head, "now") {
		if level > 0 {
			p.FailAt(start, "%v", errNestedNow)
			return nil
		}
		p.Pos += len(head)
		return p.now()
	}
	if word = syntax.Brief(word, 40); word != "" {
		p.FailAt(start, "%s is not a value; for a string, write it in quotes: %q", word, word)
	}
	p.Expected("a value")
	return nil
}

func (p *parser) sequence(closer string, element func()) {
	if p.Nest(); p.Peek() != closer[0] {
		for more := p.Err == nil; more; more = p.Symbol(",") {
			element()
		}
	}
	p.Unnest()
	p.Expect(closer)
}

func (p *parser) now() Now {
	switch {
	case p.Symbol("+"):
		return Now{p.Duration()}
	case p.Symbol("-"):
		return Now{-p.Duration()}
	}
	return Now{}
}

func (p *parser) datetime() any {
	start := p.Skip()
	text := semantics.String(p.Quoted())
	t := semantics.Clock{}.Read(text)
	if t.Kind() != semantics.KindTime {
		p.FailAt(start, "%s is not a time", text.Describe())
	}
	p.Expect(")")
	operand, _ := t.Any()
	return operand
}
