package conformance_test

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/sample"
)

// exact returns what a finite number counts as: a float is its decimal if 15 digits spell that.
func (m model) exact(number any) *big.Rat {
	f, isFloat := number.(float64)
	short := strconv.FormatFloat(f, 'e', -1, 64)
	if mantissa, _, _ := strings.Cut(strings.TrimPrefix(short, "-"), "e"); isFloat && len(mantissa) <= len(".")+15 {
		return m.decimal(short)
	}
	return m.rat(number)
}

// rounded returns an exact result as a number. It stays exact if it is whole and comes of integers.
func (m model) rounded(r *big.Rat, ofIntegers bool) any {
	switch f := m.float(r); {
	case math.IsInf(f, 0):
		return modelBad{}
	case ofIntegers && r.IsInt():
		return r.Num()
	case f == 0:
		return 0.0
	default:
		return f
	}
}

// operate is arithmetic on two values that are not null.
func (m model) operate(op string, a, b any) any {
	from, fromTime := m.spelledTime(a)
	to, toTime := m.spelledTime(b)
	switch {
	case m.isNumber(a) && m.isNumber(b):
		return m.calculate(op, a, b)
	case fromTime && toTime && op == "-":
		return m.float(new(big.Rat).Sub(m.seconds(from), m.seconds(to)))
	case fromTime && m.isNumber(b) && (op == "+" || op == "-"):
		return m.moved(from, m.calculate(op, m.value(0), b))
	case m.isNumber(a) && toTime && op == "+":
		return m.moved(to, a)
	}
	return modelBad{}
}

// calculate gives null for no value.
func (m model) calculate(op string, a, b any) any {
	if (op == "/" || op == "%") && m.float(b) == 0 {
		return nil
	}
	if op == "%" && m.rat(a) != nil && m.float(a) != 0 && math.IsInf(m.float(b), 0) {
		return a
	}
	if m.rat(a) == nil || m.rat(b) == nil {
		x, y := m.float(a), m.float(b)
		f := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "%": math.Mod(x, y)}[op]
		if f == 0 {
			return 0.0
		}
		return f
	}
	x, y, r := m.exact(a), m.exact(b), new(big.Rat)
	switch op {
	case "+":
		r.Add(x, y)
	case "-":
		r.Sub(x, y)
	case "*":
		r.Mul(x, y)
	case "/":
		r.Quo(x, y)
	case "%":
		r.Quo(x, y).SetInt(new(big.Int).Quo(r.Num(), r.Denom()))
		r.Sub(x, r.Mul(r, y))
	}
	return m.rounded(r, m.isInteger(a) && m.isInteger(b))
}

// seconds counts from 1970.
func (model) seconds(t time.Time) *big.Rat {
	return new(big.Rat).Add(big.NewRat(t.Unix(), 1), big.NewRat(int64(t.Nanosecond()), 1e9))
}

// moved adds seconds to a time, to the nearest nanosecond.
func (m model) moved(t time.Time, seconds any) any {
	if m.rat(seconds) == nil {
		return modelBad{}
	}
	sum := new(big.Rat).Add(m.seconds(t), m.nearest(m.exact(seconds), 9))
	return m.since1970(sum.Mul(sum, big.NewRat(1e9, 1)).Num())
}

// nearest rounds to so many digits after the point, half away from zero.
func (m model) nearest(r *big.Rat, digits int) *big.Rat {
	scale := m.decimal("1e" + strconv.Itoa(digits))
	whole := m.decimal(new(big.Rat).Mul(r, scale).FloatString(0))
	return whole.Quo(whole, scale)
}

// ofNumber is unary minus, abs, ceil, floor and round.
func (m model) ofNumber(function string, args []any) any {
	v := args[0]
	switch {
	case !m.isNumber(v):
		return modelBad{}
	case function == "-" || function == "abs" && m.float(v) <= 0:
		return m.calculate("-", m.value(0), v)
	case function == "abs" || m.rat(v) == nil:
		return v
	}
	r := m.exact(v)
	switch function {
	case "floor":
		r.SetInt(m.floor(r))
	case "ceil":
		r.SetInt(m.floor(r.Neg(r))).Neg(r)
	case "round":
		r = m.nearest(r, int(m.float(append(args, 0.0)[1])))
	}
	return m.rounded(r, m.isInteger(v))
}

// ranks reports whether a value has a place in the order of min and max.
func (m model) ranks(v any, byBytes bool) bool {
	_, isTime := m.spelledTime(v)
	_, isString := v.(string)
	return byBytes && isString || !byBytes && (isTime || m.isNumber(v))
}

func (m model) isMix(values []any) bool {
	return slices.ContainsFunc(values, m.isNumber) && slices.ContainsFunc(values, m.isText)
}

// extreme returns the place of the first least or greatest of some values that rank, or -1 for a mix with no NaN.
func (m model) extreme(values []any, greatest, byBytes bool) int {
	if nan := slices.IndexFunc(values, m.isNaN); nan >= 0 {
		return nan
	}
	if m.isMix(values) {
		return -1
	}
	best := 0
	for i, v := range values {
		order := m.compare(v, values[best])
		if byBytes {
			order = strings.Compare(v.(string), values[best].(string))
		}
		if order != 0 && order > 0 == greatest {
			best = i
		}
	}
	return best
}

func (model) hasText(call sample.Expr) bool {
	return slices.ContainsFunc(call.Args, func(arg sample.Expr) bool { return arg.Func == "text" })
}

// leastOrGreatest gives null for no value.
func (m model) leastOrGreatest(e sample.Expr, args []any) any {
	byBytes := m.hasText(e)
	values := m.nonNull(args)
	if len(values) == 0 {
		return nil
	}
	if slices.ContainsFunc(values, func(v any) bool { return !m.ranks(v, byBytes) }) || m.isMix(values) {
		return modelBad{}
	}
	return values[m.extreme(values, e.Func == "greatest", byBytes)]
}
