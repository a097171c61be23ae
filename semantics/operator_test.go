package semantics

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// operands takes a time.Duration for a time relative to now.
func operands(xs ...any) (list []Operand) {
	for _, x := range xs {
		if d, ok := x.(time.Duration); ok {
			list = append(list, Operand{Relative: true, FromNow: d})
		} else {
			list = append(list, Operand{Value: val(x)})
		}
	}
	return list
}

func TestOperators(t *testing.T) {
	const spelled = "2026-03-01T13:00:00+01:00"
	missing, earlier := Value{}, noon.Add(-time.Hour)
	for _, c := range []struct {
		reason                 string
		op                     Op
		operands, yes, no, bad array
	}{
		{"numbers by value", Eq, array{1}, array{1, 1.0}, array{2, "1", true, nil, array{1}, nan}, nil},
		{"strings exactly", Eq, array{"a"}, array{"a"}, array{"A", 1, missing}, nil},
		{"booleans", Eq, array{false}, array{false}, array{true, 0, nil}, nil},
		{"missing counts as null", Eq, array{nil}, array{nil, missing}, array{0, "", array{}}, nil},
		{"NaN equals NaN", Eq, array{nan}, array{nan}, array{0}, nil},
		{"deeply", Eq, array{array{1}}, array{Raw("[1.0]")}, array{1, array{1, 1}}, array{array{noForm}}},
		{"a time equals its spelling", Eq, array{spelled}, array{noon, spelled}, array{earlier, "2026-03-01T12:00:00Z"}, nil},
		{"relative to now", Eq, array{-time.Hour}, array{earlier}, array{noon}, nil},
		{"any member", In, array{1, "a", nil, object{}}, array{1.0, "a", missing, Raw("{}")}, array{2, "1", true}, nil},
		{"no members", In, nil, nil, array{nil, 1}, nil},
		{"a numeral in a string is never quietly missed", Ge, array{500}, array{500, inf}, array{499.9, nan, "x", "", true, nil, missing, array{}}, array{"503", " 1e1", noon, spelled}},
		{"strictly", Gt, array{0}, array{5e-324}, array{0, minusZero}, nil},
		{"nothing is ordered against NaN", Le, array{nan}, nil, array{nan, 1, -inf}, nil},
		{"strings by bytes", Lt, array{"a"}, array{"Z", "", noon}, array{"a", "é", 1}, nil},
		{"a number against a numeral", Lt, array{"5"}, array{"10"}, array{"6"}, array{1}},
		{"times by instant", Le, array{spelled}, array{noon, "2026-03-01T14:00+02:00"}, array{noon.Add(1), "2026-03-01T12:30Z"}, array{1}},
		{"after an hour ago", Gt, array{-time.Hour}, array{noon, spelled}, array{earlier}, array{1}},
		{"both bounds count", Between, array{1, 3}, array{1, 2.5, 3}, array{0, 4, nan}, array{"2"}},
		{"reversed bounds", Between, array{3, 1}, nil, array{1, 2, 3}, nil},
		{"a time and a string are one kind", Between, array{earlier, spelled}, array{earlier, noon}, array{noon.Add(1)}, array{1}},
		{"anywhere", Contains, array{"b"}, array{"abc"}, array{"B", array{"b"}}, nil},
		{"strings only", Contains, array{""}, array{""}, array{1, nil, missing, noon}, nil},
		{"at the start", StartsWith, array{"a"}, array{"ab"}, array{"ba", ""}, nil},
		{"at the end", EndsWith, array{"a"}, array{"ba"}, array{"ab"}, nil},
		{"unanchored", Matches, array{`\d{2,}|^$`}, array{"a12b", ""}, array{"1", 12, nil}, nil},
		{"null exists", Exists, nil, array{nil, array{}, false}, array{missing}, nil},
	} {
		test, err := NewTest(c.op, operands(c.operands...), false)
		require.NoError(t, err, c.reason)
		assert.Equal(t, len(c.operands) > 0 && c.operands[0] != nil && reflect.TypeOf(c.operands[0]) == reflect.TypeFor[time.Duration](), test.ReadsNow(), c.reason)
		for want, candidates := range map[Truth]array{True: c.yes, False: c.no, Bad: append(c.bad, noForm)} {
			for _, x := range candidates {
				assert.Equal(t, want, test.Judge(val(x), &noon), "%s: %#v %s %v", c.reason, x, c.op, c.operands)
				if want == Bad {
					assert.NotNil(t, test.Why(val(x)), c.reason)
				}
			}
		}
	}
}

func TestIgnoreCaseStaysOutOfArrays(t *testing.T) {
	test, err := NewTest(In, operands(array{"a"}, 1), true)
	require.NoError(t, err)
	assert.Equal(t, False, test.Judge(Raw(`["A"]`), nil))
	assert.Equal(t, True, test.Judge(Int(1), nil))
}

func TestOperandsThatCanNeverFit(t *testing.T) {
	for _, c := range []struct {
		op       Op
		operands array
		want     string
	}{
		{Lt, array{true}, "not the boolean true"},
		{Le, array{nil}, "not null"},
		{Gt, array{array{}}, "not an array"},
		{Between, array{1, "z"}, "two kinds"},
		{Between, array{time.Hour, 1}, "two kinds: a time and the number 1"},
		{Contains, array{3}, "takes a string"},
		{Matches, array{"("}, "bad pattern"},
		{Matches, array{strings.Repeat("a{1000}", 21)}, "20000 instructions"},
		{Eq, array{noForm}, "no JSON form"},
		{"~", array{1}, "unknown operator"},
	} {
		_, err := NewTest(c.op, operands(c.operands...), false)
		assert.ErrorContains(t, err, c.want)
	}
	_, err := NewTest(Lt, operands("a"), true)
	assert.ErrorContains(t, err, "ignorecase")
}

func TestWhyNamesTheRemedy(t *testing.T) {
	for _, c := range []struct {
		candidate any
		bounds    array
		want      string
	}{
		{"503", array{1, 2}, "number"},
		{"2026-03-01", array{1, 2}, "datetime"},
		{5, array{-time.Hour, time.Hour}, "datetime"},
		{5, array{"1", "9"}, "write the operand without quotes"},
	} {
		test, err := NewTest(Between, operands(c.bounds...), false)
		require.NoError(t, err)
		fault := test.Why(Of(c.candidate))
		assert.ErrorContains(t, fault, "cannot order")
		assert.Equal(t, c.want, fault.Reading+fault.Fix)
	}
}

func TestNeedsReadingIsWhenOrderingAgainstANumberIsBad(t *testing.T) {
	test, err := NewTest(Gt, operands(1), false)
	require.NoError(t, err)
	for _, text := range []string{"503", "2026-03-01", "-", "", "x"} {
		assert.Equal(t, test.Judge(String(text), nil) == Bad, String(text).NeedsReading(), text)
	}
}
