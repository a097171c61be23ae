package plan

import (
	"errors"
	"time"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/semantics"
)

// An Expr is a node of an expression. A [Path], a [Literal], a [Param], a [Call] and an [Aggregate] give values.
// A [Test], a [Logical], a [Quantifier], a [Predicate] and an [Untrusted] are conditions, whose value is true or false.
type Expr interface {
	// String returns its text in a query.
	String() string

	children() []Expr
	print(*printer)
}

// A Path leads from a row to values inside it. It comes from [ParseField], and never changes. The zero Path is ".".
type Path struct{ *parsedPath }

type parsedPath struct {
	path field.Path
	text string
}

func newPath(p field.Path) Path {
	if p.IsRoot() {
		return Path{}
	}
	return Path{&parsedPath{p, p.String()}}
}

// Parsed returns the path as the engine follows it.
func (p Path) Parsed() field.Path {
	if p.parsedPath == nil {
		return field.Path{}
	}
	return p.path
}

// GoString shows the path under %#v, in place of an address.
func (p Path) GoString() string { return "plan.Path(" + p.String() + ")" }

// A Literal is a JSON value, in which a time.Time may stand, or a [Now], or a time.Duration.
type Literal struct{ Value any }

// A List is the operand of In, NotIn or Between, unless that is all one Literal.
type List struct{ Items []Expr }

// A Call applies a function, and then perhaps a path to its result. Arithmetic is a Call whose Name is the operator.
type Call struct {
	Name string
	Args []Expr
	Then Path

	callers *function.Function // if it is a function of the caller's
}

// A Test compares what a field gives with an operand.
type Test struct {
	Op    Op
	Field Expr
	// Operand is nil for Exists. For In, NotIn and Between, a Literal holds an []any.
	Operand    Expr
	IgnoreCase bool
	Natural    bool // runs of digits are ordered by value
}

// IsCondition reports whether e is written as one. A call that gives a boolean can also stand for one.
func IsCondition(e Expr) bool {
	switch e.(type) {
	case Test, Logical, Quantifier, Predicate, Untrusted:
		return true
	}
	return false
}

// Value returns that of the operand if it is a Literal, or else nil.
func (t Test) Value() any {
	literal, _ := t.Operand.(Literal)
	return literal.Value
}

// A Logical is the And or the Or of any number of conditions, or the Not of one.
type Logical struct {
	Op    Op
	Conds []Expr
}

// A Quantifier tests whether Any, All or None of the items of a field meet a condition.
type Quantifier struct {
	Op    Op
	Field Expr
	Cond  Expr // whose paths start at the item
}

// A Predicate tests a row with Go code. That has no text or JSON form, so a plan that is read back has lost it.
type Predicate struct {
	Func func(row map[string]any) bool
	// OfValue, if it is set, takes the place of Func. Its error makes the row bad.
	OfValue func(row semantics.Value) (bool, error)
}

// Untrusted is a condition that was parsed under Allow, as in a [Step].
type Untrusted struct {
	Cond    Expr
	Allowed *field.AllowList
}

// Now is the operand for the time at which a query runs, plus an offset.
type Now struct {
	Offset time.Duration
}

var errNestedNow = errors.New("now cannot stand inside a value that is compared whole")

// MarshalJSON fails, so that a Now inside another value is not taken for an object.
func (Now) MarshalJSON() ([]byte, error) { return nil, errNestedNow }

// Join returns the And or the Or of conds. That of one condition is the condition.
func Join(op Op, conds ...Expr) Expr {
	switch len(conds) {
	case 0:
		return Logical{Op: op}
	case 1:
		return conds[0]
	}
	return Logical{op, conds}
}

// NeedsParens reports whether the text of a condition has parentheses inside that of a Logical.
func NeedsParens(cond Expr, parent Op) bool {
	if untrusted, ok := cond.(Untrusted); ok {
		cond = untrusted.Cond
	}
	inner, _ := cond.(Logical)
	return len(inner.Conds) > 0 && (inner.Op == Or || inner.Op == And && parent != Or)
}
