package plan

import (
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
)

type printer struct {
	strings.Builder
	beyondJSON bool // a value was printed that JSON cannot hold
	onRight    bool // of a test, and outside any call
}

func printed(write func(*printer)) string {
	var p printer
	write(&p)
	return p.String()
}

// String returns the text of the query.
func (p Plan) String() string {
	var text printer
	for i, s := range p {
		if i > 0 && s.Continues(p[i-1]) {
			text.put(",", strings.TrimPrefix(s.String(), s.Keyword()))
			continue
		}
		if i > 0 {
			text.put(" | ")
		}
		text.put(s.String())
	}
	return text.String()
}

// Continues reports whether the step is written after a comma in the one before it, as a further sort key is.
func (s Step) Continues(before Step) bool {
	return s.HasOperation() && before.HasOperation() && slices.ContainsFunc(grammars, func(g grammar) bool {
		return g.repeats && g.keyword == s.Keyword() && g.keyword == before.Keyword()
	})
}

// String returns the text of the step.
func (s Step) String() string {
	if !s.HasOperation() {
		return ""
	}
	return printed(s.Operation.print)
}

func (p Path) String() string {
	if p.parsedPath == nil {
		return "."
	}
	return p.text
}

func (l Literal) String() string    { return printed(l.print) }
func (p Param) String() string      { return ":" + p.Name }
func (l List) String() string       { return printed(l.print) }
func (a Aggregate) String() string  { return printed(a.print) }
func (c Call) String() string       { return printed(c.print) }
func (t Test) String() string       { return printed(t.print) }
func (l Logical) String() string    { return printed(l.print) }
func (q Quantifier) String() string { return printed(q.print) }
func (f Predicate) String() string  { return printed(f.print) }
func (u Untrusted) String() string  { return printed(u.print) }

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func separated[T any](p *printer, items []T, separator string, write func(*printer, T)) {
	for i, item := range items {
		if i > 0 {
			p.put(separator)
		}
		write(p, item)
	}
}

// expr prints nothing for nil.
func (p *printer) expr(e Expr) {
	if e != nil {
		e.print(p)
	}
}

// afterKeyword respells a leading "in[", which would make a test of a step without takesIndexedIn.
func afterKeyword(text string) string {
	word := syntax.LeadingWord(text)
	if !strings.EqualFold(word, "in") || !strings.HasPrefix(text[len(word):], "[") {
		return text
	}
	return ".[" + syntax.Quote(word) + "]" + text[len(word):]
}

func textOf(e Expr) string { return printed(func(p *printer) { p.expr(e) }) }

func (p Param) print(to *printer)    { to.put(p.String()) }
func (Predicate) print(p *printer)   { p.put("<func>") }
func (u Untrusted) print(p *printer) { p.expr(u.Cond) }

func (p Path) print(to *printer) {
	if to.onRight && p.parsedPath != nil {
		to.put(".")
	}
	to.put(p.String())
}

func (l List) print(p *printer) {
	p.put("[")
	separated(p, l.Items, ", ", func(p *printer, item Expr) { p.within(item, ofSum) })
	p.put("]")
}

// inCall prints a name, and parentheses around what inside prints.
func (p *printer) inCall(name string, inside func()) {
	p.put(name, "(")
	p.onSide(false, inside)
	p.put(")")
}

func (p *printer) onSide(isRight bool, write func()) {
	outer := p.onRight
	p.onRight = isRight
	write()
	p.onRight = outer
}

// A precedence says how tightly an expression binds.
type precedence uint8

const (
	ofCondition precedence = iota
	ofSum
	ofProduct
	ofNegation
	ofOperand
)

func precedenceOf(e Expr) precedence {
	call, _ := e.(Call)
	literal, _ := e.(Literal)
	switch now, _ := literal.Value.(Now); {
	case IsCondition(e):
		return ofCondition
	case now.Offset != 0:
		return ofSum
	case !call.IsOperator():
		return ofOperand
	case len(call.Args) == 1:
		return ofNegation
	case call.Name == "+" || call.Name == "-":
		return ofSum
	}
	return ofProduct
}

// within prints e, in parentheses if it binds less tightly than its place needs.
func (p *printer) within(e Expr, least precedence) {
	if precedenceOf(e) < least {
		p.put("(")
		defer p.put(")")
	}
	p.expr(e)
}

func (p *printer) arithmetic(c Call) {
	own := precedenceOf(c)
	if own == ofNegation {
		p.put("-")
		if _, isLiteral := c.Args[0].(Literal); isLiteral {
			own = ofOperand + 1 // or the sign would become part of it
		}
		p.within(c.Args[0], own)
		return
	}
	p.within(c.Args[0], own)
	for _, right := range c.Args[1:] {
		p.put(" ", c.Name, " ")
		p.within(right, own+1)
	}
}

func (t Test) print(p *printer) {
	if t.Op == Exists {
		p.inCall("exists", func() { p.expr(t.Field) })
	} else {
		p.within(t.Field, ofSum)
		p.put(" ", string(t.Op), " ")
		p.onSide(true, func() { t.printOperand(p) })
	}
	if t.Natural {
		p.put(" natural")
	}
	if t.IgnoreCase {
		p.put(" ignorecase")
	}
}

func (t Test) printOperand(p *printer) {
	bounds, _ := t.Value().([]any)
	list, _ := t.Operand.(List)
	switch {
	case t.Op == Between && len(bounds) == 2:
		separated(p, bounds, " and ", (*printer).operand)
	case t.Op == Between && len(list.Items) == 2:
		separated(p, list.Items, " and ", func(p *printer, bound Expr) { p.within(bound, ofSum) })
	default:
		p.within(t.Operand, ofSum)
	}
}

func (l Logical) print(p *printer) {
	switch {
	case l.Op == Not:
		p.put("not ")
	case len(l.Conds) == 0:
		p.put(string(l.Op), "()")
	}
	separated(p, l.Conds, " "+string(l.Op)+" ", func(p *printer, inner Expr) {
		if NeedsParens(inner, l.Op) {
			p.put("(")
			defer p.put(")")
		}
		p.expr(inner)
	})
}

func (q Quantifier) print(p *printer) {
	p.inCall(string(q.Op), func() {
		p.expr(q.Field)
		if q.Cond != nil {
			p.put(", ")
			p.expr(q.Cond)
		}
	})
}
