package plan

import (
	"fmt"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// Bind returns the function that c calls, with its constant arguments and the clock of its first one, or why c is no proper call.
func (c Call) Bind(clock semantics.Clock) (*function.Function, error) {
	f := function.Named(c.Name)
	switch {
	case f == nil:
		return nil, function.Unknown(c.Name)
	case len(c.Args) > len(f.Params) || len(c.Args) < len(f.Params) && !f.Params[len(c.Args)].Optional:
		return nil, fmt.Errorf("%s is written %s, and cannot take %d arguments", f.Name, f.Signature(), len(c.Args))
	}
	if !takesPath(f) && !c.Then.Parsed().IsRoot() {
		return nil, fmt.Errorf("no path can follow %s, which gives a %s", f.Name, f.Gives)
	}
	args := make([]function.Argument, len(c.Args))
	args[0].Clock = clock
	for i, arg := range c.Args {
		if kind := f.Params[i].Constant; kind != 0 {
			literal, _ := arg.(Literal)
			v := semantics.Of(literal.Value)
			if !kind.Fits(v) {
				return nil, fmt.Errorf("the %s of %s cannot be %s", f.Params[i].Name, f.Name, v.Describe())
			}
			args[i].Constant = v
		}
	}
	return f.With(args)
}

func takesPath(f *function.Function) bool {
	return f.Gives == semantics.KindMissing || f.Gives == semantics.KindArray || f.Gives == semantics.KindObject
}

// ParseField reads a field as Go code gives it. That is in the syntax of a query if it is ".",
// has a "[", or begins with a call of number, datetime, duration, bucket, len, text or json.
// Anything else is just split at its dots, so that "first name" and "cost(usd)" are keys.
func ParseField(text string) (Expr, error) { return newParser(text).forGoCode().wholeField() }

// ParseExpr reads a field in the syntax of a query.
func ParseExpr(text string) (Expr, error) {
	return parse(newParser(text), "the end of the field", (*parser).field)
}

// forGoCode keeps the parser to the functions that a field in Go code may call.
// With any more, each new function would change the meaning of a key.
func (p *parser) forGoCode() *parser {
	p.onlyConversions = true
	return p
}

func (p *parser) wholeField() (Expr, error) {
	ahead := *p
	isCall := p.function(strings.ToLower(ahead.Word())) != nil && ahead.Adjacent("(")
	if isCall || p.Text == "." || strings.Contains(p.Text, "[") {
		return parse(p, "the end of the field", (*parser).field)
	}
	path, err := field.Split(p.Text)
	if err != nil {
		return nil, err
	}
	return newPath(path), nil
}

// function returns the one with a name that the parser may call, or nil.
func (p *parser) function(name string) *function.Function {
	f := function.Named(name)
	if f != nil && p.onlyConversions && !f.IsConversion {
		return nil
	}
	return f
}

// field takes a path or a call.
func (p *parser) field() Expr {
	start := p.Skip()
	name := strings.ToLower(p.Word())
	f := p.function(name)
	switch {
	case f != nil && p.Symbol("("):
		return p.call(f, start)
	case name == "" || !strings.HasPrefix(p.Rest(), "("):
		p.Pos = start
	case function.Named(name) != nil:
		p.FailAt(start, "a field in Go code cannot call %s: write it in the text of a query", name)
	default:
		p.FailAt(start, "%v", function.Unknown(name))
	}
	return newPath(field.Scan(&p.Cursor))
}

// call takes what follows the opening parenthesis.
func (p *parser) call(f *function.Function, start int) Expr {
	if p.calls == field.MaxSegments {
		p.FailAt(start, "%v", ErrCallsTooDeep)
		return Path{}
	}
	p.calls++
	call := Call{Name: f.Name, Args: []Expr{p.field()}}
	lastArgument := start
	for _, param := range f.Params[1:] {
		if param.Optional && p.Peek() != ',' {
			break
		}
		p.expectInCall(",", f)
		lastArgument = p.Skip()
		call.Args = append(call.Args, p.argument(param.Constant))
	}
	p.calls--
	if p.Err != nil {
		return call
	}
	f, err := call.Bind(semantics.Clock{})
	if err != nil {
		p.FailAt(lastArgument, "%v", err)
		return call
	}
	p.expectInCall(")", f)
	if takesPath(f) {
		call.Then = newPath(field.ScanSuffix(&p.Cursor))
	}
	return call
}

func (p *parser) expectInCall(symbol string, f *function.Function) {
	if !p.Symbol(symbol) {
		p.Expected(`"` + symbol + `" in ` + f.Signature())
	}
}

// ErrCallsTooDeep refuses a field that is past the limit on nesting.
var ErrCallsTooDeep = fmt.Errorf("functions nest more than %d deep", field.MaxSegments)

func (p *parser) argument(kind function.Constant) Expr {
	switch {
	case kind == 0:
		return p.field()
	case kind == function.String:
		return Literal{p.Quoted()}
	case kind == function.NumberOrDuration && p.AtDuration():
		return Literal{p.Duration()}
	}
	n, _ := p.Number().Any()
	return Literal{n}
}

func (c Call) print(p *printer) {
	p.put(c.Name, "(")
	separated(p, c.Args, ", ", (*printer).argument)
	p.put(")", c.Then.Parsed().AsSuffix())
}

func (p *printer) argument(arg Expr) {
	literal, _ := arg.(Literal)
	if width, isDuration := literal.Value.(time.Duration); isDuration {
		p.put(syntax.FormatDuration(width))
	} else if v := semantics.Of(literal.Value); v.Kind() == semantics.KindNumber {
		p.put(syntax.FormatNumber(v))
	} else {
		p.expr(arg)
	}
}
