package expr

import (
	"fmt"
	"strings"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// NewCall binds a valid call to its arguments, or says why they can never fit it. If the function
// tests items, the last of them is a condition whose paths start at the item.
func NewCall(call plan.Call, args []*Expr) (*Expr, error) {
	f := call.Function()
	args, isDuration, err := fitDurations(f, args)
	if err != nil {
		return nil, err
	}
	described, values := make([]function.Argument, len(args)), make([]*Expr, 0, len(args))
	for i, arg := range args {
		if described[i], err = describe(f, i, arg); err != nil {
			return nil, err
		}
		if f.Param(i).Constant == 0 {
			values = append(values, arg)
		}
	}
	if f, err = f.With(described); err != nil {
		return nil, err
	}
	for i, arg := range args {
		if err = mayTake(f, i, arg); err != nil {
			return nil, err
		}
	}
	e := newCall(call, f, args)
	e.Args, e.IsDuration = values, isDuration
	if f.Most > 0 {
		e.Args, e.Cond = values[:1], values[1].Cond
	}
	e.MayBeSeconds = e.MayBeSeconds || call.Name == "-" && len(args) == 2 && mayBeTime(args[0]) && mayBeTime(args[1])
	if call.Then.Parsed().IsRoot() {
		return e, nil
	}
	if f.Gives != semantics.KindMissing && f.Gives < semantics.KindArray {
		return nil, fmt.Errorf("no path can follow %s, which gives %s", f.Name, WithArticle(f.Gives))
	}
	then := call.Then
	call.Then = plan.Path{}
	e.Then = then.Parsed().After(call.String())
	return e, nil
}

func newCall(syntax plan.Expr, f *function.Function, args []*Expr) *Expr {
	e := &Expr{syntax: syntax, Form: OfCall, Function: f, Args: args, MayBeSeconds: f.GivesSeconds}
	if f.IsVolatile {
		e.Needs |= Volatile
	}
	if f.IsCallers {
		e.Needs |= CallersCode
	}
	var restriction strings.Builder
	for _, arg := range args {
		e.Needs |= arg.Needs
		e.MayBeSeconds = e.MayBeSeconds || f.KeepsUnit && arg.MayBeSeconds
		restriction.WriteString(arg.Restriction())
	}
	e.restriction = restriction.String()
	return e
}

// describe refuses the nth argument of a function if it is not the constant that it must be.
func describe(f *function.Function, n int, arg *Expr) (function.Argument, error) {
	param := f.Param(n)
	described := function.Argument{Constant: arg.Value, Gives: arg.Kind(), IsText: arg.Calls(function.Text), Clock: arg.Clock()}
	if param.Constant != 0 {
		if arg.Form != OfConstant {
			return described, fmt.Errorf("the %s of %s must be written out, or be a parameter", param.Name, f.Name)
		}
		described.Constant = arg.Written()
		if !param.Fits(described.Constant) {
			return described, fmt.Errorf("the %s of %s cannot be %s", param.Name, f.Name, described.Constant.Describe())
		}
	}
	return described, nil
}

// mayTake refuses an argument of the wrong kind. It needs a bound function, since what bucket takes depends on its width.
func mayTake(f *function.Function, n int, arg *Expr) error {
	param := f.Param(n)
	kind, isKnown := arg.Gives()
	// The first release left a conversion of a conversion to the rows.
	isLeftToRows := f.IsConversion && arg.IsConversion()
	if param.Constant == 0 && isKnown && !param.Takes.MayHave(kind) && !isLeftToRows {
		return fmt.Errorf("%s takes %s, and %.80s is %s%s", f.Name, param.Takes.Name, arg, WithArticle(kind), fixFor(f, kind))
	}
	return nil
}

func fixFor(f *function.Function, given semantics.Kind) string {
	if f.Name == "+" && given == semantics.KindString {
		return "; to join strings, use concat(...)"
	}
	return ""
}

// Written returns a constant with a duration still in nanoseconds.
func (e *Expr) Written() semantics.Value {
	if param, isParam := e.syntax.(plan.Param); isParam {
		return param.Value()
	}
	return semantics.Of(e.syntax.(plan.Literal).Value)
}

// WithArticle returns the name of a kind other than null, as in "an object".
func WithArticle(kind semantics.Kind) string {
	if kind >= semantics.KindArray {
		return "an " + kind.String()
	}
	return "a " + kind.String()
}

// Fold returns the value of an expression that is the same for every row, unless it has none or takes much work.
func (e *Expr) Fold() (_ semantics.Value, ok bool) {
	const mostBytes = 4 << 10
	if e.Form == OfConstant {
		return e.Value, true
	}
	if e.Form != OfCall || e.Needs&^Params != 0 || e.Function.Next != nil || e.Cond != nil {
		return semantics.Value{}, false
	}
	args := make([]field.Result, len(e.Args))
	for i, arg := range e.Args {
		args[i].Value, ok = arg.Fold()
		if !ok || !args[i].Value.IsScalar() || len(args[i].Value.Str()) > mostBytes {
			return args[i].Value, args[i].Value.Kind() == semantics.KindBad
		}
	}
	a := &arena.Arena{Limit: semantics.Limit{Bytes: mostBytes}}
	v, many := e.Call(args, a)
	return v, !many && !a.Overflowed && !v.IsNull()
}
