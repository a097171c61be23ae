package plan

import (
	"encoding/json"
	"fmt"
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
	params := map[string]Param{}
	s = s.rewrite(func(node Expr) Expr {
		if call, _ := node.(Call); call.callers != nil && !slices.Contains(stored.Functions, call.Name) {
			stored.Functions = append(stored.Functions, call.Name)
		}
		param, _ := node.(Param)
		if param.given == nil {
			return node
		}
		if other, isTaken := params[param.Name]; isTaken && other != param && other.Digest() != param.Digest() {
			param.Name += "_" + param.Digest()
		}
		params[param.Name] = param
		return param
	})
	if len(params) > 0 {
		stored.Params = make(map[string]storedValue, len(params))
	}
	for name, param := range params {
		stored.Params[name] = param.store()
	}
	return s, stored
}

func (p Param) store() storedValue {
	var text printer
	Literal{p.AsLiteral()}.print(&text)
	if text.beyondJSON {
		return storedValue{Expr: text.String()}
	}
	encoded, _ := p.Value().AppendJSON(nil, false) // which keeps the order of keys
	return storedValue{Value: encoded}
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
