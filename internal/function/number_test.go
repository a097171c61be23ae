package function

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

// callOnOperands calls a function whose arguments are fields. One that begins "text " comes from a call of text.
func callOnOperands(t *testing.T, name string, operands ...string) semantics.Value {
	t.Helper()
	var args []Argument
	var values []semantics.Value
	for _, operand := range operands {
		operand, isText := strings.CutPrefix(operand, "text ")
		args, values = append(args, Argument{IsText: isText}), append(values, operandOf(operand))
	}
	f, err := Named(name).With(args)
	require.NoError(t, err)
	if len(values) == 1 {
		return f.Apply(values[0], nil)
	}
	return f.Combine(values, nil)
}

func TestNumberFunctions(t *testing.T) {
	const early, late = `"2026-03-01T13:00+02:00"`, `"2026-03-01T12:00Z"`
	for _, c := range [][]string{
		{"abs", "-1.50 s", "1.5 s"},
		{"abs", "-9223372036854775808", "9223372036854775808"},
		{"abs", "3", "3"},
		{"abs", `"3"`, `bad: abs takes a number, not the string "3"`},
		{"ceil", "-0.5", "0"},
		{"floor", "-0.5 ns", "-1 ns"},
		{"floor", "9007199254740993", "9007199254740993"},

		{"round", "-2.5", "-3"},
		{"round", "-0.4", "0"},
		{"round", "2.675 s", "2", "2.68 s"},
		{"round", "1250", "-2", "1300"},
		{"round", "9007199254740993", "-1", "9007199254740990"},
		{"round", "5e-324", "1e300", "5e-324"},
		{"round", strings.Repeat("9", 1000), "-99999999999999999999", "0"},
		{"round", strings.Repeat("9", 1000), "-1", "bad: the result has more than 1000 digits"},
		{"round", "1.7e308", "-308", "bad: the result is too large for a float64"},
		{"round", "Infinity", "Infinity"},
		{"round", "1.5", "null", "none"},
		{"round", "1.5", "0.5", "bad: round takes a whole number of digits, not the number 0.5"},
		{"round", "true", "bad: round takes a number, not the boolean true"},

		{"least", "null", "2", "1.0", "1", "1.0"},
		{"greatest", "1", "2 s", "2 s"},
		{"greatest", "1", "NaN", "2", "NaN"},
		{"least", late, early, early},
		{"least", late, "text " + early, late},
		{"greatest", `text "10"`, `"9"`, `"9"`},
		{"least", `"x"`, "bad", "bad: cause"},
		{"least", "1", late, "bad: the arguments are both numbers and times"},
		{"least", "1 s", "1 ns", "bad: one number counts seconds, and another nanoseconds"},
		{"least", "900", `"-"`, `bad: least takes a number or a time, not the string "-"`},
		{"least", `text "a"`, "1", "bad: beside text(...), least takes a string, not the number 1"},

		{"bytes", "1.5", "1.5"},
		{"bytes", `"95.4MB"`, "95400000"},
		{"bytes", `"4.35 kb"`, "4350"},
		{"bytes", `" 2 GiB "`, "2147483648"},
		{"bytes", `"512Mi"`, "536870912"},
		{"bytes", `"16EiB"`, "18446744073709551616"},
		{"bytes", `"1e3B"`, "1000"},
		{"bytes", `"12 bytes"`, "12"},
		{"bytes", `"12"`, "12"},
		{"bytes", `""`, "none"},
		{"bytes", `"-"`, "none"},
		{"bytes", `"10M"`, `bad: the string "10M" may count in powers of 1000 or of 1024`},
	} {
		assert.Equal(t, c[len(c)-1], showWithUnit(callOnOperands(t, c[0], c[1:len(c)-1]...)), "%.80s", c)
	}
	for _, size := range []string{`"MB"`, `"-MB"`, `"1,000 KB"`, `"5 Mbit"`, `"5x"`, `"5 \u212aB"`, "true", "{}"} {
		assert.Contains(t, show(callOnOperands(t, "bytes", size)), "is not a size", size)
	}
	assert.Contains(t, callOnOperands(t, "least", "900", `"-"`).Fault().Fix, "least(text(")
	assert.Contains(t, callOnOperands(t, "least", "900", `"5"`).Fault().Fix, "least(number(")
}

func TestBindingLeast(t *testing.T) {
	for want, args := range map[semantics.Kind][]Argument{
		semantics.KindNumber:  {{Gives: semantics.KindNumber}, {Constant: semantics.Int(1)}},
		semantics.KindString:  {{}, {IsText: true}},
		semantics.KindMissing: {{Gives: semantics.KindTime}, {Constant: semantics.String("2026-03-01")}},
	} {
		f, err := Named("least").With(args)
		require.NoError(t, err)
		assert.Equal(t, want, f.Gives)
	}
	_, err := Named("least").With([]Argument{{}, {Constant: semantics.String("x")}})
	assert.ErrorContains(t, err, `not the string "x"`)
}

func TestBucketsOfTheCalendar(t *testing.T) {
	assert.Equal(t, `"2026-02-23T00:00:00Z"`, call(t, "bucket", `"2026-03-01"`, "1w"))
	assert.Equal(t, `"2025-12-31T23:00:00Z"`, call(t, "bucket", `"2026-03-31 23:30"`, "3mo", "Europe/Oslo"), "a time with no offset is in the zone")
	assert.Equal(t, `"2026-02-28T23:00:00Z"`, call(t, "bucket", `1772366400`, 24*time.Hour, "Europe/Oslo"))
	for _, constants := range [][]any{{"1y"}, {"5"}, {"w"}, {"0w"}, {"-1mo"}, {"1.5w"}, {"99999999999mo"}, {100, "UTC"}, {"1w", "Mars/Base"}} {
		assert.Contains(t, call(t, "bucket", "0", constants...), "refused", constants)
	}
	f, err := Named("bucket").With([]Argument{{}, {Constant: semantics.String("1w")}, {Constant: semantics.String("Europe/Oslo")}})
	require.NoError(t, err)
	assert.Equal(t, "Europe/Oslo", f.Clock.Zone.String())
	assert.Equal(t, semantics.KindTime, f.Gives)
}
