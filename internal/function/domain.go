package function

import (
	"slices"

	"github.com/winnow/winnow/semantics"
)

// A Domain is the values that a function or an aggregate can take. A schema must allow a field one of them.
type Domain struct {
	Name  string           // as in "takes a string"
	Kinds []semantics.Kind // nil for all. KindTime includes the strings that may spell one
	// Wrapper begins the key of the objects in which MongoDB wraps such a value.
	Wrapper string
}

// The domains that several functions share. The zero Domain is any value.
var (
	Strings = Domain{Name: "a string", Kinds: []semantics.Kind{semantics.KindString}}
	Numbers = Domain{Name: "a number", Kinds: []semantics.Kind{semantics.KindNumber}}

	numerals = Domain{"a number or a string", []semantics.Kind{semantics.KindNumber, semantics.KindString}, "$number"}
	times    = Domain{"a time or an epoch", []semantics.Kind{semantics.KindTime, semantics.KindNumber}, "$date"}
)

// Has reports whether the domain includes a kind.
func (d Domain) Has(kind semantics.Kind) bool {
	return d.Kinds == nil || slices.Contains(d.Kinds, kind)
}
