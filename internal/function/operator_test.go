package function

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

// operandOf reads JSON, and also NaN, the infinities, "bad", and a number followed by a unit, as in "5 s" and "5 ns".
func operandOf(text string) semantics.Value {
	if text == "bad" {
		return semantics.Faulty(&semantics.Fault{Err: errors.New("cause")})
	}
	for suffix, unit := range map[string]semantics.Unit{" s": semantics.Seconds, " ns": semantics.Nanoseconds} {
		if number, ok := strings.CutSuffix(text, suffix); ok {
			return operandOf(number).In(unit)
		}
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil && f-f != 0 {
		return semantics.Float(f)
	}
	return semantics.Raw(text)
}

func showWithUnit(v semantics.Value) string {
	return show(v) + map[semantics.Unit]string{semantics.Seconds: " s", semantics.Nanoseconds: " ns"}[v.Unit()]
}

func TestOperators(t *testing.T) {
	const noon = `"2026-03-01T12:00:00Z"`
	nines := strings.Repeat("9", 1000)
	for _, c := range [][4]string{
		{"19.99", "*", "3", "59.97"},
		{"0.1", "+", "0.2", "0.3"},
		{"7", "/", "2", "3.5"},
		{"-5.5", "%", "2", "-1.5"},
		{"0.3", "%", "0.1", "0"},
		{"-0.5", "*", "0", "0"},
		{"-1e-300", "*", "1e-300", "0"},
		{"9007199254740993", "*", "1000", "9007199254740993000"},
		{"-9223372036854775808", "/", "-1", "9223372036854775808"},
		{"1", "/", "0", "none"},
		{"NaN", "%", "-0.0", "none"},
		{"Infinity", "-", "Infinity", "NaN"},
		{nines, "-", "Infinity", "-Infinity"},
		{nines, "%", "Infinity", nines},
		{"-1", "/", "Infinity", "0"},
		{nines, "+", "1", "bad: the result has more than 1000 digits"},
		{"1.7976931348623157e308", "*", "2", "bad: the result is too large for a float64"},
		{"null", "+", `"x"`, "none"},
		{"null", "+", "bad", "bad: cause"},
		{"true", "+", "1", "bad: + takes a number or a time, not the boolean true"},

		{`"2026-03-01 13:00:01.5+01:00"`, "-", noon, "1.5 s"},
		{`"0001-01-01"`, "-", `"9999-12-31T23:59:59.25Z"`, "-315537897599.25 s"},
		{noon, "+", "5400", `"2026-03-01T13:30:00Z"`},
		{"0.25", "+", noon, `"2026-03-01T12:00:00.25Z"`},
		{noon, "-", "0.0000000015", `"2026-03-01T11:59:59.999999998Z"`},
		{noon, "-", "31536000.1", `"2025-03-01T11:59:59.9Z"`},
		{noon, "-", "1500000000 ns", `"2026-03-01T11:59:58.5Z"`},
		{noon, "+", "2.5 ns", `"2026-03-01T12:00:00.000000003Z"`},
		{noon, "+", "31536000000000000000 ns", `"3025-07-02T12:00:00Z"`},
		{noon, "+", "9223372036854775807", "bad: the time is outside the years 1 to 9999"},
		{noon, "+", "NaN", "bad: the time is outside the years 1 to 9999"},
		{noon, "+", noon, "bad: two times cannot be added"},

		{"1 s", "+", "2", "3 s"},
		{"5", "%", "2 ns", "1 ns"},
		{"2", "*", "3 s", "6 s"},
		{"2 s", "*", "3 s", "6"},
		{"3 s", "/", "2", "1.5 s"},
		{"3 s", "/", "2 s", "1.5"},
		{"3", "/", "2 s", "1.5"},
	} {
		assert.Equal(t, c[3], showWithUnit(Operator(c[1], 2).Operate(operandOf(c[0]), operandOf(c[2]))), "%.80s", c[:3])
	}
	for x, want := range map[string]string{
		"1.50 s": "-1.5 s", "0.0": "0", "-9223372036854775808": "9223372036854775808", "null": "none", "bad": "bad: cause",
		noon: "bad: - takes a number, not the string " + noon,
	} {
		assert.Equal(t, want, showWithUnit(Operator("-", 1).Apply(operandOf(x), nil)), x)
	}
	assert.Nil(t, Operator("+", 1))
}

func TestAFaultNamesTheOperandToConvert(t *testing.T) {
	for _, c := range []struct {
		x, symbol, y string
		index        int
		conversion   string
	}{
		{`"4"`, "+", "1", 0, "number"},
		{"2", "*", `"5ms"`, 1, Duration},
		{`"1772366400"`, "-", `"x"`, 0, "number"},
		{"2", "*", `"2026-03-01"`, 1, ""},
		{"1772366400", "-", `"2026-03-01"`, 0, Datetime},
		{"1 ns", "+", "1 s", 0, Duration},
		{"1 s", "/", "1 ns", 1, Duration},
	} {
		fault := Operator(c.symbol, 2).Operate(operandOf(c.x), operandOf(c.y)).Fault()
		var cause *OperandError
		require.ErrorAs(t, fault, &cause, c)
		assert.Equal(t, c.index, cause.Index, c)
		assert.Equal(t, c.conversion, fault.Function, c)
		assert.EqualError(t, cause.Unwrap(), fault.Error())
	}
}

func TestBindingAnOperator(t *testing.T) {
	oslo := semantics.Clock{Zone: time.FixedZone("Oslo", 3600)}
	unknown, number, instant := Argument{}, Argument{Gives: semantics.KindNumber}, Argument{Gives: semantics.KindTime, Clock: oslo}
	text := Argument{Gives: semantics.KindString}
	constant := func(json string) Argument { return Argument{Constant: semantics.Raw(json)} }
	for _, c := range []struct {
		symbol string
		args   []Argument
		want   string
	}{
		{"*", []Argument{unknown, unknown}, "number"},
		{"*", []Argument{{Gives: semantics.KindArray}, constant("null")}, "number"},
		{"+", []Argument{unknown, number}, "missing"},
		{"+", []Argument{number, constant("1")}, "number"},
		{"-", []Argument{instant, number}, "time in Oslo"},
		{"+", []Argument{number, instant}, "time in Oslo"},
		{"-", []Argument{instant, constant(`"2026-03-01"`)}, "number of seconds"},
		{"-", []Argument{text, instant}, "number of seconds"},
		{"+", []Argument{instant, instant}, "two times cannot be added"},
		{"-", []Argument{number, instant}, "a time cannot be subtracted from a number"},
		{"+", []Argument{unknown, constant(`"x"`)}, `+ takes a number or a time, not the string "x"`},
		{"+", []Argument{constant("[1]"), unknown}, "+ takes a number or a time, not an array"},
		{"/", []Argument{unknown, text}, "/ takes a number, not strings"},
		{"-", []Argument{{Gives: semantics.KindBool}}, "- takes a number, not booleans"},
	} {
		f, err := Operator(c.symbol, len(c.args)).With(c.args)
		got := f.Gives.String()
		switch {
		case err != nil:
			got = err.Error()
		case f.Clock == oslo:
			got += " in Oslo"
		case f.GivesSeconds:
			got += " of seconds"
		}
		assert.Equal(t, c.want, got)
	}
}

// anyOperand draws the JSON of a number.
var anyOperand = gen.OneGenOf(
	gen.Int64Range(-20, 20).Map(func(n int64) string { return fmt.Sprint(n) }),
	gopter.CombineGens(gen.Int64(), gen.IntRange(0, 40)).Map(func(p []any) string { return fmt.Sprint(p[0].(int64) >> p[1].(int)) }),
	gopter.CombineGens(gen.Int64Range(1, 1e18), gen.UInt64()).Map(func(p []any) string { return fmt.Sprintf("%d%d", p...) }),
	gopter.CombineGens(gen.Int64Range(-1e5, 1e5), gen.IntRange(-4, 0)).Map(func(p []any) string { return fmt.Sprintf("%de%d", p...) }),
	gopter.CombineGens(gen.Int64Range(-1e15, 1e15), gen.IntRange(-25, 9)).Map(func(p []any) string { return fmt.Sprintf("%de%d", p...) }),
	gen.Float64Range(-1000, 1000).Map(func(f float64) string { return fmt.Sprintf("%.17e", f) }),
	gen.Float64().Map(func(f float64) string { return fmt.Sprintf("%.17e", f) }),
	gen.OneConstOf("9007199254740992.0", "9007199254740993", "9223372036854775807", "-9223372036854775808", "5e-324", "1.7976931348623157e308", "-0.0"),
)

// worthOf returns what a number counts as.
func worthOf(v semantics.Value) *big.Rat {
	text := show(v)
	if f, isFloat := v.HeldFloat(); isFloat {
		text = strconv.FormatFloat(f, 'e', -1, 64)
		if strings.IndexByte(strings.TrimPrefix(text, "-"), 'e') > len(".")+15 {
			return new(big.Rat).SetFloat64(f)
		}
	}
	exact, _ := new(big.Rat).SetString(text)
	return exact
}

func isResult(got semantics.Value, exact *big.Rat, ofIntegers bool) bool {
	if ofIntegers && exact.IsInt() {
		return got.IsInteger() && show(got) == exact.RatString()
	}
	want, _ := exact.Float64()
	if math.IsInf(want, 0) {
		return got.Kind() == semantics.KindBad
	}
	return show(got) == show(semantics.Float(want+0))
}

func TestArithmeticAgreesWithMathBig(t *testing.T) {
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = 10_000
	properties := gopter.NewProperties(parameters)
	properties.Property("operators", prop.ForAllNoShrink(func(left, right string) bool {
		x, y := semantics.Raw(left), semantics.Raw(right)
		a, b := worthOf(x), worthOf(y)
		wants := map[string]*big.Rat{"+": new(big.Rat).Add(a, b), "-": new(big.Rat).Sub(a, b), "*": new(big.Rat).Mul(a, b)}
		if b.Sign() != 0 {
			wants["/"] = new(big.Rat).Quo(a, b)
			rest := new(big.Int).Rem(new(big.Int).Mul(a.Num(), b.Denom()), new(big.Int).Mul(b.Num(), a.Denom()))
			wants["%"] = new(big.Rat).SetFrac(rest, new(big.Int).Mul(a.Denom(), b.Denom()))
		}
		for symbol, want := range wants {
			if !isResult(Operator(symbol, 2).Operate(x, y), want, x.IsInteger() && y.IsInteger()) {
				return false
			}
		}
		return isResult(Operator("-", 1).Apply(x, nil), a.Neg(a), x.IsInteger())
	}, anyOperand, anyOperand))
	properties.Property("round", prop.ForAllNoShrink(func(text string, digits int) bool {
		x := semantics.Raw(text)
		power, _ := new(big.Rat).SetString(fmt.Sprint("1e", digits))
		want, _ := new(big.Rat).SetString(new(big.Rat).Mul(worthOf(x), power).FloatString(0)) // halves go away from zero
		return isResult(round(x, semantics.Int(int64(digits))), want.Quo(want, power), x.IsInteger())
	}, anyOperand, gen.OneGenOf(gen.IntRange(-2, 3), gen.IntRange(-30, 30))))
	properties.TestingRun(t)
}

var usualOperations = []struct {
	x, symbol, y string
}{
	{"7", "*", "3"}, {"7.0", "-", "3.0"}, {"19.99", "*", "3.0"}, {"12.5", "/", "1000"}, {"20.2", "-", "10.1"}, {"7", "/", "3"},
	{"0.3333333333333333", "*", "100"}, {"0.3333333333333333", "*", "1.1"}, {"1772366400123456789", "/", "1000000"},
}

func TestUsualArithmeticAllocatesNothing(t *testing.T) {
	for _, c := range usualOperations {
		operate, x, y := Operator(c.symbol, 2).Operate, operandOf(c.x), operandOf(c.y)
		assert.Zero(t, testing.AllocsPerRun(10, func() { round(operate(x, y), semantics.Int(2)) }), c)
	}
}

func BenchmarkOperate(b *testing.B) {
	for _, c := range usualOperations {
		operate, x, y := Operator(c.symbol, 2).Operate, operandOf(c.x), operandOf(c.y)
		b.Run(c.x+c.symbol+c.y, func(b *testing.B) {
			for b.Loop() {
				operate(x, y)
			}
		})
	}
}
