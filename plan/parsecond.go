package plan

import (
	"reflect"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
)

// ParseCond reads a condition.
func ParseCond(text string) (Expr, error) { return Names{}.ParseCond(text) }

// ParseCond is the package's [ParseCond], with these names.
func (n Names) ParseCond(text string) (Expr, error) { return n.parser(text).wholeCond() }

func (p *parser) wholeCond() (Expr, error) {
	return parse(p, `"and", "or" or the end of the condition`, (*parser).cond)
}

func (p *parser) cond() Expr { return p.asCond(p.onSide(false, (*parser).disjunction)) }

const someOperator = "an operator such as ==, <, in or contains"

// asCond takes the expression just read for a condition. A string alone is looked for everywhere.
// Whether a call gives a boolean is for the checker to say.
func (p *parser) asCond(e Expr) Expr {
	literal, _ := e.(Literal)
	if text, isString := literal.Value.(string); isString && text != "" {
		if p.onRight {
			p.FailAt(p.Pos, `for one of several values, write a list, as in: level in ["error", "warn"]`)
		}
		return Test{Op: Contains, Field: everything, Operand: literal, IgnoreCase: true}
	}
	call, isCall := e.(Call)
	if !IsCondition(e) && (!isCall || call.IsOperator() || call.Function().IsConversion) {
		p.Expected(someOperator)
	}
	return e
}

var everything = Call{Name: function.Text, Args: []Expr{Path{}}}

func (p *parser) disjunction() Expr { return p.chain(Or, "||", (*parser).conjunction) }
func (p *parser) conjunction() Expr { return p.chain(And, "&&", (*parser).negation) }

func (p *parser) chain(op Op, symbol string, operand func(*parser) Expr) Expr {
	first := operand(p)
	if ahead := p.Cursor; !ahead.Keyword(string(op)) && !ahead.Symbol(symbol) {
		return first
	}
	conds := []Expr{p.asCond(first)}
	for p.Keyword(string(op)) || p.Symbol(symbol) {
		p.refuseSecondOperand(conds[len(conds)-1], op)
		conds = append(conds, p.asCond(operand(p)))
	}
	return Logical{op, conds}
}

// refuseSecondOperand fails at a string alone that was likely meant for the test before it, as in: level == "error" or "warn".
func (p *parser) refuseSecondOperand(before Expr, joiner Op) {
	if !p.atStringAlone() {
		return
	}
	for l, ok := before.(Logical); ok && len(l.Conds) > 0; l, ok = before.(Logical) {
		before = l.Conds[len(l.Conds)-1]
	}
	t, isTest := before.(Test)
	operand := t.Value()
	if list, _ := operand.([]any); len(list) > 0 {
		operand = list[0]
	}
	_, isString := operand.(string)
	_, isParam := t.Operand.(Param)
	isEquality := t.Op == Eq || t.Op == In
	if !isTest || !isString && !isParam || t.Op.Orders() || isEquality && joiner == And || reflect.DeepEqual(t.Field, everything) {
		return
	}
	start := p.Pos
	f, next := syntax.Brief(textOf(t.Field), 40), syntax.Quote(syntax.Brief(p.Quoted(), 40))
	const alone = "; to look for the text anywhere in the row, put it in parentheses"
	switch {
	case isEquality:
		p.FailAt(start, "for one of several values, write %s in [..., %s]"+alone, f, next)
	case t.Op == Ne || t.Op == NotIn:
		p.FailAt(start, "for none of several values, write %s not in [..., %s]"+alone, f, next)
	default:
		p.FailAt(start, "each test names its field, as in %s %s %s"+alone, f, t.Op, next)
	}
}

func (p *parser) negation() Expr {
	if p.Symbol("!") || p.atNot() && p.Keyword("not") {
		return Logical{Not, []Expr{p.asCond(p.nested((*parser).negation))}}
	}
	return p.test()
}

func (p *parser) test() Expr {
	left := p.sum()
	op, isNegated := p.operator()
	if op == "" {
		return left
	}
	t := Test{Field: left, Op: op}
	switch op {
	case opIs:
		t.Op, t.Operand = Eq, Literal{}
		if isNegated {
			t.Op = Ne
		}
		return t
	case Between:
		low := p.operand()
		if !p.Keyword("and") && !p.Symbol("&&") {
			p.Expected(`"and"`)
		}
		t.Operand = listOf([]Expr{low, p.operand()})
	case In, NotIn:
		t.Operand = p.members()
	default:
		t.Operand = p.operand()
	}
	t.Natural = p.Keyword("natural")
	t.IgnoreCase = p.Keyword("ignorecase")
	t.Natural = t.Natural || p.Keyword("natural")
	if isNegated {
		return Logical{Not, []Expr{t}}
	}
	return t
}

func (p *parser) operand() Expr {
	if p.firstSyntax {
		return Literal{p.value(0)}
	}
	return p.asValue(func(p *parser) Expr { return p.onSide(true, (*parser).sum) })
}

// members takes the operand of in.
func (p *parser) members() Expr {
	if p.Symbol("[") {
		var items []Expr
		p.sequence("]", func() { items = append(items, p.operand()) })
		return listOf(items)
	}
	ahead := *p
	if p.Peek() != ':' && p.Peek() != '.' && (ahead.Word() == "" || !ahead.Adjacent("(")) {
		p.Expected(`a list such as [1, 2]`)
	}
	return p.operand()
}

// listOf returns one Literal, if the items allow that.
func listOf(items []Expr) Expr {
	values := make([]any, len(items))
	for i, item := range items {
		literal, isLiteral := item.(Literal)
		if _, isDuration := literal.Value.(time.Duration); !isLiteral || isDuration {
			return List{items}
		}
		values[i] = literal.Value
	}
	return Literal{values}
}

// opIs stands for "is null", which becomes a test of equality.
const opIs Op = "is"

// operator takes that of a test, if one comes next, with any "not" that no Op has.
func (p *parser) operator() (_ Op, isNegated bool) {
	if strings.IndexByte("=!<>", p.Peek()) >= 0 {
		for _, op := range []Op{Eq, Ne, Le, Ge, Lt, Gt} {
			if p.Adjacent(string(op)) {
				return op, false
			}
		}
		if p.Adjacent("=") {
			return Eq, false
		}
	}
	start := p.Pos
	if p.Keyword("is") {
		isNegated = p.Keyword("not")
		if p.Keyword("null") {
			return opIs, isNegated
		}
		p.Pos = start
	}
	isNegated = p.Keyword("not")
	for _, op := range []Op{In, Between, Contains, StartsWith, EndsWith, Matches} {
		switch {
		case !p.Keyword(string(op)):
		case op == In && isNegated:
			return NotIn, false
		default:
			return op, isNegated
		}
	}
	p.Pos = start
	return "", false
}
