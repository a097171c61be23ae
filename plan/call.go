package plan

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// Function returns the function or operator that c calls, before it is bound to any arguments, or nil.
func (c Call) Function() *function.Function {
	switch {
	case c.callers != nil:
		return c.callers
	case c.IsOperator():
		return function.Operator(c.Name, len(c.Args))
	}
	return function.Named(c.Name)
}

// IsOperator reports whether c is arithmetic.
func (c Call) IsOperator() bool { return len(c.Name) == 1 && strings.Contains("+-*/%", c.Name) }

// Validate says what is wrong with the name of the function, or with the number of its arguments.
func (c Call) Validate() error {
	switch f := c.Function(); {
	case f == nil:
		return function.Unknown(c.Name)
	case !f.Takes(len(c.Args)):
		return fmt.Errorf("%s is written %s, and cannot take %d arguments", f.Name, f.Signature(), len(c.Args))
	case c.IsOperator() && !c.Then.Parsed().IsRoot():
		return fmt.Errorf("no path can follow %s", c.Name)
	}
	return nil
}

// bindConversion returns the function of a conversion whose constants are written out.
func (c Call) bindConversion(clock semantics.Clock) (*function.Function, error) {
	args := make([]function.Argument, len(c.Args))
	args[0].Clock = clock
	for i := 1; i < len(args); i++ {
		literal, isLiteral := c.Args[i].(Literal)
		if !isLiteral {
			return c.Function(), nil // the checker binds it
		}
		args[i].Constant = semantics.Of(literal.Value)
	}
	return c.Function().With(args)
}

// function returns the one with a name that the parser may call, or nil.
func (p *parser) function(name string) *function.Function {
	f := cmp.Or(p.Functions[name], function.Named(name))
	if f != nil && p.firstSyntax && !f.IsConversion {
		return nil
	}
	return f
}

// call takes what follows the opening parenthesis.
func (p *parser) call(f *function.Function, start int) Expr {
	if p.calls == field.MaxSegments {
		p.FailAt(start, "%v", ErrCallsTooDeep)
		return Path{}
	}
	p.calls++
	call := Call{Name: f.Name, callers: p.Functions[f.Name]}
	lastArgument := start
	for n := 0; p.Err == nil && p.hasArgument(f, n); n++ {
		lastArgument = p.Skip()
		call.Args = append(call.Args, p.argument(f, n))
	}
	p.calls--
	if p.Err == nil && f.IsConversion {
		if _, err := call.bindConversion(semantics.Clock{}); err != nil {
			p.FailAt(lastArgument, "%v", err)
		}
	}
	p.expectInCall(")", f)
	if !f.IsConversion || f.Gives == semantics.KindMissing {
		call.Then = newPath(field.ScanSuffix(&p.Cursor))
	}
	return call
}

// hasArgument reports whether a call goes on after n arguments, and takes the comma.
func (p *parser) hasArgument(f *function.Function, n int) bool {
	switch {
	case n == 0:
		return len(f.Params) > 0 && (p.Peek() != ')' || !f.Takes(0))
	case !f.Takes(n):
		p.expectInCall(",", f)
		return true
	}
	return (n < len(f.Params) || f.Takes(n+1)) && p.Symbol(",")
}

func (p *parser) expectInCall(symbol string, f *function.Function) {
	if !p.Symbol(symbol) {
		p.Expected(`"` + symbol + `" in ` + f.Signature())
	}
}

// ErrCallsTooDeep refuses a field that is past the limit on nesting.
var ErrCallsTooDeep = fmt.Errorf("functions nest more than %d deep", field.MaxSegments)

func (p *parser) argument(f *function.Function, n int) Expr {
	if kind := f.Param(n).Constant; kind != 0 {
		return p.constant(kind)
	}
	if f.IsConversion {
		return p.expr()
	}
	arg := p.asValue((*parser).expr)
	if f.TakesCondition(n, p.Peek() != ',') {
		return p.asCond(arg)
	}
	return arg
}

var periods = lazyregexp.New(`^[1-9]\d*(w|mo)$`)

func (p *parser) constant(kind function.Constant) Expr {
	switch {
	case !p.firstSyntax && p.Symbol(":"):
		return p.param()
	case kind == function.String && p.Peek() == '[' && !p.firstSyntax:
		return Literal{p.value(0)}
	case kind == function.String && !p.firstSyntax && !p.AtString():
		p.Expected("a string in quotes or a parameter, since this argument is the same for every row")
		return Literal{""}
	case kind == function.String:
		return Literal{p.Quoted()}
	case kind == function.NumberOrDuration && periods().MatchString(p.PeekWord()):
		return Literal{p.Word()}
	case kind == function.NumberOrDuration && p.AtDuration():
		return Literal{p.Duration()}
	}
	n, _ := p.Number().Any()
	return Literal{n}
}

func (c Call) print(p *printer) {
	if c.IsOperator() && len(c.Args) > 0 {
		p.arithmetic(c)
		return
	}
	p.inCall(c.Name, func() {
		for i, arg := range c.Args {
			if i > 0 {
				p.put(", ")
			}
			p.argument(arg, c.Name == "bucket" && i == 1)
		}
	})
	p.put(c.Then.Parsed().AsSuffix())
}

func (p *printer) argument(arg Expr, isWidth bool) {
	literal, _ := arg.(Literal)
	switch v := semantics.Of(literal.Value); {
	case isWidth && v.Kind() == semantics.KindString:
		p.put(v.Str())
	case isWidth && v.Kind() == semantics.KindNumber && !v.IsDuration():
		p.put(syntax.FormatNumber(v))
	default:
		p.expr(arg)
	}
}
