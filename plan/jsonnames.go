package plan

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/function"
)

// storedNames is what a stored step refers to. A function of the caller's is Go code, so only its name is kept.
type storedNames struct {
	Params    map[string]storedValue `json:"params,omitempty"`
	Functions []string               `json:"functions,omitempty"`
}

type storedValue struct {
	Value json.RawMessage `json:"value,omitempty"`
	Expr  string          `json:"expr,omitempty"` // as in a query: a value that JSON cannot hold
}

// storeNames also returns the step with each parameter under a name of its own, since conditions from two texts may be joined.
func storeNames(s Step) (Step, storedNames) {
	var stored storedNames
	names := map[Param]string{}
	s = s.rewrite(func(node Expr) Expr {
		if call, _ := node.(Call); call.callers != nil && !slices.Contains(stored.Functions, call.Name) {
			stored.Functions = append(stored.Functions, call.Name)
		}
		param, isParam := node.(Param)
		if !isParam {
			return node
		}
		if names[param] == "" {
			names[param] = stored.add(param)
		}
		return Param{names[param], param.given}
	})
	return s, stored
}

// add returns the name under which it has stored a parameter.
func (n *storedNames) add(param Param) string {
	var text printer
	Literal{param.AsLiteral()}.print(&text)
	value := storedValue{Expr: text.String()}
	if !text.beyondJSON {
		encoded, _ := param.Value().AppendJSON(nil, false) // which keeps the order of keys
		value = storedValue{Value: encoded}
	}
	if n.Params == nil {
		n.Params = map[string]storedValue{}
	}
	name := param.Name
	if other, isTaken := n.Params[name]; isTaken && !reflect.DeepEqual(other, value) {
		name += "_" + param.Digest()
	}
	n.Params[name] = value
	return name
}

// AsLiteral returns the value as a [Literal] holds it.
func (p Param) AsLiteral() any {
	v := p.Value()
	if nanoseconds, _ := v.Int64(); v.IsDuration() {
		return time.Duration(nanoseconds)
	}
	return plain(v)
}

func (n storedNames) load() (Names, error) {
	names := Names{Params: map[string]Param{}, Functions: map[string]*function.Function{}}
	for name, stored := range n.Params {
		var value any = stored.Value
		if stored.Expr != "" {
			p := &parser{onRight: true}
			p.Text = stored.Expr // which may be longer than a query
			literal, _ := p.unary().(Literal)
			if err := p.Finish("the end of the value"); err != nil {
				return names, fmt.Errorf("the parameter %.40q: %w", name, err)
			}
			value = literal.Value
		}
		names.Params[name] = NewParam(name, value)
	}
	for _, name := range n.Functions {
		if IsReserved(name) {
			return names, fmt.Errorf("%.40q cannot be the name of a function", name)
		}
		names.Functions[name] = function.Lost(name)
	}
	return names, nil
}
