package function

import (
	"fmt"
	"slices"

	"github.com/winnow/winnow/semantics"
)

// A Domain is the values that a function or an aggregate can take. A schema must allow a field one of them.
type Domain struct {
	Name  string           // as in "takes a string"
	Kinds []semantics.Kind // nil for all. KindTime includes the strings that may spell one
	// Wrapper is set if the domain has MongoDB's wrappers too. It begins their key, as "$date" does.
	Wrapper string

	conversion string // that brings other values into the domain
}

// The domains that several functions share. The zero Domain is any value.
var (
	Strings = Domain{Name: "a string", Kinds: []semantics.Kind{semantics.KindString}, conversion: Text}
	Numbers = Domain{Name: "a number", Kinds: []semantics.Kind{semantics.KindNumber}, conversion: "number"}

	numerals = Domain{Name: "a number or a string", Kinds: []semantics.Kind{semantics.KindNumber, semantics.KindString}, Wrapper: "$number"}
	times    = Domain{Name: "a time or an epoch", Kinds: []semantics.Kind{semantics.KindTime, semantics.KindNumber}, Wrapper: "$date"}
	objects  = Domain{Name: "an object", Kinds: []semantics.Kind{semantics.KindObject}, conversion: JSON}
	scalars  = Domain{
		Name:       "a string, a number, a boolean or a time",
		Kinds:      []semantics.Kind{semantics.KindString, semantics.KindNumber, semantics.KindBool, semantics.KindTime},
		conversion: Text,
	}
)

// refuse returns what the named function gives for an argument outside a domain that has a conversion.
// Null and missing give no value, a bad value stays as it is, and any other becomes bad.
func (d Domain) refuse(name string, v semantics.Value) semantics.Value {
	switch {
	case v.IsNull():
		return semantics.Value{}
	case v.Kind() == semantics.KindBad:
		return v
	}
	fault := &semantics.Fault{Err: fmt.Errorf("%s takes %s, not %s", name, d.Name, v.Describe())}
	if d.conversion != JSON || v.Kind() == semantics.KindString { // json converts nothing else
		fault.Fix = fmt.Sprintf("to convert it, write %s(%s(...))", name, d.conversion)
	}
	return semantics.Faulty(fault)
}

// badOrNull returns the first argument that is bad, or else no value if one is null or missing. If neither, found is false.
func badOrNull(args ...semantics.Value) (result semantics.Value, found bool) {
	for _, v := range args {
		if v.Kind() == semantics.KindBad {
			return v, true
		}
		found = found || v.IsNull()
	}
	return semantics.Value{}, found
}

// Has reports whether the domain includes a kind.
func (d Domain) Has(kind semantics.Kind) bool {
	return d.Kinds == nil || slices.Contains(d.Kinds, kind)
}
