package predicate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/winnow/winnow/semantics"
)

// A bound is one side of a range.
type bound struct {
	Operand
	sign       int // of a passing value's comparison with the operand
	strict     bool
	nearlyTime bool // the operand is a string that was perhaps meant as a time
}

// A boundList is the bounds of <, <=, >, >= or between.
type boundList []bound

func newBounds(op Op, operands []Operand) (boundList, error) {
	bounds := make(boundList, len(operands))
	for i, o := range operands {
		if err := o.canBound(op); err != nil {
			return nil, err
		}
		if o.Kind() != operands[0].Kind() {
			return nil, fmt.Errorf("the bounds are of two kinds: %s and %s", operands[0].describe(), o.describe())
		}
		bounds[i] = newBound(op, o, i == 1)
	}
	return bounds, nil
}

func (o Operand) canBound(op Op) error {
	switch kind := o.Kind(); {
	case o.Natural && kind != semantics.KindString:
		return fmt.Errorf("natural orders strings, not %s", o.describe())
	case kind != semantics.KindNumber && kind != semantics.KindString && kind != semantics.KindTime:
		return fmt.Errorf("%s takes a number, a string or a time, not %s", op, o.describe())
	}
	return nil
}

func newBound(op Op, o Operand, isSecond bool) bound {
	b := bound{Operand: o, sign: 1, strict: op == Lt || op == Gt}
	b.nearlyTime = o.Kind() == semantics.KindString && !o.AsText && !o.Natural && suggestsTime(o.Value.Str())
	if op == Lt || op == Le || isSecond {
		b.sign = -1
	}
	return b
}

// predicate returns the test of one candidate against all the bounds.
func (bounds boundList) predicate() Predicate {
	complete := func(v semantics.Value, now *time.Time) Truth {
		outcome := True
		for i := range bounds {
			outcome = outcome.And(bounds[i].admits(v, now))
		}
		return outcome
	}
	low, high := math.Inf(-1), math.Inf(1)
	for _, b := range bounds {
		f, ok := finiteFloat(b.Value)
		if !ok {
			return complete
		}
		if b.strict {
			f = math.Nextafter(f, math.Inf(b.sign))
		}
		if b.sign > 0 {
			low = f
		} else {
			high = f
		}
	}
	return floatRange(low, high, complete)
}

func (b *bound) admits(v semantics.Value, now *time.Time) Truth {
	limit := b.At(now)
	var order int
	switch {
	case v.Kind() == semantics.KindTime && limit.Kind() == semantics.KindTime:
		order = cmp.Compare(v.Unix(), limit.Unix()) // the seconds nearly always decide, which saves a call
		if order == 0 {
			order = semantics.Order{}.Compare(v, limit)
		}
	case b.refuses(v):
		return Bad
	case v.Kind() != limit.Kind() || v.IsNaN() || limit.IsNaN():
		return False
	case b.Natural:
		order = semantics.Order{Natural: true}.Compare(v, limit)
	case v.Kind() == semantics.KindString:
		order = strings.Compare(v.Str(), limit.Str())
	default:
		order = semantics.Order{}.Compare(v, limit)
	}
	return truth(order == b.sign || order == 0 && !b.strict)
}

// refuses reports whether v is Bad for the bound, because any order of the two would be a guess.
func (b *bound) refuses(v semantics.Value) bool {
	switch {
	case b.Kind() != semantics.KindString:
		return v.MayBeUnordered(b.Kind()) && (!b.Value.IsNaN() || !v.IsScalar())
	case v.Kind() == semantics.KindString:
		return b.nearlyTime && v.SpellsTime()
	case v.Kind() == semantics.KindNumber:
		return !v.IsNaN() && b.Value.MayBeUnordered(semantics.KindNumber)
	}
	return v.MayBeUnordered(semantics.KindString)
}

// suggestsTime reports whether someone who compares a time with s may have meant a time, such as "1h ago" or "now-1h".
func suggestsTime(s string) bool {
	word := strings.ToLower(strings.Trim(s, " ()"))
	return strings.ContainsAny(s, "0123456789") || slices.Contains([]string{"now", "today", "yesterday", "tomorrow"}, word)
}

// why explains a candidate that the bounds found Bad.
func (bounds boundList) why(v semantics.Value) *semantics.Fault {
	b := &bounds[0]
	if !b.refuses(v) {
		b = &bounds[len(bounds)-1]
	}
	fault := &semantics.Fault{Err: fmt.Errorf("cannot order %s against %s", v.Describe(), b.describe())}
	function := semantics.FunctionFor(v)
	if v.Kind() == semantics.KindTime {
		function = "datetime"
	}
	switch {
	case v.Kind() == semantics.KindNumber && semantics.FunctionFor(b.Value) == "number":
		fault.Fix = "write the operand without quotes"
	case v.Kind() == semantics.KindNumber:
		fault.Fix = "write the operand as a plain number, in the unit of the field"
	case b.Kind() == semantics.KindNumber && (function == "number" || function == "duration"):
		fault.Function = function
	case function == "datetime" && semantics.Clock{}.Read(b.Value).Kind() == semantics.KindTime:
		fault.Function = function
	case v.Kind() == semantics.KindString && b.Kind() == semantics.KindString:
		fault.Function = "text"
		fault.Fix = `for the order of text, or else a time such as "2026-03-01 13:00" or now-1h`
	case function == "datetime":
		fault.Fix = `write a time such as "2026-03-01 13:00" or now-1h`
	case v.Kind() == semantics.KindObject:
		fault.Fix = "name a field inside it"
	}
	if fault.Function == "duration" {
		fault.Fix = "which gives seconds"
	}
	return fault
}

// finiteFloat returns v if it is a finite number that a float64 holds exactly.
func finiteFloat(v semantics.Value) (float64, bool) {
	if v.Kind() != semantics.KindNumber {
		return 0, false
	}
	f, exact := v.Float()
	return f, exact && f-f == 0
}

// floatRange is the fast path for numbers that a float64 holds. It leaves other values to complete.
func floatRange(low, high float64, complete Predicate) Predicate {
	const maxSafe = 1 << 53 // a float64 holds every integer up to this size
	return func(v semantics.Value, now *time.Time) Truth {
		f, isFloat := v.HeldFloat()
		if !isFloat {
			n, isInteger := v.Int64()
			if !isInteger || n < -maxSafe || n > maxSafe {
				return complete(v, now)
			}
			f = float64(n)
		}
		return truth(low <= f && f <= high)
	}
}
