package plan

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// A Param is a value that the caller has given a name, which a query writes as :name. It comes from [NewParam], and never changes.
type Param struct {
	Name string
	*given
}

type given struct {
	value  semantics.Value
	size   int
	digest func() string
}

// NewParam copies any Go value that has a JSON form. For one that has none, Value is bad.
func NewParam(name string, value any) Param {
	if param, isParam := value.(Param); isParam {
		return Param{name, param.given}
	}
	v, isValue := value.(semantics.Value)
	if !isValue {
		v = semantics.Of(value)
	}
	size, fault := v.Size()
	if fault != nil {
		v = semantics.Faulty(fault)
	}
	v = snapshot(v)
	return Param{name, &given{v, size, sync.OnceValue(func() string {
		return fmt.Sprintf("%.12x", sha256.Sum256(pack.Append(nil, v)))
	})}}
}

// snapshot returns a copy that shares no memory with the caller's value, and has its keys in the same order.
func snapshot(v semantics.Value) semantics.Value {
	switch {
	case v.Raw() != "":
	case v.Kind() == semantics.KindArray:
		elements := make([]semantics.Value, 0, v.Len())
		for e := range v.Elements {
			elements = append(elements, snapshot(e))
		}
		return semantics.List(elements)
	case v.Kind() == semantics.KindObject:
		var pairs []semantics.Value
		for key, e := range v.Members {
			pairs = append(pairs, semantics.String(key), snapshot(e))
		}
		return semantics.Record(pairs)
	}
	return v.Clone()
}

// Value returns what the parameter stands for.
func (p Param) Value() semantics.Value {
	if p.given == nil {
		return semantics.Value{}
	}
	return p.value
}

// Size returns roughly how many bytes the value takes. The parameter must be valid, as it must for Digest.
func (p Param) Size() int { return p.size }

// Digest returns a short text that tells the value from any other.
func (p Param) Digest() string { return p.digest() }

// Validate refuses nil, so that a value which the caller forgot never matches the rows that have none.
func (p Param) Validate() error {
	name := syntax.Brief(p.Name, 40)
	switch v := p.Value(); v.Kind() {
	case semantics.KindMissing:
		return fmt.Errorf("the parameter :%s is not given", name)
	case semantics.KindNull:
		return fmt.Errorf("the parameter :%s is nil; to test for no value, write: is null", name)
	case semantics.KindBad:
		return fmt.Errorf("the parameter :%s: %w", name, v.Fault())
	}
	if !syntax.IsWord(p.Name) {
		return fmt.Errorf("%.40q cannot be the name of a parameter", p.Name)
	}
	return nil
}

// GoString shows the parameter under %#v, in place of an address.
func (p Param) GoString() string { return "plan.Param(" + p.String() + ")" }

// param takes what follows the colon.
func (p *parser) param() Param {
	start := p.Pos - len(":")
	if syntax.LeadingWord(p.Rest()) == "" {
		p.FailAt(start, "expected the name of a parameter after the colon")
	}
	name := p.Word()
	param := Param{name, p.Params[name].given}
	if err := param.Validate(); err != nil {
		p.FailAt(start, "%v", err)
	}
	return param
}

// Names is what a text can refer to besides the language: parameters, and the caller's functions by their names in lower case.
type Names struct {
	Params    map[string]Param
	Functions map[string]*function.Function
}

// Rebind returns a copy of a checked or stored plan, in which these parameters and functions replace any of the same names.
func (n Names) Rebind(p Plan) Plan {
	rebind := func(node Expr) Expr {
		if param, ok := node.(Param); ok && n.Params[param.Name].given != nil {
			return n.Params[param.Name]
		}
		if call, ok := node.(Call); ok && call.callers != nil && n.Functions[call.Name] != nil {
			call.callers = n.Functions[call.Name]
			return call
		}
		return node
	}
	return mapped(p, func(s Step) Step { return s.rewrite(rebind) })
}
