package predicate

import "github.com/winnow/winnow/semantics"

// A Comparison tests a candidate against an operand that differs from row to row, with the outcome that a [Test] of that operand would have.
type Comparison struct {
	Op                  Op // any but In, Between, Matches and Exists
	IgnoreCase, Natural bool
	// IsText is set if the candidates come from a function that gives strings. Otherwise a time as the operand has them read as times.
	IsText bool
}

func (c Comparison) orders() bool { return c.Op == Lt || c.Op == Le || c.Op == Gt || c.Op == Ge }

// Holds is false if either side has no value.
func (c Comparison) Holds(candidate, operand semantics.Value) Truth {
	kind := operand.Kind()
	isAlike := kind == candidate.Kind()
	switch {
	case isAlike && kind == semantics.KindString && !c.IgnoreCase && c.Op == Eq:
		return truth(candidate.Str() == operand.Str())
	case isAlike && kind == semantics.KindString && !c.IgnoreCase && !c.orders():
		return truth(c.Op.ofStrings()(candidate.Str(), operand.Str()))
	case isAlike && candidate.IsScalar() && kind > semantics.KindNull && kind != semantics.KindString && c.Op == Eq:
		return truth(semantics.Equal(candidate, operand))
	case kind == semantics.KindBad || candidate.Kind() == semantics.KindBad:
		return Bad
	case candidate.IsNull() || operand.IsNull():
		return False
	}
	candidate, o := c.fit(candidate, operand)
	if c.orders() && o.canBound(c.Op) == nil {
		b := newBound(c.Op, o, false)
		return b.admits(candidate, nil)
	}
	test, err := NewTest(c.Op, []Operand{o}, c.IgnoreCase)
	if err != nil {
		return Bad
	}
	return test.Predicate(candidate, nil)
}

// fit reads both sides as times, where the checker would for an operand that is written out.
func (c Comparison) fit(candidate, operand semantics.Value) (semantics.Value, Operand) {
	isTime := operand.Kind() == semantics.KindTime && (c.orders() || c.Op == Eq && !c.IsText)
	if isTime || c.orders() && !c.IsText && !c.Natural && operand.SpellsTime() {
		if candidate.Kind() != semantics.KindArray { // whose elements are candidates too
			candidate = semantics.Clock{}.Read(candidate)
		}
		operand = semantics.Clock{}.Read(operand)
	}
	return candidate, Operand{Value: operand, AsText: c.IsText, Natural: c.Natural}
}

// Why explains two values that Holds found Bad, and reports whether the fault is that of the operand.
func (c Comparison) Why(candidate, operand semantics.Value) (_ *semantics.Fault, isOfOperand bool) {
	if fault := candidate.Fault(); fault != nil {
		return fault, false
	}
	candidate, o := c.fit(candidate, operand)
	if fault := o.Value.Fault(); fault != nil {
		return fault, true
	}
	test, err := NewTest(c.Op, []Operand{o}, c.IgnoreCase)
	if err != nil {
		return &semantics.Fault{Err: err}, true
	}
	fault := test.Why(candidate)
	if candidate.Kind() == semantics.KindNumber && operand.Kind() != semantics.KindNumber {
		return &semantics.Fault{Err: fault.Err, Function: semantics.FunctionFor(operand)}, true
	}
	if fault.Argument != "" {
		return fault, false
	}
	return &semantics.Fault{Err: fault.Err, Function: fault.Function}, false // its other advice is for an operand that is written out
}
