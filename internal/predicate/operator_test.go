package predicate

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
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
	missing, earlier := semantics.Value{}, noon.Add(-time.Hour)
	for _, c := range []struct {
		reason                 string
		op                     Op
		operands, yes, no, bad array
	}{
		{"numbers by value", Eq, array{1}, array{1, 1.0}, array{2, "2", "01", " 1", "1e0", "true", "", true, nil, array{1}, nan, object{"a": 1}}, array{"1", "1.0", object{"$numberInt": "1"}}},
		{"strings exactly", Eq, array{"a"}, array{"a"}, array{"A", 1, missing}, nil},
		{"booleans", Eq, array{false}, array{false}, array{true, 0, nil, "true", "False"}, array{"false"}},
		{"a number looks like its text", Eq, array{"1e+21"}, array{"1e+21"}, array{1, "1e21", true}, array{1e21, object{"$numberDouble": "1e21"}}},
		{"and so does a boolean", In, array{"true", "a"}, array{"true"}, array{false, 1}, array{true}},
		{"both kinds can be asked for", In, array{503, "503"}, array{503, "503"}, array{404, "404"}, array{"503.0"}},
		{"missing counts as null", Eq, array{nil}, array{nil, missing}, array{0, "", array{}}, nil},
		{"NaN equals NaN", Eq, array{nan}, array{nan}, array{0}, nil},
		{"deeply", Eq, array{array{1}}, array{semantics.Raw("[1.0]")}, array{1, array{1, 1}}, array{array{noForm}}},
		{"a time equals its spelling", Eq, array{spelled}, array{noon, spelled}, array{earlier, "2026-03-01T12:00:00Z"}, nil},
		{"relative to now", Eq, array{-time.Hour}, array{earlier}, array{noon}, nil},
		{"any member", In, array{1, "a", nil, object{}}, array{1.0, "a", missing, semantics.Raw("{}")}, array{2, "2", true}, array{"1"}},
		{"no members", In, nil, nil, array{nil, 1}, nil},
		{"a numeral in a string is never quietly missed", Ge, array{500}, array{500, inf}, array{499.9, nan, "x", "", true, nil, missing, array{}}, array{"503", " 1e1", "900ms", "-1.2GB", " .5s", "Sun, 01 Mar 2026 12:00 CET", noon, spelled, object{}}},
		{"strictly", Gt, array{0}, array{5e-324}, array{0, minusZero}, nil},
		{"nothing is ordered against NaN", Le, array{nan}, nil, array{nan, 1, -inf, "1"}, array{object{}}},
		{"strings by bytes", Lt, array{"M"}, array{"A", "", spelled}, array{"M", "é", 1, "Sun, 01 Mar 2026 12:00:00 GMT", true}, array{noon, object{}}},
		{"a number against a numeral", Lt, array{"5"}, array{"10"}, array{"6", nan}, array{1}},
		{"a number against a quantity", Lt, array{"5ms"}, nil, nil, array{1}},
		{"a time against what is nearly one", Gt, array{"1h ago"}, array{"2h ago", "7"}, array{"1772366400"}, array{spelled, "2026-03-01 12:00 CET", noon}},
		{"or is now in quotes", Lt, array{"now-1h"}, array{"a"}, nil, array{spelled}},
		{"in any letter case", Lt, array{"Yesterday"}, array{"A"}, nil, array{spelled}},
		{"or has a digit anywhere", Lt, array{"March 1, 2020"}, array{"A"}, nil, array{spelled}},
		{"times by instant", Le, array{noon}, array{noon}, array{noon.Add(1), nil}, array{1, spelled}},
		{"after an hour ago", Gt, array{-time.Hour}, array{noon}, array{earlier}, array{1}},
		{"one bad bound is enough", Between, array{"", "3"}, array{"2"}, nil, array{spelled}},
		{"both bounds count", Between, array{1, 3}, array{1, 2.5, 3}, array{0, 4, nan}, array{"2"}},
		{"reversed bounds", Between, array{3, 1}, nil, array{1, 2, 3}, nil},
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
				assert.Equal(t, want, test.Predicate(val(x), &noon), "%s: %#v %s %v", c.reason, x, c.op, c.operands)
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
	assert.Equal(t, False, test.Predicate(semantics.Raw(`["A"]`), nil))
	assert.Equal(t, True, test.Predicate(semantics.Int(1), nil))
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

func TestTextIsOrderedByItsBytes(t *testing.T) {
	test, err := NewTest(Gt, []Operand{{Value: semantics.String("2026-03-01T12:00:00Z"), AsText: true}}, false)
	require.NoError(t, err)
	assert.Equal(t, True, test.Predicate(semantics.String("2026-03-01T13:00:00+05:00"), nil))
}

func TestALookAlikeMayIgnoreCase(t *testing.T) {
	for operand, candidate := range map[any]any{true: "True", "FALSE": false} {
		test, err := NewTest(Eq, operands(operand), true)
		require.NoError(t, err)
		assert.Equal(t, Bad, test.Predicate(semantics.Of(candidate), nil), operand)
	}
}

func TestWhyNamesOnlyAFixThatWorks(t *testing.T) {
	const aTime = `write a time such as "2026-03-01 13:00" or now-1h`
	for _, c := range []struct {
		candidate     any
		op            Op
		operands      array
		function, fix string
	}{
		{"503", Between, array{1, 2}, "number", ""},
		{object{"$numberLong": "5"}, Gt, array{1}, "number", ""},
		{"900ms", Gt, array{1}, "duration", "which gives seconds"},
		{"1.2GB", Gt, array{1}, "", ""},
		{"2026-03-01", Gt, array{1772366400}, "datetime", ""},
		{"2026-03-01", Gt, array{5}, "", aTime},
		{noon, Gt, array{"soon"}, "", aTime},
		{"2026-03-01", Gt, array{"13:00"}, "text", `for the order of text, or else a time such as "2026-03-01 13:00" or now-1h`},
		{object{"a": 1}, Gt, array{1}, "", "name a field inside it"},
		{5, Between, array{"1", "9"}, "", "write the operand without quotes"},
		{5, Gt, array{"1s"}, "", "write the operand as a plain number, in the unit of the field"},
		{"503", Eq, array{503}, "number", `or name both, as in the list [503, "503"]`},
		{"503", In, array{"a", 503}, "", `name both, as in the list [503, "503"]`},
		{object{"$numberInt": "1"}, Eq, array{1}, "number", ""},
		{7, Eq, array{"7"}, "text", `or name both, as in the list ["7", 7]`},
		{1.1, Eq, array{"1.10"}, "", `name both, as in the list ["1.10", 1.1]`},
		{"true", Eq, array{true}, "", `name both, as in the list [true, "true"]`},
	} {
		test, err := NewTest(c.op, operands(c.operands...), false)
		require.NoError(t, err)
		fault := test.Why(semantics.Of(c.candidate))
		assert.Equal(t, []string{c.function, c.fix}, []string{fault.Function, fault.Fix}, fault.Error())
	}
}

func TestMayBeUnorderedIsWhenSomeOperandMakesOrderingBad(t *testing.T) {
	for _, operand := range (array{1, "1h ago", noon}) {
		test, err := NewTest(Gt, operands(operand), false)
		require.NoError(t, err)
		for _, x := range (array{"503", "2026-03-01", "-", "", "x", 1, nan, noon, true, nil, array{}, object{}, noForm}) {
			assert.Equal(t, test.Predicate(semantics.Of(x), nil) == Bad, semantics.Of(x).MayBeUnordered(semantics.Of(operand).Kind()), "%v > %v", x, operand)
		}
	}
}

func TestIgnoreCaseAgreesWithEqualFold(t *testing.T) {
	words := []string{"", "k", "K", "\u212a", "ſ", "s", "ss", "ß", "ẞ", "σ", "ς", "Σ", "i", "I", "İ", "ı", "[", "{", "\xff", "\ufffd"}
	for _, a := range words {
		for _, b := range words {
			for op, operand := range map[Op]string{Eq: a, In: a, Contains: a, StartsWith: a, EndsWith: a, Matches: regexp.QuoteMeta(strings.ToValidUTF8(a, "\ufffd"))} {
				test, err := NewTest(op, operands("<"+operand+">"), true)
				require.NoError(t, err)
				// Only a pattern takes a stray byte for U+FFFD.
				want := truth(strings.EqualFold(a, b) && (op == Matches || utf8.ValidString(a) == utf8.ValidString(b)))
				assert.Equal(t, want, test.Predicate(semantics.String("<"+b+">"), nil), "%q %s %q", b, op, a)
			}
		}
	}
}

func TestEqualityGivesUpOnWhatIsLargerThanEveryOperand(t *testing.T) {
	test, err := NewTest(In, operands(array{0}, object{"a": 1}), false)
	require.NoError(t, err)
	stop := new(atomic.Bool)
	test = test.Until(stop)
	for i, v := range largeValues() {
		assert.Equal(t, False, test.Predicate(v, nil), i)
	}
	repeated := semantics.Raw(`{"a":0` + strings.Repeat(`,"a":1`, 10_000) + `}`)
	assert.Equal(t, True, test.Predicate(repeated, nil))
	stop.Store(true)
	assert.Equal(t, Bad, test.Predicate(repeated, nil))
	assert.Same(t, semantics.ErrStopped, test.Why(repeated))
}

// largeValues have a thousand values inside, in each way to hold them.
func largeValues() (values []semantics.Value) {
	var members []string
	for i := range 1000 {
		members = append(members, fmt.Sprintf(`"the same start %d":0`, i))
	}
	object := "{" + strings.Join(members, ",") + "}"
	for _, text := range []string{object, "[0" + strings.Repeat(",0", 999) + "]", "[[[[[[" + object + "]]]]]]"} {
		decoded, _ := semantics.Raw(text).Any()
		values = append(values, semantics.Raw(text), semantics.Of(decoded))
	}
	return values
}
