package semantics

import (
	"fmt"
	"math"
	"time"
)

// A bound is one side of a range.
type bound struct {
	Operand
	sign   int // of a passing value's comparison with the operand
	strict bool
}

// inRange tests one candidate against the bounds of <, <=, >, >= or between.
func inRange(op Op, operands []Operand) (Judge, error) {
	bounds := make([]bound, len(operands))
	for i, o := range operands {
		if kind := o.Kind(); kind != KindNumber && kind != KindString && kind != KindTime {
			return nil, fmt.Errorf("%s takes a number, a string or a time, not %s", op, o.describe())
		}
		if (o.Kind() == KindNumber) != (operands[0].Kind() == KindNumber) {
			return nil, fmt.Errorf("the bounds are of two kinds: %s and %s", operands[0].describe(), o.describe())
		}
		if t, ok := o.Value.SpelledTime(); ok {
			o.Value = t // parsed once
		}
		bounds[i] = bound{Operand: o, sign: 1, strict: op == Lt || op == Gt}
		if op == Lt || op == Le || i == 1 {
			bounds[i].sign = -1
		}
	}
	complete := func(v Value, now *time.Time) Truth {
		if t, ok := v.SpelledTime(); ok {
			v = t // parsed once
		}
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
			return complete, nil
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
	return floatRange(low, high, complete), nil
}

func (b *bound) admits(v Value, now *time.Time) Truth {
	limit := b.At(now)
	var order int
	switch {
	case v.form == formTime && limit.form == formTime:
		order = compareTimes(v, limit)
	case v.IsNaN() || limit.IsNaN():
		return v.unlessBad(false)
	case v.Kind() == KindNumber && limit.Kind() == KindNumber:
		order = compareNumbers(v, limit)
	case v.isText() && limit.isText():
		order = compareTexts(v, limit)
	case readingToOrder(v, limit) != "":
		return Bad
	default:
		return v.unlessBad(false)
	}
	return truth(order == b.sign || order == 0 && !b.strict)
}

func (v Value) isText() bool { return v.form == formString || v.form == formTime }

// readingToOrder names the reading without which a and b cannot be ordered: one
// is a number, and the other a time or a string that reads as a number or time.
func readingToOrder(a, b Value) string {
	if b.Kind() == KindNumber {
		a, b = b, a
	}
	if a.Kind() != KindNumber {
		return ""
	}
	if _, ok := b.SpelledTime(); ok {
		return "datetime"
	}
	if _, ok := parseNumber(b.Str()); ok {
		return "number"
	}
	return ""
}

// NeedsReading reports whether v is a time or a string that it is bad to order against a number.
func (v Value) NeedsReading() bool { return readingToOrder(Int(0), v) != "" }

// finiteFloat returns v if it is a finite number that a float64 holds exactly.
func finiteFloat(v Value) (float64, bool) {
	if v.Kind() != KindNumber {
		return 0, false
	}
	f, exact := v.Float()
	return f, exact && f-f == 0
}

// floatRange is the fast path for numbers that a float64 holds. It leaves other values to complete.
func floatRange(low, high float64, complete Judge) Judge {
	return func(v Value, now *time.Time) Truth {
		f := v.float()
		if v.form == formInt && isSafe(int64(v.num)) {
			f = float64(int64(v.num))
		} else if v.form != formFloat {
			return complete(v, now)
		}
		return truth(low <= f && f <= high)
	}
}
