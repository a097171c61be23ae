package typecheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/semantics"
)

var (
	instant = types.OfKind(semantics.KindTime)
	text    = types.Of(&types.Member{Kind: semantics.KindString, MaybeTime: true})
)

// read returns what a field gives in a scope.
func read(f *field.Field, scope *types.Type) (reached, error) {
	r, err := walk(scope, f.Path)
	for _, reading := range f.Readings() {
		if err != nil {
			break
		}
		if r, err = r.through(reading); err != nil {
			err = fmt.Errorf("%s: %w", brief(f), err)
		}
	}
	return r, err
}

func (r reached) through(reading field.Reading) (reached, error) {
	in, out, wanted := r.items(), number, ""
	several := r.mayHaveSeveralItems()
	switch {
	case reading.Name == "json":
		return r.decoded(reading.Then)
	case reading.Name == "text":
		out, several = text, several || in.Has(semantics.KindObject)
	case reading.Name == "len":
		if in, several = r.values(), !r.many.IsEmpty(); !in.Has(semantics.KindString, semantics.KindArray, semantics.KindObject) {
			wanted = "a string, an array or an object"
		}
	case reading.Gives == semantics.KindTime:
		if out = instant; !in.MayHoldTimes() && !in.Has(semantics.KindNumber) && !mayWrap(in, "$date") {
			if wanted = "a time or an epoch"; in.Has(semantics.KindString) {
				wanted += "; if the string does spell one, put text() around it"
			}
		}
	case reading.Name != "duration" && mayWrap(in, "$number"):
	case !in.Has(semantics.KindNumber, semantics.KindString):
		wanted = "a number or a string"
	}
	switch {
	case wanted != "":
		return reached{}, fmt.Errorf("%s is given %s, and takes %s", reading.Name, in, wanted)
	case several || r.values() == types.Any:
		return reached{out, out}, nil
	}
	return reached{one: out}, nil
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
