package plan

import "github.com/winnow/winnow/internal/predicate"

// Op is the operator of a condition.
type Op string

// The operators of a [Test].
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

// The operators of a [Logical] and a [Quantifier]. Func stands for a [Predicate] in what a source is offered.
const (
	And  Op = "and"
	Or   Op = "or"
	Not  Op = "not"
	Any  Op = "any"
	All  Op = "all"
	None Op = "none"
	Func Op = "func"
)

// TakesValue reports whether op tests a field against an operand.
func (op Op) TakesValue() bool {
	switch op {
	case Eq, Ne, Lt, Le, Gt, Ge, In, NotIn, Between, Contains, StartsWith, EndsWith, Matches:
		return true
	}
	return false
}

// TakesList reports whether op's operand is a list.
func (op Op) TakesList() bool { return op == In || op == NotIn || op == Between }

// Orders reports whether op is <, <=, >, >= or between.
func (op Op) Orders() bool { return op == Lt || op == Le || op == Gt || op == Ge || op == Between }
