// Package plan holds a query as plain data, with a text form and a JSON form.
// Printing a plan in either and reading it back gives the same plan.
//
// Reading checks syntax alone. The rest is checked when a query applies the plan.
package plan

import (
	"errors"
	"time"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/semantics"
)

// A Plan is a list of steps, which apply in order. It prints as the text of a
// query, and encoding/json stores it as {"version":1,"steps":[...]}.
type Plan []Step

// Kind is the kind of a Step.
type Kind string

// The kinds of step.
const (
	Where    Kind = "where"
	Sort     Kind = "sort"
	Limit    Kind = "limit"
	Offset   Kind = "offset"
	Select   Kind = "select"
	Distinct Kind = "distinct"
	Stats    Kind = "stats"
	Search   Kind = "search"
	Tag      Kind = "tag"
)

// A Step is one call on a query. Only the fields for its Kind are set.
type Step struct {
	Kind       Kind
	Cond       Cond             // where
	Key        string           // sort
	Order      semantics.Order  // sort
	Count      int              // limit, offset
	Columns    []Column         // select, distinct, and the keys of stats
	Aggregates []aggregate.Spec // stats
	Text       string           // search
	Fields     []Weighted       // search
	Rules      []Rule           // tag

	// NoEarlierTags makes a tag step an error where rows already have tags. Allow
	// sets it, so that $tags cannot show them. It is neither printed nor stored.
	NoEarlierTags bool
	// Allowed is set on a step that was parsed under Allow, or for where on its Cond. The
	// step then reads only the allowed paths, and only in rows that earlier steps have
	// kept. The steps of one text share the pointer. It is neither printed nor stored.
	Allowed *field.AllowList
}

// A Weighted is a field to search, and what its scores are multiplied by.
type Weighted struct {
	Key    string
	Weight float64
}

// A Rule gives a tag to the rows that meet a condition.
type Rule struct {
	Tag  string
	When Cond
}

// A Column is a field, and the name that "as" gave it, if any.
type Column struct {
	Key  string
	Name string
}

// Op is the operator of a Cond.
type Op string

// The operators that test a field.
const (
	Eq         = Op(predicate.Eq)
	Ne         = Op("!=")
	Lt         = Op(predicate.Lt)
	Le         = Op(predicate.Le)
	Gt         = Op(predicate.Gt)
	Ge         = Op(predicate.Ge)
	In         = Op(predicate.In)
	NotIn      = Op("not in")
	Between    = Op(predicate.Between)
	Contains   = Op(predicate.Contains)
	StartsWith = Op(predicate.StartsWith)
	EndsWith   = Op(predicate.EndsWith)
	Matches    = Op(predicate.Matches)
	Exists     = Op(predicate.Exists)
)

// The operators that combine conditions, and the one that calls Go code.
const (
	And  Op = "and"
	Or   Op = "or"
	Not  Op = "not"
	Any  Op = "any"
	All  Op = "all"
	None Op = "none"
	Func Op = "func"
)

// A Cond is a node of a condition.
type Cond struct {
	Op  Op
	Key string // the field of a test, or of any, all and none
	// Value is the operand of a test: a JSON value, in which a time.Time may
	// stand, or a Now. For in, not in and between, it is an []any of those.
	Value      any
	IgnoreCase bool
	Conds      []Cond
	// Func has no text or JSON form, so a plan that is read back has lost it.
	Func func(row map[string]any) bool
	// Allowed is as in a [Step], and covers all that is inside the condition.
	Allowed *field.AllowList
}

// Now is the operand for the time at which a query runs, plus an offset.
type Now struct {
	Offset time.Duration
}

var errNestedNow = errors.New("now cannot stand inside a value that is compared whole")

// MarshalJSON fails, so that a Now inside another value is not taken for an object.
func (Now) MarshalJSON() ([]byte, error) { return nil, errNestedNow }

// TakesValue reports whether op tests a field against a Value.
func (op Op) TakesValue() bool {
	switch op {
	case Eq, Ne, Lt, Le, Gt, Ge, In, NotIn, Between, Contains, StartsWith, EndsWith, Matches:
		return true
	}
	return false
}

// TakesList reports whether op's Value is a list of operands.
func (op Op) TakesList() bool { return op == In || op == NotIn || op == Between }

// Orders reports whether op is <, <=, >, >= or between.
func (op Op) Orders() bool { return op == Lt || op == Le || op == Gt || op == Ge || op == Between }

// Join returns the And or the Or of conds. That of one condition is the condition.
func Join(op Op, conds ...Cond) Cond {
	switch len(conds) {
	case 0:
		return Cond{Op: op}
	case 1:
		return conds[0]
	}
	return Cond{Op: op, Conds: conds}
}

// NeedsParens reports whether the text of c has parentheses inside that of a parent.
func (c Cond) NeedsParens(parent Op) bool {
	return len(c.Conds) > 0 && (c.Op == Or && (parent == Or || parent == And || parent == Not) || c.Op == And && (parent == And || parent == Not))
}
