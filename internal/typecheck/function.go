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

// read returns what an expression gives for rows of a type.
func read(f *expr.Expr, scope *types.Type) (reached, error) {
	return reader{whole: f, scope: scope}.read(f)
}

type reader struct {
	whole *expr.Expr // for errors to name
	scope *types.Type
}

func (r reader) read(f *expr.Expr) (reached, error) {
	switch {
	case f.Mark != "":
		return walk(marks, f.Path)
	case f.IsPath():
		return walk(r.scope, f.Path)
	}
	args := make([]reached, len(f.Args))
	for i, arg := range f.Args {
		var err error
		if args[i], err = r.read(arg); err != nil {
			return reached{}, err
		}
	}
	result, err := call(f, args)
	if err != nil {
		return reached{}, fmt.Errorf("%s: %w", brief(r.whole), err)
	}
	return result, nil
}

// call returns what a function gives, or why its signature refuses the arguments.
func call(f *expr.Expr, args []reached) (reached, error) {
	if f.Calls(function.JSON) {
		return args[0].decoded(f.Then)
	}
	several := false
	for i, arg := range args {
		param := f.Function.Field(i)
		in, spreads := arg.items(), arg.mayHaveSeveralItems()
		switch {
		case f.Function.Flatten != nil:
			spreads = spreads || in.Has(semantics.KindObject)
		case param.Whole:
			in, spreads = arg.values(), !arg.many.IsEmpty()
		}
		if !fits(in, param.Takes) {
			return reached{}, refusal(f.Function.Name, in, param.Takes)
		}
		several = several || spreads || arg.values() == types.Any
	}
	kind, _ := f.Gives()
	if several {
		return reached{typeOf(kind), typeOf(kind)}, nil
	}
	return reached{one: typeOf(kind)}, nil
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
