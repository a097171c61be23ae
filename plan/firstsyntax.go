package plan

import (
	"strings"
	"time"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
)

// The first syntax has no arithmetic, and no value in the place of a field, so that -a, 5m and true are keys.
// Its only functions are the conversions. It is that of fields in Go code, and of all that the first release stored.

// ParseField reads a field as Go code gives it. That is in the syntax of a query if it is ".",
// has a "[", or begins with a call of number, datetime, duration, bucket, len, text or json.
// Anything else is just split at its dots, so that "first name" and "cost(usd)" are keys.
func ParseField(text string) (Expr, error) { return firstParser(text).wholeField() }

func firstParser(text string) *parser {
	p := &parser{Cursor: syntax.NewCursor(text), firstSyntax: true}
	p.NoComments = true
	return p
}

// wholeField reads all of the text as one expression.
func (p *parser) wholeField() (Expr, error) {
	ahead := *p
	isCall := p.function(strings.ToLower(ahead.Word())) != nil && ahead.Adjacent("(")
	if !p.firstSyntax || isCall || p.Text == "." || strings.Contains(p.Text, "[") {
		return parse(p, "the end of the field", (*parser).expr)
	}
	path, err := field.Split(p.Text)
	if err != nil {
		return nil, err
	}
	return newPath(path), nil
}

// firstField takes a path or a conversion.
func (p *parser) firstField() Expr {
	start := p.Skip()
	name := strings.ToLower(p.Word())
	f := p.function(name)
	switch {
	case f != nil && p.Symbol("("):
		return p.call(f, start)
	case name == "" || !strings.HasPrefix(p.Rest(), "("):
		p.Pos = start
	case function.Named(name) != nil:
		p.FailAt(start, "a field in Go code cannot call %s: write it in Set, or in the text of a query", name)
	default:
		p.FailAt(start, "%v", function.Unknown(name))
	}
	return p.path()
}

// fitsFirstSyntax reports whether the first release can read a node, apart from those inside it.
func fitsFirstSyntax(node Expr) bool {
	switch n := node.(type) {
	case Param, List:
		return false
	case Call:
		f := n.Function()
		if f == nil || !f.IsConversion || len(n.Args) == 0 || len(n.Args) > 2 {
			return false
		}
		width, _ := n.Args[len(n.Args)-1].(Literal)
		_, isPeriod := width.Value.(string)
		return isField(n.Args[0]) && (n.Name != "bucket" || !isPeriod)
	case Test:
		_, isLiteral := n.Operand.(Literal)
		_, isDuration := n.Value().(time.Duration)
		return isField(n.Field) && (isLiteral || n.Operand == nil) && !isDuration && !n.Natural
	case Quantifier:
		return isField(n.Field)
	case Aggregate:
		return (n.Field == nil || isField(n.Field)) && n.Key == nil && n.Then == Path{}
	}
	return true
}

func isField(e Expr) bool {
	_, isPath := e.(Path)
	_, isCall := e.(Call)
	return isPath || isCall
}

// isFirstSyntax reports whether a step is stored as the first release would store it.
func (s Step) isFirstSyntax() bool {
	for _, in := range s.Inputs() {
		_, isAggregate := in.Expr.(Aggregate)
		switch in.Role {
		case Filter, TagRule, Constant:
		case Aggregated:
			if !isAggregate {
				return false
			}
		default:
			if !isField(in.Expr) {
				return false
			}
		}
		for node := range Walk(in.Expr) {
			if !fitsFirstSyntax(node) {
				return false
			}
		}
	}
	return s.Properties().Output != ChangesFields
}
