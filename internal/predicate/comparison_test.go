package predicate

import (
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

var comparedValues = []any{
	nil, semantics.Value{}, noForm, true, false, "true", 0, minusZero, 5, 5.0, 5.5, int64(1<<53 + 1), float64(1 << 53), nan, inf, 1772366400,
	"", "5", "5ms", "a", "A", "ab", "v9", "v10", "1h ago", "1772366400", noon, noon.Add(1), "2026-03-01T12:00:00Z", "2026-03-01 12:00",
	array{}, array{5}, array{noForm}, object{"a": 5}, object{"$numberInt": "5"}, object{"$date": "2026-03-01T12:00:00Z"},
}

// writtenOut is the outcome of a test that has the operand in its text, with the conversions that the language implies.
func writtenOut(c Comparison, candidate, operand semantics.Value) Truth {
	switch {
	case candidate.Kind() == semantics.KindBad || operand.Kind() == semantics.KindBad:
		return Bad
	case candidate.IsNull() || operand.IsNull():
		return False
	}
	isTime, orders := operand.Kind() == semantics.KindTime, slices.Contains([]Op{Lt, Le, Gt, Ge}, c.Op)
	if isTime && (orders || c.Op == Eq && !c.IsText) || orders && operand.SpellsTime() && !c.IsText && !c.Natural {
		operand = semantics.Clock{}.Read(operand)
		if candidate.Kind() != semantics.KindArray {
			candidate = semantics.Clock{}.Read(candidate)
		}
	}
	test, err := NewTest(c.Op, []Operand{{Value: operand, AsText: c.IsText, Natural: c.Natural}}, c.IgnoreCase)
	if err != nil {
		return Bad
	}
	return test.Predicate(candidate, nil)
}

func TestAComparisonAgreesWithATest(t *testing.T) {
	var comparisons []Comparison
	for _, isText := range []bool{false, true} {
		for _, op := range []Op{Eq, Contains, StartsWith, EndsWith} {
			comparisons = append(comparisons, Comparison{Op: op, IsText: isText}, Comparison{Op: op, IsText: isText, IgnoreCase: true})
		}
		for _, op := range []Op{Lt, Le, Gt, Ge} {
			comparisons = append(comparisons, Comparison{Op: op, IsText: isText}, Comparison{Op: op, IsText: isText, Natural: true})
		}
	}
	for _, c := range comparisons {
		for _, x := range comparedValues {
			for _, y := range comparedValues {
				a, b := val(x), val(y)
				got := c.Holds(a, b)
				require.Equal(t, writtenOut(c, a, b), got, "%+v of %#v and %#v", c, x, y)
				if got == Bad {
					fault, _ := c.Why(a, b)
					require.NotErrorIs(t, fault.Err, semantics.ErrStopped.Err, "%+v of %#v and %#v", c, x, y)
				}
			}
		}
	}
}

func TestWhichSideOfAComparisonIsAtFault(t *testing.T) {
	for _, k := range []struct {
		op                 Op
		candidate, operand any
		function           string
		isOfOperand        bool
	}{
		{Eq, "5", 5, "number", false}, {Eq, 5, "5", "number", true}, {Lt, "5ms", 5, "duration", false}, {Lt, 5, "5ms", "duration", true},
		{Contains, "a", 5, "", true}, {Eq, noForm, 5, "", false}, {Eq, 5, noForm, "", true},
	} {
		fault, isOfOperand := Comparison{Op: k.op}.Why(val(k.candidate), val(k.operand))
		assert.Equal(t, k.function, fault.Function, k)
		assert.Equal(t, k.isOfOperand, isOfOperand, k)
	}
}

func TestNaturalBounds(t *testing.T) {
	test, err := NewTest(Between, []Operand{{Value: val("1.9"), Natural: true}, {Value: val("1.11"), Natural: true}}, false)
	require.NoError(t, err)
	for candidate, want := range map[string]Truth{"1.2": False, "1.9": True, "1.10": True, "1.011": True, "1.100": False} {
		assert.Equal(t, want, test.Predicate(val(candidate), nil), candidate)
	}
	assert.Nil(t, test.Edges(nil), "an index is in another order")
	_, err = NewTest(Lt, []Operand{{Value: val(5), Natural: true}}, false)
	assert.ErrorContains(t, err, "natural orders strings")
}

func TestATableFindsWhatATestOfEqualityWould(t *testing.T) {
	values := slices.DeleteFunc(slices.Clone(comparedValues), func(x any) bool { return val(x).Check() != nil || val(x).IsNull() })
	anyValue := gen.IntRange(0, len(values)-1).Map(func(i int) semantics.Value { return val(values[i]) })
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = 300
	properties := gopter.NewProperties(parameters)
	properties.Property(t.Name(), prop.ForAll(func(keys []semantics.Value) bool {
		var table Table
		for _, key := range keys {
			table.Add(key)
		}
		return !slices.ContainsFunc(values, func(x any) bool { return !assertFinds(t, &table, keys, val(x)) })
	}, gen.SliceOfN(3, anyValue)))
	properties.TestingRun(t)
}

func assertFinds(t *testing.T, table *Table, keys []semantics.Value, v semantics.Value) bool {
	t.Helper()
	var outcomes []Truth
	for _, key := range keys {
		// Neither side is written out, so either may be the look-alike, or the spelling of the other's time.
		outcome := False
		for _, pair := range [][2]semantics.Value{{v, key}, {key, v}} {
			test, err := NewTest(Eq, []Operand{{Value: pair[1]}}, false)
			require.NoError(t, err)
			if outcome == False {
				outcome = test.Predicate(pair[0], nil)
			}
		}
		outcomes = append(outcomes, outcome)
	}
	about := show(v) + " in " + show(semantics.List(keys))
	place, isFound, fault := table.Find(v, semantics.Limit{})
	switch {
	case isFound:
		return assert.Equal(t, True, outcomes[place], about)
	case fault != nil && v.Kind() == semantics.KindTime:
		return assert.ErrorContains(t, fault, "several keys", about) && assert.Contains(t, outcomes[slices.Index(outcomes, True)+1:], True, about)
	}
	return assert.NotContains(t, outcomes, True, about) && assert.Equal(t, slices.Contains(outcomes, Bad), fault != nil, about)
}

func TestTheKeysOfATable(t *testing.T) {
	var table Table
	var firsts []int
	for _, key := range []any{nil, 5, "a", 5.0, nil, "2026-03-01 12:00", "2026-03-01T12:00:00Z"} {
		firsts = append(firsts, table.Add(val(key)))
	}
	assert.Equal(t, []int{0, 1, 2, 1, 4, 5, 6}, firsts)
	assert.Equal(t, []semantics.Kind{semantics.KindNumber, semantics.KindString}, table.Kinds())
	for x, isBad := range map[any]bool{nil: false, noForm: true, noon: true, "5": true} {
		_, isFound, fault := table.Find(val(x), semantics.Limit{})
		assert.False(t, isFound, x)
		assert.Equal(t, isBad, fault != nil, x)
	}
}
