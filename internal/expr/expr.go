// Package expr has the expressions and conditions of a plan once they are bound, and applies functions to what their paths reach.
package expr

import (
	"strings"
	"time"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A Form says what an Expr is, and so which of its fields are set.
type Form uint8

// The forms.
const (
	OfPath      Form = iota // Path and Mark
	OfConstant              // Value
	OfNow                   // FromNow
	OfCall                  // Function, Args and Then; and Cond, if the function tests items
	OfCondition             // Cond, whose outcome is the value
)

// Needs is a set of the things that the value of an expression depends on.
type Needs uint8

// The members of Needs.
const (
	Row Needs = 1 << iota
	Marks
	Params
	Now
	Volatile    // a function whose result may differ from call to call
	CallersCode // a function of the caller's, or a Func
	InputMarks
)

// An Expr gives values for a row. Once it has been checked it never changes, so it may be shared.
type Expr struct {
	syntax plan.Expr
	Form   Form
	Needs  Needs

	Path field.Path
	Mark field.Mark // where Path begins, if not in the row
	// InputMark is where Path begins if it reaches nothing in the row.
	InputMark field.Mark

	Value   semantics.Value
	FromNow time.Duration
	Cond    *Cond

	Function *function.Function
	Args     []*Expr    // those that are not constant Params of the function
	Then     field.Path // from the function's result

	// IsDuration is set if it is written as one, and so needs something beside it that has a unit. MayBeSeconds is set on what may have.
	IsDuration, MayBeSeconds bool

	restriction string
	omits       func(semantics.Value) bool // if set, picks arrays and objects that need not be flattened
}

// NewPath returns the expression that reads a path, which is written as syntax.
func NewPath(syntax plan.Expr, path field.Path, mark field.Mark) *Expr {
	e := &Expr{syntax: syntax, Path: path, Mark: mark, Needs: Row}
	if mark != "" {
		e.Needs |= Marks
	}
	return e
}

// FirstKey returns the path that reads only the first key of e, which is a path. It has an ID of its own, so that the two share no column.
func (e *Expr) FirstKey() *Expr {
	first := NewPath(e.syntax, e.Path.Prefix(1), "")
	first.restriction = " up to its first key"
	return first
}

// OrInputMark lets a new path begin at the mark of raw input that it names, if it names one.
func (e *Expr) OrInputMark() {
	if e.InputMark = e.Path.InputMark(); e.InputMark != "" {
		e.Needs |= InputMarks
	}
}

// WithoutInputMark returns a path that reads only the row.
func (e *Expr) WithoutInputMark() *Expr {
	own := *e
	own.InputMark, own.Needs = "", e.Needs&^InputMarks
	return &own
}

// NewConstant returns that of a Literal or a Param. A duration becomes its seconds.
func NewConstant(syntax plan.Expr) *Expr {
	e := &Expr{syntax: syntax, Form: OfConstant}
	switch node := syntax.(type) {
	case plan.Param:
		e.Value, e.Needs = node.Value(), Params
	case plan.Literal:
		if now, isNow := node.Value.(plan.Now); isNow {
			e.Form, e.FromNow, e.Needs = OfNow, now.Offset, Now
		} else {
			e.Value = semantics.Of(node.Value)
		}
	}
	if e.Value.IsDuration() {
		e.Value = semantics.ReadDuration(e.Value).In(semantics.Seconds)
		e.IsDuration, e.MayBeSeconds = true, true
	}
	return e
}

// NewCondition returns the expression whose value is the outcome of a condition.
func NewCondition(syntax plan.Expr, c *Cond) *Expr {
	return &Expr{syntax: syntax, Form: OfCondition, Cond: c, Needs: c.Needs(), restriction: c.restriction()}
}

// Syntax returns the expression as a plan has it.
func (e *Expr) Syntax() plan.Expr { return e.syntax }

// String returns the expression in the syntax of a query.
func (e *Expr) String() string { return e.syntax.String() }

// IsPath reports whether e only reads a path.
func (e *Expr) IsPath() bool { return e.Form == OfPath }

// Calls reports whether e is a call of the language's function with a name.
func (e *Expr) Calls(name string) bool {
	return e.Function != nil && e.Function.Name == name && !e.Function.IsCallers
}

// Has reports whether something holds of e, or of one of its arguments at any depth.
func (e *Expr) Has(holds func(*Expr) bool) bool {
	for _, arg := range e.Args {
		if arg.Has(holds) {
			return true
		}
	}
	return holds(e)
}

// Inputs returns the expressions that e is made from, and that start where it does.
func (e *Expr) Inputs() []*Expr {
	if e.Form == OfCondition {
		return e.Cond.AppendReads(nil)
	}
	return e.Args
}

// Paths iterates over the paths that e reads, apart from those that start at an item.
func (e *Expr) Paths(yield func(*Expr) bool) { e.paths(yield) }

func (e *Expr) paths(yield func(*Expr) bool) (goOn bool) {
	for _, input := range e.Inputs() {
		if !input.paths(yield) {
			return false
		}
	}
	return !e.IsPath() || yield(e)
}

// OnlyPath returns the path that e reads if e is that path under functions of one argument, which Convert can apply. Otherwise it is nil.
func (e *Expr) OnlyPath() *Expr {
	for len(e.Args) == 1 && e.Function.Apply != nil {
		e = e.Args[0]
	}
	if !e.IsPath() {
		return nil
	}
	return e
}

// ReadsMark reports whether a path in e begins at a mark.
func (e *Expr) ReadsMark() bool { return e.Needs&Marks != 0 }

// IsStable reports whether e gives the same for a row of the input in every run, so that an index may keep that.
func (e *Expr) IsStable() bool { return e.Needs&(Marks|Now|Volatile) == 0 }

// GivesSeconds reports whether e calls a function that does, such as duration.
func (e *Expr) GivesSeconds() bool {
	return e.Function != nil && e.Function.GivesSeconds || e.IsConversion() && e.Has(func(e *Expr) bool { return e.Calls(function.Duration) })
}

// Restrict narrows a path as the list requires, and reports whether the list allows it.
func (e *Expr) Restrict(allowed *field.AllowList) (ok bool) {
	var suffix string
	e.Path, suffix, ok = allowed.Restrict(e.Path)
	e.restriction += suffix
	return ok
}

// Restriction is "" if the text of e says all that it gives. Otherwise it is a suffix for the text: " under user"
// if an AllowList has made it read less, or the digest of a parameter.
func (e *Expr) Restriction() string {
	if param, isParam := e.syntax.(plan.Param); isParam && e.Form == OfConstant {
		return " " + param.Digest()
	}
	return e.restriction
}

// ID is like String, but tells an expression from others of the same text.
func (e *Expr) ID() string { return e.String() + e.Restriction() }

// Cost returns that of the functions which e calls, and of walking its paths.
func (e *Expr) Cost() int {
	const most = 1 << 30
	cost := 2 * e.Path.Len()
	if e.Function != nil {
		cost = e.Function.Cost
	}
	for _, input := range e.Inputs() {
		cost += min(input.Cost(), most-cost)
	}
	return cost
}

// Kind returns that of e's values, or KindMissing if it is not known.
func (e *Expr) Kind() semantics.Kind {
	switch {
	case e.Form == OfNow:
		return semantics.KindTime
	case e.Form == OfCondition:
		return semantics.KindBool
	case e.Form == OfCall && e.Then.IsRoot():
		return e.Function.Gives
	}
	return e.Value.Kind()
}

// Gives returns the only kind of item that e can have, if there is one.
func (e *Expr) Gives() (semantics.Kind, bool) {
	if kind := e.Kind(); kind > semantics.KindNull && kind != semantics.KindArray {
		return kind, true
	}
	return semantics.KindMissing, false
}

// Clock returns how e reads times, for operands to be read the same way.
func (e *Expr) Clock() semantics.Clock {
	if e.Function == nil {
		return semantics.Clock{}
	}
	return e.Function.Clock
}

// AsTime returns datetime(e).
func (e *Expr) AsTime() *Expr {
	f, _ := function.Named(function.Datetime).With([]function.Argument{{Clock: e.Clock()}}) // only a constant can be wrong
	return newCall(plan.Call{Name: f.Name, Args: []plan.Expr{e.syntax}}, f, []*Expr{e})
}

// AsTimeBy is AsTime in the unit and zone of a clock.
func (e *Expr) AsTimeBy(clock semantics.Clock) *Expr { return e.Under(function.ReadBy(clock)) }

// Under returns e with a function around it that the query does not show.
func (e *Expr) Under(f *function.Function) *Expr { return Over(f, e.syntax, e) }

// Over returns a function that the query does not show, of some arguments. It is written as syntax.
func Over(f *function.Function, syntax plan.Expr, args ...*Expr) *Expr {
	e := newCall(syntax, f, args)
	e.restriction += " " + f.Name
	return e
}

// IsConversion reports whether e is a path, perhaps in another form.
func (e *Expr) IsConversion() bool {
	for e.Function != nil && e.Function.IsConversion {
		e = e.Args[0]
	}
	return e.IsPath()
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
