package plan

import (
	"math"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/semantics"
)

// ParseStoredCond is ParseCond for text that may have been stored by the first release, as in a rule file.
// What that release could read keeps its meaning: -a and 5m are keys, and each time that it took for an operand,
// and a query may no longer have, is written as it was read then. A stored plan is loaded in the same way.
func (n Names) ParseStoredCond(text string) (Expr, error) {
	if cond, err := firstParser(text).wholeCond(); err == nil {
		return Rewrite(cond, migrate), nil
	}
	return n.ParseCond(text)
}

// migrate changes a stored test whose operands a query would now refuse. It returns any other node as it is.
func migrate(node Expr) Expr {
	t, _ := node.(Test)
	operands, isList := t.Value().([]any)
	if !t.Op.TakesList() {
		operands, isList = []any{t.Value()}, true
	}
	if !isList || t.Natural || !t.Op.Orders() && t.Op != Eq && t.Op != Ne && !t.Op.TakesList() {
		return node
	}
	f := outermost(t.Field)
	givesAnyKind := f.Gives == semantics.KindMissing
	switch {
	case f.Gives == semantics.KindTime || givesAnyKind && slices.ContainsFunc(operands, isTime):
		for i := range operands {
			operands[i] = migratedTime(operands[i], f.Clock)
		}
		if !t.Op.TakesList() {
			t.Operand = Literal{operands[0]}
		}
	case givesAnyKind && t.Op.Orders() && wereText(operands):
		t.Field = Call{Name: function.Text, Args: []Expr{t.Field}}
	}
	return t
}

// outermost returns the function that a parsed field ends with. That of a path gives any kind.
func outermost(field Expr) *function.Function {
	call, isCall := field.(Call)
	if !isCall {
		return new(function.Function)
	}
	f, _ := call.bindConversion(outermost(call.Args[0]).Clock) // the parser has checked it
	return f
}

func isTime(operand any) bool {
	_, isNow := operand.(Now)
	return isNow || semantics.Of(operand).Kind() == semantics.KindTime
}

// wereText reports whether some bounds are strings that would now have to be times, and cannot be.
func wereText(bounds []any) bool {
	var spellsTime, isNoTime bool
	for _, bound := range bounds {
		v := semantics.Of(bound)
		if v.Kind() != semantics.KindString {
			return false
		}
		spellsTime = spellsTime || v.SpellsTime()
		isNoTime = isNoTime || semantics.Clock{}.Read(v).Kind() != semantics.KindTime
	}
	return spellsTime && isNoTime
}

// migratedTime settles an epoch of no clear unit, and a time that its zone skips or shows twice.
func migratedTime(operand any, clock semantics.Clock) any {
	v := semantics.Of(operand)
	fault := clock.Read(v).Fault()
	if fault == nil {
		return operand
	}
	if wall, ok := v.SpelledTime(); ok && clock.Zone != nil {
		spelled, _ := wall.Any()
		t := spelled.(time.Time)
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), clock.Zone).UTC()
	}
	if number := semantics.ReadNumber(v); v.IsScalar() && number.Kind() == semantics.KindNumber && clock.Unit == 0 {
		size, _ := number.Float()
		clock.Unit = time.Second
		for below := 1e11; math.Abs(size) >= below && clock.Unit > time.Microsecond; below *= 1000 {
			clock.Unit /= 1000
		}
		if t := clock.Read(v); t.Kind() == semantics.KindTime {
			operand, _ = t.Any()
		}
	}
	return operand
}
