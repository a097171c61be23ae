package winnow

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Cond is a condition on a row. It never changes and holds no data, so it
// can be kept and used in many queries. The zero Cond is an error, so that a
// forgotten filter never matches everything.
//
// A test is true if it holds of a value that its field reaches, or of an
// element of such an array. An operand is any Go value with a JSON form, a
// time.Time, a [plan.Now] or an [Expr]; a time makes a plain path mean datetime(path). One
// that can never fit is an error from the call that the Cond is given to.
//
// encoding/json stores a Cond as its text: see [Cond.MarshalText].
type Cond struct {
	node plan.Expr
	err  error // in a field, for the call that takes the Cond to record

	_ [0]func() // == would panic on some nodes
}

// test copies the value. To duration(f), which gives seconds, a Go duration means its seconds.
func test(key string, op plan.Op, value any) Cond {
	if op == plan.Exists && value == nil {
		return Exists(key)
	}
	if hasExpression(op, value) {
		return testAgainst(key, op, value)
	}
	f, err := parseField(key)
	operand := plan.LiteralOf(value)
	if givesSeconds(f) {
		operand.Value = allInSeconds(semantics.Of(value), operand.Value)
	}
	return Cond{node: plan.Test{Op: op, Field: f, Operand: operand}, err: err}
}

func givesSeconds(f plan.Expr) bool {
	call, isCall := f.(plan.Call)
	return isCall && (call.Name == function.Duration || givesSeconds(call.Args[0]))
}

func allInSeconds(given semantics.Value, copied any) any {
	list, isList := copied.([]any)
	if !isList {
		return inSeconds(given, copied)
	}
	for i := range list {
		list[i] = inSeconds(given.Index(i), list[i])
	}
	return list
}

// inSeconds returns the seconds of an operand that was given as a duration, and else its copy.
func inSeconds(given semantics.Value, copied any) any {
	if given.Kind() != semantics.KindNumber {
		return copied
	}
	seconds, _ := semantics.ReadDuration(given).Any()
	return plan.LiteralOf(seconds).Value
}

func operands[T any](values []T) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = value
	}
	return list
}

// Eq tests for deep, type-sensitive equality. A missing field equals nil. A
// value that only looks like the operand, as "503" does 503, makes the row bad.
func Eq(field string, value any) Cond { return test(field, plan.Eq, value) }

// Ne is Not(Eq(field, value)), also for missing fields and arrays.
func Ne(field string, value any) Cond { return test(field, plan.Ne, value) }

// Lt tests field < value, for two numbers, times or strings. A string that spells
// a time is a time operand. Where the order would be a guess, as that of a
// number against "503" or "900ms" is, the row is bad.
func Lt(field string, value any) Cond { return test(field, plan.Lt, value) }

// Le tests field <= value. See [Lt].
func Le(field string, value any) Cond { return test(field, plan.Le, value) }

// Gt tests field > value. See [Lt].
func Gt(field string, value any) Cond { return test(field, plan.Gt, value) }

// Ge tests field >= value. See [Lt].
func Ge(field string, value any) Cond { return test(field, plan.Ge, value) }

// Between tests that one value of the field is both >= low and <= high.
func Between(field string, low, high any) Cond {
	return test(field, plan.Between, []any{low, high})
}

// In tests for equality with one of the values.
func In[T any](field string, values []T) Cond { return test(field, plan.In, operands(values)) }

// NotIn is Not(In(field, values)).
func NotIn[T any](field string, values []T) Cond {
	return test(field, plan.NotIn, operands(values))
}

// Cmp is the test with an operator of the query language, such as ">=", "in" or "contains".
func Cmp(field, op string, value any) Cond {
	if op == "=" {
		op = "=="
	}
	return test(field, plan.Op(strings.ToLower(op)), value)
}

// Contains tests for a string that has text in it.
func Contains(field, text string) Cond { return test(field, plan.Contains, text) }

// StartsWith tests for a string that begins with prefix.
func StartsWith(field, prefix string) Cond { return test(field, plan.StartsWith, prefix) }

// EndsWith tests for a string that ends with suffix.
func EndsWith(field, suffix string) Cond { return test(field, plan.EndsWith, suffix) }

// Matches tests for a string in which an RE2 pattern finds a match.
func Matches(field, pattern string) Cond { return test(field, plan.Matches, pattern) }

// Exists tests that the field is there, even as null or an empty array.
func Exists(field string) Cond {
	f, err := parseField(field)
	return Cond{node: plan.Test{Op: plan.Exists, Field: f}, err: err}
}

// IsNull tests that the field is null or missing.
func IsNull(field string) Cond { return Eq(field, nil) }

// NotNull tests that the field has a value.
func NotNull(field string) Cond { return Ne(field, nil) }

// DateBefore tests for a time before t. Both the field and t are read as
// times, from a time.Time, a spelling such as "2026-03-01" or an epoch.
func DateBefore(field string, t any) Cond { return dateTest(field, plan.Lt, t) }

// DateAfter tests for a time after t. See [DateBefore].
func DateAfter(field string, t any) Cond { return dateTest(field, plan.Gt, t) }

// DateBetween tests for a time from first to last, inclusive. See [DateBefore].
func DateBetween(field string, first, last any) Cond {
	return dateTest(field, plan.Between, first, last)
}

// DateEquals tests for the same instant as t. See [DateBefore].
func DateEquals(field string, t any) Cond { return dateTest(field, plan.Eq, t) }

// dateTest leaves a plain path as it is where it can, so that a schema sees
// that the caller takes it for a time, and has not asked for it to be converted.
func dateTest(key string, op plan.Op, times ...any) Cond {
	f, err := parseField(key)
	if err != nil {
		return Cond{err: err}
	}
	bound, _ := expr.BindConversion(f) // the parser has checked it
	values := plan.LiteralOf(times).Value.([]any)
	isPlain := bound.IsPath()
	for i, value := range values {
		if t := (semantics.Clock{}).Read(semantics.Of(value)); bound.IsPath() && t.Kind() == semantics.KindTime {
			values[i], _ = t.Any()
		} else if _, isNow := value.(plan.Now); !isNow {
			isPlain = false
		}
	}
	if kind, _ := bound.Gives(); kind != semantics.KindTime && !isPlain {
		f = bound.AsTime().Syntax()
	}
	if op == plan.Between {
		return Cond{node: plan.Test{Op: op, Field: f, Operand: plan.Literal{Value: values}}}
	}
	return Cond{node: plan.Test{Op: op, Field: f, Operand: plan.Literal{Value: values[0]}}}
}

func join(op plan.Op, conds []Cond) (joined Cond) {
	if len(conds) == 1 {
		return conds[0]
	}
	nodes := make([]plan.Expr, len(conds))
	for i, c := range conds {
		nodes[i] = c.node
		joined.err = cmp.Or(joined.err, c.err)
	}
	joined.node = plan.Join(op, nodes...)
	return joined
}

// And is true if all the conditions are, and so with none.
func And(conds ...Cond) Cond { return join(plan.And, conds) }

// Or is true if one of the conditions is, and so false with none.
func Or(conds ...Cond) Cond { return join(plan.Or, conds) }

// Not negates a condition.
func Not(cond Cond) Cond {
	return Cond{node: plan.Logical{Op: plan.Not, Conds: []plan.Expr{cond.node}}, err: cond.err}
}

func quantified(op plan.Op, path string, cond Cond) Cond {
	items, err := parseField(path)
	return Cond{node: plan.Quantifier{Op: op, Field: items, Cond: cond.node}, err: cmp.Or(err, cond.err)}
}

// Any is true if one item at path meets cond. The fields of cond start at the
// item, and "." is the item itself.
func Any(path string, cond Cond) Cond { return quantified(plan.Any, path, cond) }

// All is true if every item at path meets cond, and so if there is none. See [Any].
func All(path string, cond Cond) Cond { return quantified(plan.All, path, cond) }

// None is true if no item at path meets cond. See [Any].
func None(path string, cond Cond) Cond { return quantified(plan.None, path, cond) }

// Func tests a row with Go code, which must not change the row. It never sees a
// row that the tests written before it have settled, and runs on the caller's
// goroutine in row order unless [Query.Workers] is set.
func Func(predicate func(Row) bool) Cond { return Cond{node: plan.Predicate{Func: predicate}} }

// IgnoreCase makes Eq, Ne, In, NotIn and the string tests compare strings as
// strings.EqualFold does. On a combination it applies to each such test inside.
// Strings have no order that ignores case, so on one of those it is an error.
func (c Cond) IgnoreCase() Cond {
	if check.TooLarge(c.node) {
		return c // the call that takes it will refuse it
	}
	whole := c.node
	if untrusted, ok := whole.(plan.Untrusted); ok {
		whole = untrusted.Cond
	}
	_, isOneTest := whole.(plan.Test)
	if _, isFunc := whole.(plan.Predicate); isFunc {
		c.err = errors.New("ignorecase does not apply to func")
	}
	c.node = plan.Rewrite(c.node, func(node plan.Expr) plan.Expr {
		t, isTest := node.(plan.Test)
		if !isTest || !isOneTest && !hasCase(t) {
			return node
		}
		t.IgnoreCase = true
		return t
	})
	return c
}

// hasCase reports whether an operand is a string. A time in a range has no case to ignore.
func hasCase(t plan.Test) bool {
	operand := t.Value()
	if param, isParam := t.Operand.(plan.Param); isParam {
		operand = param.AsLiteral()
	} else if _, isLiteral := t.Operand.(plan.Literal); !isLiteral {
		return t.Operand != nil && !t.Op.Orders() // it may give one
	}
	values, isList := operand.([]any)
	if !isList {
		values = []any{operand}
	}
	return slices.ContainsFunc(values, func(value any) bool {
		text, isString := value.(string)
		_, isTime := semantics.String(text).SpelledTime()
		return isString && (!isTime || !t.Op.Orders())
	})
}
