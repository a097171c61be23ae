package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/spelling"
	"github.com/winnow/winnow/internal/syntax"
)

// ParseExpr reads an expression in the syntax of a query.
func ParseExpr(text string) (Expr, error) { return Names{}.ParseExpr(text) }

// ParseExpr is the package's [ParseExpr], with these names.
func (n Names) ParseExpr(text string) (Expr, error) {
	return parse(n.parser(text), "an operator or the end of the expression", (*parser).expr)
}

// expr takes any expression, a condition too. Its paths need no dot.
func (p *parser) expr() Expr {
	if p.firstSyntax {
		return p.firstField()
	}
	return p.onSide(false, (*parser).disjunction)
}

// onSide applies a rule on the right of a test, where a path begins with a dot, or else outside that.
func (p *parser) onSide(isRight bool, rule func(*parser) Expr) Expr {
	outer := p.onRight
	p.onRight = isRight
	e := rule(p)
	p.onRight = outer
	return e
}

// asValue applies a rule with wantsValue set.
func (p *parser) asValue(rule func(*parser) Expr) Expr {
	outer := p.wantsValue
	p.wantsValue = true
	e := rule(p)
	p.wantsValue = outer
	return e
}

func (p *parser) sum() Expr     { return p.arithmetic("+-", (*parser).product) }
func (p *parser) product() Expr { return p.arithmetic("*/%", (*parser).unary) }

// arithmetic takes operands with any of some operators between them.
func (p *parser) arithmetic(symbols string, operand func(*parser) Expr) Expr {
	left := operand(p)
	for n := 0; !p.firstSyntax && strings.IndexByte(symbols, p.Peek()) >= 0; n++ {
		at, symbol := p.Pos, p.Rest()[:1]
		p.Pos++
		switch {
		case n == syntax.MaxDepth:
			p.FailAt(at, "the query nests more than %d deep", syntax.MaxDepth)
		case symbol == "-" && p.IsSpaceAt(at-1) && !p.IsSpaceAt(at+1) && !isNow(left): // as in "sort a -b"
			p.FailAt(at, "to subtract, put a space after the - too; or is a comma missing before it?")
		case symbol == "/" && p.onRight && isDigit(p.Text[at-1]) && p.Pos < len(p.Text) && isDigit(p.Text[p.Pos]):
			token := p.tokenAround(at)
			p.FailAt(at, "%s is not a value; for a string, write it in quotes: %[1]q; to divide, put spaces around the /", token)
		}
		left = operation(symbol, left, p.asValue(operand))
	}
	return left
}

func isNow(e Expr) bool {
	literal, _ := e.(Literal)
	return literal.Value == Now{}
}

func isDigit(b byte) bool { return b-'0' <= 9 }

// operation makes one value of "now - 1h", which is the form that sources and the rule index know.
func operation(symbol string, left, right Expr) Expr {
	by, _ := right.(Literal)
	switch offset, isDuration := by.Value.(time.Duration); {
	case !isNow(left) || !isDuration:
	case symbol == "+":
		return Literal{Now{offset}}
	case symbol == "-":
		return Literal{Now{-offset}}
	}
	return Call{Name: symbol, Args: []Expr{left, right}}
}

func (p *parser) unary() Expr {
	if p.firstSyntax || p.Peek() != '-' {
		return p.primary()
	}
	ahead := p.Cursor
	ahead.Pos++
	isAdjacent := ahead.Skip() == p.Pos+len("-")
	isAmount := isAdjacent && isDigit(ahead.Peek())
	switch word := ahead; {
	case isAmount && syntax.Reads(ahead, (*syntax.Cursor).Duration):
		p.Pos++
		return Literal{-p.Duration()}
	case isAmount && (p.onRight || ahead.AtValue()), isAdjacent && word.Keyword("Infinity") && ahead.AtValue():
		return Literal{p.value(0)}
	}
	p.Pos++
	operand := p.asValue(func(p *parser) Expr { return p.nested((*parser).unary) })
	return Call{Name: "-", Args: []Expr{operand}}
}

func (p *parser) primary() Expr {
	start := p.Skip()
	if p.Symbol("(") {
		return p.closed(p.nested((*parser).parenthesized))
	}
	name := strings.ToLower(p.Word())
	isAdjacent := strings.HasPrefix(p.Rest(), "(")
	if name != "" && p.Symbol("(") {
		if call := p.callOf(name, start); call != nil {
			return call
		}
		if isAdjacent && !p.firstSyntax {
			p.FailAt(start, "%v", p.unknown(name))
			return Path{}
		}
	}
	if p.Err == nil {
		p.Pos = start
	}
	switch {
	case p.firstSyntax:
		return p.firstField()
	case p.Symbol(":"):
		return p.param()
	case isDigit(p.Peek()) && syntax.Reads(p.Cursor, (*syntax.Cursor).Duration):
		return Literal{p.Duration()}
	case p.onRight && p.Peek() == '.':
		return p.dottedPath()
	case p.onRight || p.AtString() || p.AtValue() || p.Peek() == '{' || strings.HasPrefix(p.Rest(), "[]"):
		return Literal{p.value(0)}
	}
	path := p.path()
	if p.wantsValue || p.atArithmetic() {
		p.refuseMistakenValue(start, path)
	}
	return path
}

func (p *parser) parenthesized() Expr {
	if p.firstSyntax {
		return p.cond()
	}
	start := p.Skip()
	e := p.disjunction()
	if path, isPath := e.(Path); isPath {
		p.refuseMistakenValue(start, path)
	}
	return e
}

// refuseMistakenValue fails at a path such as 2026-03-01, 10.0.0.1 or 5min, which would quietly have no value.
func (p *parser) refuseMistakenValue(start int, path Path) {
	word := syntax.LeadingWord(p.Text[start:])
	if p.Err != nil || !syntax.ResemblesValue(word) {
		return
	}
	fix := "a string needs quotes, and a duration is written like 5m, 2h or 7d"
	if strings.Contains(word, "-") {
		fix = "a string needs quotes, and to subtract, put spaces around the -"
	}
	p.FailAt(start, "%s is not a value: %s; for the field, write %.80s", p.tokenAround(start), fix, path)
}

// callOf takes what follows the opening parenthesis after a name. It returns nil if nothing has that name.
func (p *parser) callOf(name string, start int) Expr {
	ahead := p.Cursor
	switch op := Op(name); {
	case op == Exists:
		return p.closed(Test{Op: Exists, Field: p.inner()})
	case op == Any || op == All || op == None:
		items := p.inner()
		p.Expect(",")
		return p.closed(Quantifier{op, items, p.nested((*parser).cond)})
	case op == And || op == Or:
		return p.closed(Logical{Op: op}) // and() is true, or() is false
	case p.firstSyntax:
		return nil
	case name == function.Datetime && ahead.AtString() && (ahead.Quoted() == "" || ahead.Peek() == ')'):
		return Literal{p.datetime()}
	case p.Functions[name] == nil && aggregate.Func(name).Descriptor() != nil:
		return p.aggregate(aggregate.Func(name), start)
	case p.function(name) != nil:
		return p.call(p.function(name), start)
	}
	return nil
}

// unknown is the error for a name before a parenthesis.
func (p *parser) unknown(name string) error {
	if meant, ok := spelling.Closest([]string{name}, slices.Sorted(maps.Keys(p.Functions))); ok {
		return fmt.Errorf("unknown function %.40q; did you mean %s?", name, meant)
	}
	if p.wantsAggregate && !function.IsMisspelled(name) {
		return aggregate.Spec{Func: aggregate.Func(name)}.Validate()
	}
	return function.Unknown(name)
}

// IsReserved reports whether a name in lower case is so much a part of the syntax that no function of the caller's may have it.
func IsReserved(name string) bool {
	f := function.Named(name)
	return f != nil && f.IsConversion || slices.Contains([]Op{Exists, Any, All, None, And, Or, Not}, Op(name)) ||
		slices.ContainsFunc(grammars, func(g grammar) bool { return g.keyword == name })
}

func (p *parser) path() Path { return newPath(field.Scan(&p.Cursor)) }

// dottedPath takes a path on the right of a test: a dot, and then its usual spelling.
func (p *parser) dottedPath() Path {
	start := p.Pos
	p.Pos++
	word := syntax.LeadingWord(p.Rest())
	if word != "" && isDigit(word[0]) && !syntax.IsPlainKey(word) {
		asField := newPath(field.Scan(&syntax.Cursor{Text: word}))
		p.FailAt(start, ".%s is not a value; for the number, write 0.%[1]s, and for the field, .%.80s", syntax.Brief(word, 40), asField)
	}
	if word == "" && !strings.HasPrefix(strings.TrimPrefix(p.Rest(), "."), "[") {
		return Path{}
	}
	return p.path()
}

// tokenAround returns, for a message, the text on both sides of an offset, up to a space or a delimiter.
func (p *parser) tokenAround(offset int) string {
	const delimiters = " \t\r\n()[],|=<>"
	start := strings.LastIndexAny(p.Text[:offset], delimiters) + 1
	length := strings.IndexAny(p.Text[offset:]+" ", delimiters)
	return syntax.Printable(syntax.Brief(p.Text[start:offset+length], 40))
}

// closed takes the parenthesis after e.
func (p *parser) closed(e Expr) Expr {
	p.Expect(")")
	return e
}

func (p *parser) nested(rule func(*parser) Expr) Expr {
	p.Nest()
	defer p.Unnest()
	if p.Err != nil {
		return nil
	}
	return rule(p)
}

// inner takes the field of exists, any or an aggregate. A plain one adds nothing to the nesting.
func (p *parser) inner() Expr {
	if p.inners == syntax.MaxDepth {
		p.FailAt(p.Pos, "the query nests more than %d deep", syntax.MaxDepth)
		return nil
	}
	p.inners++
	defer func() { p.inners-- }()
	return p.expr()
}
