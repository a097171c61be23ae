package typecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

var text = types.Of(&types.Member{Kind: semantics.KindString, MaybeTime: true})

// read returns what an expression gives for rows of a type. whole is the expression that errors name.
func (c *checker) read(f, whole *expr.Expr, scope *types.Type) (reached, error) {
	switch {
	case f.Mark != "":
		return walk(marks, f.Path)
	case f.InputMark != "":
		if own, err := walk(scope, f.Path); err == nil {
			beside, _ := walk(marks, f.Path) // the path may fit only the row's own key
			return reached{types.Union(own.one, beside.one), own.many}, nil
		}
		return walk(marks, f.Path)
	case f.IsPath():
		return walk(scope, f.Path)
	case f.Form == expr.OfCondition:
		c.cond(f.Cond, scope)
		return reached{one: typeOf(semantics.KindBool)}, nil
	case f.Form != expr.OfCall:
		return reached{one: typeOf(f.Kind())}, nil
	}
	args := make([]reached, len(f.Args))
	for i, arg := range f.Args {
		var err error
		if args[i], err = c.read(arg, whole, scope); err != nil {
			return reached{}, err
		}
	}
	result, err := c.call(f, args)
	if err != nil {
		return reached{}, fmt.Errorf("%s: %w", brief(whole), err)
	}
	return result, nil
}

// call returns what a function gives, or why its signature refuses the arguments.
func (c *checker) call(f *expr.Expr, args []reached) (reached, error) {
	switch {
	case f.Calls(function.JSON):
		return args[0].decoded(f.Then)
	case f.Function.Next != nil:
		return choice(f, args).then(f.Then)
	case f.Function.Most > 0:
		items := c.quantified(f.Args[0], args[0], f.Function.Name+" takes an array")
		c.cond(f.Cond, items)
		if f.Function.Most > 1 {
			items = types.ArrayOf(items)
		}
		return reached{one: items}.then(f.Then)
	}
	several := false
	for i, arg := range args {
		param := f.Function.Field(i)
		in, spreads := arg.items(), arg.mayHaveSeveralItems()
		switch {
		case f.Function.Flatten != nil:
			spreads = spreads || in.Has(semantics.KindObject)
		case param.Gathers:
			in, spreads = types.Union(arg.column(), arg.items()), false
		case param.Whole:
			in, spreads = arg.values(), !arg.many.IsEmpty()
		}
		if !fits(in, param.Takes) {
			return reached{}, refusal(f.Function.Name, in, param.Takes)
		}
		several = several || spreads || arg.values() == types.Any
	}
	result := resultOf(f, args)
	if several {
		return reached{result, result}.then(f.Then)
	}
	return reached{one: result}.then(f.Then)
}

// resultOf returns the type of one result of a call whose arguments fit.
func resultOf(f *expr.Expr, args []reached) *types.Type {
	kind, takes := f.Function.Gives, f.Function.Params
	switch {
	case kind == semantics.KindArray && f.Function.Items != semantics.KindMissing:
		return types.ArrayOf(typeOf(f.Function.Items))
	case kind != semantics.KindMissing || len(takes) == 0 || takes[0].Takes.Name != function.Ordered.Name:
		return typeOf(kind)
	}
	// Arithmetic and its kin give numbers unless they are given something else.
	for _, arg := range args {
		if items := arg.items(); items.MayHoldTimes() || items.Has(semantics.KindString) {
			return types.Union(number, typeOf(semantics.KindTime), text)
		}
	}
	return number
}

// choice returns what a function gives that picks one of its arguments.
func choice(f *expr.Expr, args []reached) (r reached) {
	for i, arg := range args {
		if !f.Function.TakesCondition(i, i == len(args)-1) {
			r = reached{types.Union(r.one, arg.one), types.Union(r.many, arg.many)}
		}
	}
	if !r.many.IsEmpty() {
		r.many = r.values() // a later argument may stand in for an item
	}
	return r
}

// then returns what a path reaches from there.
func (r reached) then(path field.Path) (reached, error) {
	if path.IsRoot() {
		return r, nil
	}
	inner, err := walk(r.values(), path)
	if !r.many.IsEmpty() {
		inner.many = inner.values()
	}
	return inner, err
}

// fits reports whether some value of a type is in a domain.
func fits(t *types.Type, domain function.Domain) bool {
	return domain.Kinds == nil || t.Has(domain.Kinds...) ||
		domain.Has(semantics.KindTime) && t.MayHoldTimes() || domain.Wrapper != "" && mayWrap(t, domain.Wrapper)
}

func refusal(name string, given *types.Type, domain function.Domain) error {
	hint := ""
	if domain.Has(semantics.KindTime) && given.Has(semantics.KindString) {
		hint = "; if the string does spell one, put text() around it"
	}
	return fmt.Errorf("%s is given %s, and takes %s%s", name, given, domain.Name, hint)
}

// typeOf returns the type of the results of a kind, which is KindMissing for any.
func typeOf(kind semantics.Kind) *types.Type {
	switch kind {
	case semantics.KindString:
		return text
	case semantics.KindArray:
		return types.ArrayOf(types.Any)
	case semantics.KindMissing, semantics.KindObject:
		return types.Any
	}
	return types.OfKind(kind)
}

// mayWrap reports whether t has objects in which MongoDB may wrap a value, under a key with a prefix.
func mayWrap(t *types.Type, prefix string) bool {
	return slices.ContainsFunc(t.Members, func(m *types.Member) bool {
		for key := range m.Fields {
			if strings.HasPrefix(key, prefix) {
				return true
			}
		}
		return len(m.Fields) == 0 && m.Rest == types.Any
	})
}

// decoded is json(f) and the path after it. Nothing is known of what a string holds.
func (r reached) decoded(then field.Path) (reached, error) {
	if r.items().Has(semantics.KindString) {
		return reached{one: types.Any}, nil
	}
	inner, err := walk(r.items(), then)
	if r.mayHaveSeveralItems() {
		inner.many = inner.values()
	}
	return inner, err
}
