package ruleindex

import (
	"math"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// termsOf returns terms of which a row must match one to pass the test c. It returns none if c cannot be indexed.
func termsOf(c *expr.Cond, chain int) (terms []term) {
	of := func(k kind, text string) term {
		folded := (c.IgnoreCase || c.Test.Literal.IgnoreCase) && k != equalOther && k != equalContainer
		if folded {
			text = string(casefold.Append(nil, text))
		}
		return term{termKey: termKey{chain: chain, kind: k, folded: folded, text: text}}
	}
	switch {
	case c.Test.ReadsNow() || c.Natural:
	case c.Op == plan.Exists:
		return []term{of(presence, "")}
	case c.Op.Orders():
		return rangeOf(c, chain)
	case c.Op == plan.Eq || c.Op == plan.In:
		terms = make([]term, 0, len(c.Operands))
		for _, o := range c.Operands {
			v := o.Value
			if v.Kind() == semantics.KindString {
				terms = append(terms, of(equalString, v.Str()))
				v = otherThanString(v, c.IgnoreCase)
			}
			if v.Kind() == semantics.KindMissing {
				continue
			}
			key, _ := v.AppendKey(make([]byte, 0, 16)) // check has refused an operand with a fault
			if v.IsScalar() {
				terms = append(terms, of(equalOther, string(key)))
			} else {
				terms = append(terms, of(equalContainer, string(key)))
			}
		}
	case c.Op == plan.Matches:
		if c.Test.Literal.Text != "" {
			return []term{of(infix, c.Test.Literal.Text)}
		}
	case c.Operands[0].Value.Str() != "":
		return []term{of(needleKinds[c.Op], c.Operands[0].Value.Str())}
	}
	return terms
}

// otherThanString returns the time, number or bool that a string spells, if any, since == with such a value is not plainly false.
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

// textKey clamps a string to allTexts, without changing the order of strings.
func textKey(s string) string { return min(s, allTexts.high) }

// timeKey rounds a time to seconds, so that times can use the interval tree for numbers.
func timeKey(t semantics.Value) float64 { return float64(t.Unix()) }

// rangeOf returns the term of a comparison. Inclusive bounds and rounding only widen it, so no match is lost.
func rangeOf(c *expr.Cond, chain int) []term {
	r := termKey{chain: chain, numbers: allNumbers, texts: allTexts}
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
	return []term{{termKey: r}}
}
