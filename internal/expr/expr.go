// Package expr binds the expressions of a plan to their functions, and applies those to what their paths reach.
package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// An Expr is a path, or a call of a function on other Exprs. Once it has been
// checked it never changes, so it may be shared.
type Expr struct {
	syntax plan.Expr

	// A path has no Function.
	Path  field.Path
	Mark  field.Mark // where Path begins, if not in the row
	under string     // see Restriction

	Function *function.Function
	Args     []*Expr    // those that are not constants
	Then     field.Path // from the function's result

	omits func(semantics.Value) bool // if set, picks arrays and objects that need not be flattened
}

// Bind looks up the functions of an expression, and checks their arguments.
func Bind(syntax plan.Expr) (*Expr, error) {
	switch node := syntax.(type) {
	case plan.Path:
		return &Expr{syntax: syntax, Path: node.Parsed()}, nil
	case plan.Call:
		return bindCall(node)
	}
	return nil, errors.New("expected a field, which is a path or a call of a function")
}

func bindCall(call plan.Call) (_ *Expr, err error) {
	if len(call.Args) == 0 {
		return nil, fmt.Errorf("%.40s needs a field", call.Name)
	}
	first, err := Bind(call.Args[0])
	if err != nil {
		return nil, err
	}
	call.Args = slices.Clone(call.Args) // the caller may change its plan afterwards
	call.Args[0] = first.syntax
	e := &Expr{syntax: call, Args: []*Expr{first}, Then: call.Then.Parsed()}
	if e.Function, err = call.Bind(first.Clock()); err != nil {
		return nil, err
	}
	for i := 1; i < len(call.Args); i++ {
		if e.Function.Params[i].Constant != 0 {
			continue
		}
		arg, err := Bind(call.Args[i])
		if err != nil {
			return nil, err
		}
		call.Args[i] = arg.syntax
		e.Args = append(e.Args, arg)
	}
	if !e.Then.IsRoot() {
		e.Then = e.Then.After(plan.Call{Name: call.Name, Args: call.Args}.String())
	}
	return e, nil
}

// Parse binds a field as Go code gives it.
func Parse(text string) (*Expr, error) {
	parsed, err := plan.ParseField(text)
	if err != nil {
		return nil, err
	}
	return Bind(parsed)
}

// ParsePath reads a field that must call no function.
func ParsePath(text string) (field.Path, error) {
	parsed, err := plan.ParseField(text)
	if err != nil {
		return field.Path{}, err
	}
	return AsPath(parsed)
}

// AsPath refuses a field that calls a function.
func AsPath(f plan.Expr) (field.Path, error) {
	path, isPath := f.(plan.Path)
	if !isPath {
		return field.Path{}, fmt.Errorf("%.80s is a function, not a path", f)
	}
	return path.Parsed(), nil
}

// Syntax returns the expression as a plan has it.
func (e *Expr) Syntax() plan.Expr { return e.syntax }

// String returns the expression in the syntax of a query.
func (e *Expr) String() string { return e.syntax.String() }

// IsPath reports whether e calls no function.
func (e *Expr) IsPath() bool { return e.Function == nil }

// Calls reports whether e is a call of the named function.
func (e *Expr) Calls(name string) bool { return e.Function != nil && e.Function.Name == name }

// Has reports whether something holds of e, or of an expression inside it.
func (e *Expr) Has(holds func(*Expr) bool) bool {
	for _, arg := range e.Args {
		if arg.Has(holds) {
			return true
		}
	}
	return holds(e)
}

// Paths iterates over the paths that e reads.
func (e *Expr) Paths(yield func(*Expr) bool) {
	e.Has(func(inner *Expr) bool { return inner.IsPath() && !yield(inner) })
}

// OnlyPath returns the path that e reads, or nil if it reads several.
func (e *Expr) OnlyPath() *Expr {
	for len(e.Args) == 1 {
		e = e.Args[0]
	}
	if !e.IsPath() {
		return nil
	}
	return e
}

// ReadsMark reports whether a path in e begins at a mark.
func (e *Expr) ReadsMark() bool { return e.Has(func(e *Expr) bool { return e.Mark != "" }) }

// GivesSeconds reports whether e calls duration.
func (e *Expr) GivesSeconds() bool {
	return e.Has(func(e *Expr) bool { return e.Calls(function.Duration) })
}

// Restrict narrows a path as the list requires, and reports whether the list allows it.
func (e *Expr) Restrict(allowed *field.AllowList) (ok bool) {
	e.Path, e.under, ok = allowed.Restrict(e.Path)
	return ok
}

// Restriction is "", unless an AllowList has made e read less than its text says.
// It is then a suffix for the text, such as " under user".
func (e *Expr) Restriction() string {
	suffix := e.under
	for _, arg := range e.Args {
		suffix += arg.Restriction()
	}
	return suffix
}

// ID is like String, but tells a restricted expression from others of the same text.
func (e *Expr) ID() string { return e.String() + e.Restriction() }

// LeastLength returns a length that no spelling of e is below.
func (e *Expr) LeastLength() int {
	if e.IsPath() {
		return max(e.Path.LeastLength()-len("."), 1)
	}
	length := len(e.Function.Name) + len("()") + e.Then.LeastLength()
	for _, arg := range e.Args {
		length += arg.LeastLength()
	}
	return length
}

// Cost returns that of the functions which e calls, and of walking its paths.
func (e *Expr) Cost() int {
	if e.IsPath() {
		return 2 * e.Path.Len()
	}
	cost := e.Function.Cost
	for _, arg := range e.Args {
		cost += arg.Cost()
	}
	return cost
}

// Gives returns the only kind of item that e can have, if there is one.
func (e *Expr) Gives() (semantics.Kind, bool) {
	if e.IsPath() || !e.Then.IsRoot() {
		return semantics.KindMissing, false
	}
	return e.Function.Gives, e.Function.Gives != semantics.KindMissing
}

// Clock returns how e reads times, for operands to be read the same way.
func (e *Expr) Clock() semantics.Clock {
	if e.IsPath() {
		return semantics.Clock{}
	}
	return e.Function.Clock
}

// AsTime returns datetime(e).
func (e *Expr) AsTime() *Expr {
	f, _ := function.Named(function.Datetime).With([]function.Argument{{Clock: e.Clock()}}) // only a constant can be wrong
	return &Expr{syntax: plan.Call{Name: f.Name, Args: []plan.Expr{e.syntax}}, Function: f, Args: []*Expr{e}}
}

// IsConversion reports whether e is a path, perhaps in another form.
func (e *Expr) IsConversion() bool {
	return !e.Has(func(e *Expr) bool { return !e.IsPath() && !e.Function.IsConversion })
}

// Name returns the name of e's column, or false if it has no key to be named by.
func (e *Expr) Name() (string, bool) {
	if !e.IsConversion() {
		return e.String(), true
	}
	var keys []string
	prefix := ""
	for ; !e.IsPath(); e = e.Args[0] {
		keys = append(e.Then.Keys(), keys...)
		prefix += e.Function.ColumnPrefix
	}
	keys = append(e.Path.Keys(), keys...)
	if len(keys) == 0 {
		return strings.TrimSuffix(prefix, "_"), prefix != ""
	}
	return prefix + strings.Join(keys, "."), true
}
