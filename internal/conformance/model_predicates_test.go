package conformance_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/winnow/winnow/internal/sample"
)

// With the truth of a bad test between the other two, "and" is min, "or" is max and "not" is negation.
type modelTruth int

const (
	modelFalse modelTruth = iota - 1
	modelUnknown
	modelTrue
)

func (model) truth(holds bool) modelTruth {
	if holds {
		return modelTrue
	}
	return modelFalse
}

// boolean returns the value of a condition.
func (model) boolean(truth modelTruth) any {
	if truth == modelUnknown {
		return modelBad{}
	}
	return truth == modelTrue
}

// evaluate tests a row or an item. If that is bad, it also returns the first field to blame.
func (m model) evaluate(c sample.Cond, row any) (truth modelTruth, blame *sample.Expr) {
	not := func(c sample.Cond) sample.Cond { return sample.Cond{Op: "not", Conds: []sample.Cond{c}} }
	as := func(op string) sample.Cond { c.Op = op; return c }
	truth = modelFalse
	or := func(t modelTruth, f *sample.Expr) {
		if t > truth {
			truth, blame = t, f
		}
	}
	switch c.Op {
	case "not":
		truth, blame = m.evaluate(c.Conds[0], row)
		return -truth, blame
	case "!=":
		return m.evaluate(not(as("==")), row)
	case "not in":
		return m.evaluate(not(as("in")), row)
	case "none":
		return m.evaluate(not(as("any")), row)
	case "all":
		c.Conds = []sample.Cond{not(c.Conds[0])}
		return m.evaluate(as("none"), row)
	case "or":
		for _, inner := range c.Conds {
			or(m.evaluate(inner, row))
		}
	case "and":
		for _, inner := range c.Conds {
			or(m.evaluate(not(inner), row))
		}
		return -truth, blame
	case "any":
		for _, item := range m.flatten(m.nonNull(m.field(c.Field, row).values)) {
			if item == (modelBad{}) {
				or(modelUnknown, &c.Field)
			} else {
				or(m.inside().evaluate(c.Conds[0], item))
			}
		}
	case "call":
		c.Operands = []any{true}
		return m.evaluate(as("=="), row)
	case "string":
		c.Field, c.IgnoreCase = sample.Call("text", sample.Expr{}), true
		return m.evaluate(as("contains"), row)
	default:
		if m.hasTwoFields(c) {
			return m.twoFields(c, row), nil
		}
		return m.ofConstants(c, row)
	}
	return truth, blame
}

// ofConstants is a test whose operands are written out.
func (m model) ofConstants(c sample.Cond, row any) (modelTruth, *sample.Expr) {
	truth, hasDuration := modelFalse, slices.ContainsFunc(c.Operands, m.isDuration)
	c = m.bind(c)
	candidates := m.candidates(m.field(c.Field, row).values)
	if len(candidates) == 0 && c.Op != "exists" {
		candidates = []any{nil}
	}
	for _, candidate := range candidates {
		if hasDuration && candidate != nil && (!m.isNumber(candidate) || m.float(candidate) != 0 && !m.givesSeconds(c.Field, row)) {
			candidate = modelBad{}
		}
		truth = max(truth, m.test(c, candidate))
	}
	return truth, &c.Field
}

func (m model) candidates(values []any) []any {
	return append(m.flatten(values), slices.DeleteFunc(slices.Clone(values), func(v any) bool { return !m.isArray(v) })...)
}

// givesSeconds reports whether the numbers of a field that a duration may stand beside are seconds: those of times are.
func (m model) givesSeconds(e sample.Expr, row any) bool {
	if e.IsPath() || e.Aggregate != nil {
		m.leaveOpen() // the model's numbers have no unit to carry through a step
	}
	return e.Func != "-" || slices.ContainsFunc(e.Args, func(side sample.Expr) bool { return !slices.ContainsFunc(m.items(side, row), m.isNumber) })
}

// bind settles the operands of a test, and what a time among them does to its field.
func (m model) bind(c sample.Cond) sample.Cond {
	operands := make([]any, len(c.Operands))
	for i, operand := range c.Operands {
		operands[i] = m.constant(operand)
	}
	if c.Operands = operands; c.IsList {
		c.Operands, c.IsList = operands[0].([]any), false
	}
	if slices.ContainsFunc(c.Operands, func(operand any) bool { return m.readsTimes(c, operand) }) {
		c.Field = sample.Call("datetime", c.Field)
	}
	for i, operand := range c.Operands {
		if operand != nil && m.gives(c.Field) == "time" {
			c.Operands[i] = m.datetime(operand, m.clockOf(c.Field))
		}
	}
	return c
}

// readsTimes reports whether an operand makes the field of a test mean datetime(f).
func (m model) readsTimes(c sample.Cond, operand any) bool {
	_, isTime := operand.(time.Time)
	gives := m.gives(c.Field)
	return gives == "" && (isTime || m.orders(c) && !c.Natural && m.spellsTime(operand)) || gives == "string" && isTime && m.orders(c)
}

func (model) orders(c sample.Cond) bool { return strings.ContainsAny(c.Op, "<>") || c.Op == "between" }

func (m model) test(c sample.Cond, candidate any) modelTruth {
	if candidate == (modelBad{}) {
		return modelUnknown
	}
	switch c.Op {
	case "exists":
		return modelTrue
	case "==", "in":
		if slices.ContainsFunc(c.Operands, func(operand any) bool { return m.passes(candidate, operand, c.IgnoreCase) }) {
			return modelTrue
		}
		if slices.ContainsFunc(c.Operands, func(operand any) bool { return m.looksLike(candidate, operand, c.IgnoreCase) }) {
			return modelUnknown
		}
		return modelFalse
	case "<", "<=", ">", ">=":
		return m.ordered(c, candidate, c.Op, c.Operands[0])
	case "between":
		return min(m.ordered(c, candidate, ">=", c.Operands[0]), m.ordered(c, candidate, "<=", c.Operands[1]))
	}
	text, isString := candidate.(string)
	pattern := c.Operands[0].(string)
	if c.Op != "matches" {
		text, pattern = sample.EscapeStrays(text), regexp.QuoteMeta(sample.EscapeStrays(pattern))
	}
	switch c.Op {
	case "startswith":
		pattern = "^" + pattern
	case "endswith":
		pattern += "$"
	}
	if c.IgnoreCase {
		pattern = "(?i)" + pattern
	}
	return m.truth(isString && regexp.MustCompile(pattern).MatchString(text))
}

// passes is the test ==, which is looser than equality about strings.
func (m model) passes(candidate, operand any, ignoreCase bool) bool {
	if want, ok := operand.(string); ok {
		switch candidate := candidate.(type) {
		case string:
			return candidate == want || ignoreCase && strings.EqualFold(sample.EscapeStrays(candidate), sample.EscapeStrays(want))
		case time.Time:
			t, ok := m.spelledTime(want)
			return ok && t.Equal(candidate)
		}
	}
	return m.equal(candidate, operand)
}

var modelDecimal = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// looksLike reports whether one of the two is the JSON text of the other, or the candidate wraps the operand.
func (m model) looksLike(candidate, operand any, ignoreCase bool) bool {
	isTextOf := func(text, v any) bool {
		s, isString := text.(string)
		if truth, isBool := v.(bool); isBool {
			return isString && m.passes(s, strconv.FormatBool(truth), ignoreCase)
		}
		isNumeral := modelDecimal.MatchString(s) || modelNumeral.MatchString(s) && m.texts(m.numeral(s))[0] == s
		return m.isNumber(v) && isNumeral && m.equal(v, m.numeral(s))
	}
	return isTextOf(candidate, operand) || isTextOf(operand, candidate) ||
		m.isObject(candidate) && m.isNumber(m.number(candidate)) && (m.equal(operand, m.number(candidate)) || isTextOf(operand, m.number(candidate)))
}

var (
	modelQuantity   = regexp.MustCompile(`^ *[+-]?\.?\d`)
	modelNearlyTime = regexp.MustCompile(`(?i)\d|^[ ()]*(now|today|yesterday|tomorrow)[ ()]*$`)
)

// ordered is the test <, <=, > or >= of a candidate against an operand.
func (m model) ordered(c sample.Cond, a any, op string, b any) modelTruth {
	isQuantity := func(v any) bool {
		text, _ := v.(string)
		return modelQuantity.MatchString(text) || m.isText(v) && (m.number(v) != modelBad{} || m.spellsTime(v))
	}
	left, leftIsString := a.(string)
	right, rightIsString := b.(string)
	isText := m.gives(c.Field) == "string"
	holds := func(order int) modelTruth { return m.truth(strings.Contains(op, []string{"<", "=", ">"}[order+1])) }
	switch {
	case m.isObject(a):
		return modelUnknown
	case m.isNaN(a) || m.isNaN(b):
	case leftIsString && rightIsString && c.Natural:
		return holds(m.natural(m.place(left), m.place(right)))
	case m.isNumber(a) && isQuantity(b) || isQuantity(a) && m.isNumber(b):
		return modelUnknown
	case rightIsString && m.spellsTime(a) && (!leftIsString || !isText && modelNearlyTime.MatchString(right)):
		return modelUnknown
	case leftIsString && rightIsString:
		return holds(strings.Compare(left, right))
	case m.isNumber(a) && m.isNumber(b) || m.isText(a) && m.isText(b):
		return holds(m.compare(a, b))
	}
	return modelFalse
}
