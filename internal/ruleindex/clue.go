package ruleindex

import (
	"math"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// cluesOf returns clues of which a test needs one, or none if it has no such clues.
func cluesOf(c *check.Cond, reach int) (clues []clue) {
	of := func(k kind, text string) clue {
		if (c.IgnoreCase || c.Test.Literal.IgnoreCase) && k != equalOther && k != equalContainer {
			return clue{sought: sought{reach: reach, kind: k, folded: true, text: string(semantics.AppendFolded(nil, text))}}
		}
		return clue{sought: sought{reach: reach, kind: k, text: text}}
	}
	switch {
	case c.Test.ReadsNow():
	case c.Op == plan.Exists:
		return []clue{of(presence, "")}
	case c.Op.Orders():
		return rangeOf(c, reach)
	case c.Op == plan.Eq || c.Op == plan.In:
		clues = make([]clue, 0, len(c.Operands))
		for _, o := range c.Operands {
			v := o.Value
			if v.Kind() == semantics.KindString {
				clues = append(clues, of(equalString, v.Str()))
				v = otherThanString(v, c.IgnoreCase)
			}
			if v.Kind() == semantics.KindMissing {
				continue
			}
			key, _ := v.AppendKey(make([]byte, 0, 16)) // check has refused an operand with a fault
			if v.IsScalar() {
				clues = append(clues, of(equalOther, string(key)))
			} else {
				clues = append(clues, of(equalContainer, string(key)))
			}
		}
	case c.Op == plan.Matches:
		if c.Test.Literal.Text != "" {
			return []clue{of(infix, c.Test.Literal.Text)}
		}
	case c.Operands[0].Value.Str() != "":
		return []clue{of(needleKinds[c.Op], c.Operands[0].Value.Str())}
	}
	return clues
}

// otherThanString returns the value of another kind for which == with a string is not false, if there is one.
func otherThanString(operand semantics.Value, ignoreCase bool) semantics.Value {
	if t, ok := operand.SpelledTime(); ok {
		return t
	}
	alike, _ := operand.LookAlike(ignoreCase)
	return alike
}

var needleKinds = map[plan.Op]kind{plan.StartsWith: prefix, plan.EndsWith: suffix, plan.Contains: infix}

var (
	allNumbers = interval[float64]{math.Inf(-1), math.Inf(1)}
	allTexts   = interval[string]{"", "\xFF"}
)

// textKey keeps the order of strings, and stays within allTexts.
func textKey(s string) string { return min(s, allTexts.high) }

// timeKey keeps the order of times.
func timeKey(t semantics.Value) float64 { return float64(t.Unix()) }

// rangeOf takes every bound as inclusive, and numbers and times as rounded, which keeps their order.
func rangeOf(c *check.Cond, reach int) []clue {
	r := sought{reach: reach, numbers: allNumbers, texts: allTexts}
	for i, o := range c.Operands {
		isHigh := c.Op == plan.Lt || c.Op == plan.Le || i == 1
		switch {
		case o.Value.IsNaN():
			return nil
		case o.Kind() == semantics.KindNumber:
			f, _ := o.Value.Float()
			r.kind, r.numbers = numberRange, r.numbers.bounded(f, isHigh)
		case o.Kind() == semantics.KindTime:
			r.kind, r.numbers = timeRange, r.numbers.bounded(timeKey(o.Value), isHigh)
		default:
			r.kind, r.texts = textRange, r.texts.bounded(textKey(o.Value.Str()), isHigh)
		}
	}
	return []clue{{sought: r}}
}
