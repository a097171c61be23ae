package predicate

import (
	"math"
	"slices"
	"time"

	"github.com/winnow/winnow/semantics"
)

// LooksInside reports whether the test can tell two arrays, or two objects that have no LookAlike, apart.
func (t Test) LooksInside() bool {
	return slices.ContainsFunc(t.operands, func(o Operand) bool { return !o.Value.IsScalar() })
}

// Edges returns values in ascending Order, such that the test has one outcome for all
// values strictly between two neighbours. An index can then test one value for each
// gap. It is nil if the test has no such edges. Those of an ordering test against a
// time hold only if no candidate is a string.
func (t Test) Edges(now *time.Time) []semantics.Value {
	if t.bounds == nil && (t.set == nil || t.set.ignoreCase) || t.bounds != nil && t.bounds[0].Natural {
		return nil
	}
	numbers := []semantics.Value{semantics.Float(math.Inf(-1)), semantics.Float(math.Inf(1))}
	texts := []semantics.Value{semantics.String(""), semantics.Bool(false)}
	for _, o := range t.operands {
		switch v := o.At(now); {
		case v.Kind() == semantics.KindNumber && !v.IsNaN():
			numbers = append(numbers, v)
		case v.Kind() == semantics.KindString && t.bounds != nil:
			// Times lie among the strings that begin with a digit, in an order that is not that of their bytes.
			const afterDigits = ":"
			texts[0] = semantics.String(afterDigits)
			texts = append(texts, semantics.String(max(v.Str(), afterDigits)))
			if _, isTime := v.SpelledTime(); isTime {
				return nil
			}
		case v.Kind() == semantics.KindString || v.Kind() == semantics.KindTime:
			texts = append(texts, v)
		}
	}
	for _, edges := range [][]semantics.Value{numbers, texts} {
		if len(edges) == 2+len(t.operands) {
			slices.SortFunc(edges, semantics.Order{}.Compare)
			return edges
		}
	}
	return nil
}
