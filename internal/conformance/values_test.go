package conformance_test

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/predicate"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/semantics"
)

// drawValues makes trials whose rows are bare values, with no query.
func drawValues(most int, value func(sample.Gen) any) func(sample.Gen) (sample.Query, []any) {
	return func(g sample.Gen) (_ sample.Query, values []any) {
		for range 1 + g.Rand.IntN(most) {
			values = append(values, value(g))
		}
		return nil, values
	}
}

// A heldValue is one value as the model and as the engine hold it.
type heldValue struct {
	model  any
	engine semantics.Value
}

func (h heldValue) String() string { return sample.Text(h.model) }

// held returns each value of a trial as it is, as typed Go values, and as raw text with its keys in any order.
func held(tr trial.Trial) (all []heldValue) {
	g := tr.Gen()
	for _, v := range tr.Rows {
		exact := model{}.value(v)
		all = append(all, heldValue{exact, semantics.Of(v)}, heldValue{exact, semantics.Of(g.Typed(v))})
		if !tr.Times {
			all = append(all, heldValue{exact, semantics.Raw(g.JSON(v))})
		}
	}
	return all
}

// everyTriple checks a law on all choices of three values, repeats included.
func everyTriple(values []heldValue, law string, holds func(a, b, c semantics.Value) bool) error {
	for _, a := range values {
		for _, b := range values {
			for _, c := range values {
				if !holds(a.engine, b.engine, c.engine) {
					return fmt.Errorf("%s, %s and %s break %s", a, b, c, law)
				}
			}
		}
	}
	return nil
}

// everyPair compares the engine with the model on all choices of two values.
func everyPair[T comparable](values []heldValue, got func(a, b semantics.Value) T, want func(a, b any) T) error {
	for _, a := range values {
		for _, b := range values {
			if result := got(a.engine, b.engine); result != want(a.model, b.model) {
				return fmt.Errorf("%s and %s give %v", a, b, result)
			}
		}
	}
	return nil
}

// The model's equality is blind to key order and sensitive to type by construction.
func TestPropertyEqualityIsAnEquivalence(t *testing.T) {
	trial.ForAllDrawn(t, 300, drawValues(4, sample.Gen.Value), func(tr trial.Trial) error {
		equal, values := semantics.Equal, held(tr)
		return cmp.Or(
			everyPair(values, equal, model{}.equal),
			everyTriple(values, "the laws of an equivalence", func(a, b, c semantics.Value) bool {
				return equal(a, a) && equal(a, b) == equal(b, a) && (!equal(a, b) || !equal(b, c) || equal(a, c))
			}),
		)
	})
}

func TestPropertyEqualValuesFallInOneGroup(t *testing.T) {
	trial.ForAllDrawn(t, 300, drawValues(12, sample.Gen.Value), func(tr trial.Trial) error {
		var m model
		g := tr.Gen()
		var rows []winnow.Row
		for i, v := range tr.Rows {
			// Inside an object, an array is one key and not several.
			rows = append(rows, winnow.Row{"i": i, "key": winnow.Row{"v": v}}, winnow.Row{"i": i, "key": winnow.Row{"v": g.Typed(v)}})
		}
		groups, err := winnow.From(rows).GroupBy("key").Groups(ctx)
		values := m.value(tr.Rows).([]any)
		firsts := m.distinct(values)
		if err != nil || len(groups) != len(firsts) {
			return cmp.Or(err, fmt.Errorf("%d groups, not %d", len(groups), len(firsts)))
		}
		for n, group := range groups {
			for _, row := range group.Rows {
				if v := values[row["i"].(int)]; !m.equal(v, firsts[n]) {
					return fmt.Errorf("%s is in the group of %s", sample.Text(v), sample.Text(firsts[n]))
				}
			}
		}
		return nil
	})
}

// The model compares as math/big does, and makes every ordering with NaN false.
func TestPropertyNumbersCompareExactly(t *testing.T) {
	trial.ForAllDrawn(t, 200, drawValues(4, sample.Gen.Number), func(tr trial.Trial) error {
		var m model
		for _, op := range []predicate.Op{predicate.Lt, predicate.Le, predicate.Gt, predicate.Ge} {
			if err := everyPair(held(tr),
				func(a, b semantics.Value) bool { return evaluated(a, op, b) == predicate.True },
				func(a, b any) bool { return m.ordered(sample.Cond{}, a, string(op), b) == modelTrue },
			); err != nil {
				return fmt.Errorf("%s: %w", op, err)
			}
		}
		return everyPair(held(tr), semantics.Equal, m.equal)
	})
}

// evaluated runs one test. One that is refused is bad.
func evaluated(candidate semantics.Value, op predicate.Op, values ...semantics.Value) predicate.Truth {
	var operands []predicate.Operand
	for _, v := range values {
		operands = append(operands, predicate.Operand{Value: v})
	}
	test, err := predicate.NewTest(op, operands, false)
	if err != nil {
		return predicate.Bad
	}
	return test.Predicate(candidate, nil)
}

func TestPropertyEveryOrderingWithNaNIsFalseButOfAnObject(t *testing.T) {
	nan := semantics.Float(math.NaN())
	trial.ForAllDrawn(t, 200, drawValues(8, sample.Gen.Value), func(tr trial.Trial) error {
		for _, h := range held(tr) {
			v, kind := h.engine, h.engine.Kind()
			truths := []predicate.Truth{evaluated(v, predicate.Between, nan, nan)}
			for _, op := range []predicate.Op{predicate.Lt, predicate.Le, predicate.Gt, predicate.Ge} {
				truths = append(truths, evaluated(v, op, nan))
				if kind == semantics.KindNumber || kind == semantics.KindString || kind == semantics.KindTime {
					truths = append(truths, evaluated(nan, op, v), evaluated(nan, predicate.Between, v, v))
				}
			}
			want := predicate.False
			if kind == semantics.KindObject {
				want = predicate.Bad
			}
			if slices.Min(truths) != want || slices.Max(truths) != want {
				return fmt.Errorf("%s against NaN gives %v", h, truths)
			}
		}
		return nil
	})
}

func TestPropertyTheOrderIsTotal(t *testing.T) {
	trial.ForAllDrawn(t, 300, drawValues(4, sample.Gen.Value), func(tr trial.Trial) error {
		key, values := tr.Gen().SortKey(), held(tr)
		order := semantics.Order{Descending: key.Desc, NullsFirst: key.NullsFirst, Natural: key.Natural, IgnoreCase: key.IgnoreCase}
		compare := order.Compare
		want := func(a, b any) int { return model{}.order(key, a, b) }
		return cmp.Or(
			everyPair(values, compare, want),
			everyPair(values, func(a, b semantics.Value) int {
				return slices.Compare(order.AppendKey(nil, a), order.AppendKey(nil, b))
			}, want),
			everyTriple(values, fmt.Sprintf("the laws of the order %+v", order), func(a, b, c semantics.Value) bool {
				return compare(a, b) == -compare(b, a) && (compare(a, b) > 0 || compare(b, c) > 0 || compare(a, c) <= 0)
			}),
		)
	})
}

// accumulated splits the items at random, and merges the parts in order, in a tree of any shape.
func accumulated(g sample.Gen, spec aggregate.Spec, items []any) aggregate.Accumulator {
	if g.Rand.IntN(3) == 0 || len(items) == 0 {
		return added(spec.New(), items)
	}
	cut := g.Rand.IntN(len(items) + 1)
	earlier := accumulated(g, spec, items[:cut])
	if g.Rand.IntN(3) == 0 {
		return added(earlier, items[cut:])
	}
	earlier.Merge(accumulated(g, spec, items[cut:]))
	return earlier
}

func added(to aggregate.Accumulator, items []any) aggregate.Accumulator {
	for _, item := range items {
		to.Add(semantics.Of(item))
	}
	return to
}

// The model sums with math/big and rounds once.
func TestPropertyAccumulatorsAgreeHoweverTheyAreMerged(t *testing.T) {
	for _, value := range []func(sample.Gen) any{sample.Gen.Number, sample.Gen.Value} {
		trial.ForAllDrawn(t, 200, drawValues(30, value), func(tr trial.Trial) error {
			var m model
			g := tr.Gen()
			for _, name := range sample.AggregateNames() {
				if strings.HasSuffix(name, "_by") {
					continue // it reads whole rows, which the main property merges
				}
				a := sample.Aggregate{Func: name, Args: []sample.Expr{{}}, Percent: float64(g.Rand.IntN(1001)) / 10}
				spec := aggregate.Spec{Func: aggregate.Func(name), Field: "v", Percent: a.Percent}
				items := slices.DeleteFunc(m.nonNull(tr.Rows), func(v any) bool { return !m.accepts(a, m.value(v)) })
				// The model reads the items of each row, so all of them make one row.
				want := sample.Canonical(m.aggregate(a, []modelRow{{value: m.value(items)}}), false)
				for _, accumulator := range []aggregate.Accumulator{added(spec.New(), items), accumulated(g, spec, items)} {
					got, fault := accumulator.Result().Any()
					if fault != nil {
						got = modelBad{}
					}
					if sample.Canonical(got, false) != want {
						return fmt.Errorf("%s is %s, not %s", a, sample.Canonical(got, false), want)
					}
				}
			}
			return nil
		})
	}
}

func TestPropertyPercentileIsCloseToExact(t *testing.T) {
	finite := func(g sample.Gen) any { return sample.Gen{Rand: g.Rand}.Number() }
	trial.ForAllDrawn(t, 200, drawValues(30, finite), func(tr trial.Trial) error {
		var m model
		sorted := m.value(tr.Rows).([]any)
		if slices.SortFunc(sorted, m.compare); len(sorted) == 0 {
			return nil
		}
		permille := tr.Gen().Rand.IntN(1001)
		rank := (len(sorted) - 1) * permille // in thousandths
		low, high := sorted[rank/1000], sorted[(rank+999)/1000]
		exact := new(big.Rat).Sub(m.rat(high), m.rat(low))
		exact.Mul(exact, big.NewRat(int64(rank%1000), 1000)).Add(exact, m.rat(low))
		got, _ := added(aggregate.Percentile("v", float64(permille)/10).New(), tr.Rows).Result().Float()
		tolerance := 1e-13*max(math.Abs(m.float(low)), math.Abs(m.float(high))) + math.SmallestNonzeroFloat64
		if near := math.Abs(got-m.float(exact)) <= tolerance; !near {
			return fmt.Errorf("percentile %v is %v, not %v", float64(permille)/10, got, m.float(exact))
		}
		return nil
	})
}
