package winnow_test

import (
	"regexp"
	"slices"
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

// judge tests a row or an item. If that is bad, it also returns the first field to blame.
func (m model) judge(c sample.Cond, row any) (truth modelTruth, blame *sample.Field) {
	not := func(c sample.Cond) sample.Cond { return sample.Cond{Op: "not", Conds: []sample.Cond{c}} }
	as := func(op string) sample.Cond { c.Op = op; return c }
	truth = modelFalse
	or := func(t modelTruth, f *sample.Field) {
		if t > truth {
			truth, blame = t, f
		}
	}
	switch c.Op {
	case "not":
		truth, blame = m.judge(c.Conds[0], row)
		return -truth, blame
	case "!=", "not in":
		return m.judge(not(as("in")), row)
	case "none":
		return m.judge(not(as("any")), row)
	case "all":
		c.Conds = []sample.Cond{not(c.Conds[0])}
		return m.judge(as("none"), row)
	case "or":
		for _, inner := range c.Conds {
			or(m.judge(inner, row))
		}
	case "and":
		for _, inner := range c.Conds {
			or(m.judge(not(inner), row))
		}
		return -truth, blame
	case "any":
		values, _ := m.field(c.Field, row)
		for _, item := range m.spread(m.nonNull(values)) {
			if item == (modelBad{}) {
				or(modelUnknown, &c.Field)
			} else {
				or(model{}.judge(c.Conds[0], item))
			}
		}
	default:
		c = m.bound(c)
		values, _ := m.field(c.Field, row)
		candidates := append(m.spread(values), slices.DeleteFunc(values, func(v any) bool { return !m.isArray(v) })...)
		if len(candidates) == 0 && c.Op != "exists" {
			candidates = []any{nil}
		}
		for _, candidate := range candidates {
			or(m.test(c, candidate), &c.Field)
		}
	}
	return truth, blame
}

// bound settles the operands of a test, and what a time among them does to its field.
func (m model) bound(c sample.Cond) sample.Cond {
	c.Operands = m.value(c.Operands).([]any)
	last := sample.Reading{Name: "json"} // which, like a plain path, gives any kind
	if n := len(c.Field.Readings); n > 0 {
		last = c.Field.Readings[n-1]
	}
	for i, operand := range c.Operands {
		if offset, ok := operand.(sample.FromNow); ok {
			c.Operands[i] = time.Now().Add(time.Duration(offset))
		}
		if _, ok := c.Operands[i].(time.Time); ok && last.Name == "json" {
			last = sample.Reading{Name: "datetime"}
			c.Field.Readings = append(slices.Clip(c.Field.Readings), last)
		}
	}
	if _, timed := last.Arg.(time.Duration); timed || last.Name == "datetime" {
		var option any
		for _, reading := range c.Field.Readings {
			if reading.Name == "datetime" {
				option = reading.Arg
			}
		}
		for i, operand := range c.Operands {
			if operand != nil {
				c.Operands[i] = m.datetime(operand, option)
			}
		}
	}
	return c
}

func (m model) test(c sample.Cond, candidate any) modelTruth {
	if candidate == (modelBad{}) {
		return modelUnknown
	}
	switch c.Op {
	case "exists":
		return modelTrue
	case "==", "in":
		return m.truth(slices.ContainsFunc(c.Operands, func(operand any) bool { return m.passes(candidate, operand, c.IgnoreCase) }))
	case "<", "<=", ">", ">=":
		return m.relate(candidate, c.Op, c.Operands[0])
	case "between":
		return min(m.relate(candidate, ">=", c.Operands[0]), m.relate(candidate, "<=", c.Operands[1]))
	}
	text, isString := candidate.(string)
	pattern := c.Operands[0].(string)
	if c.Op != "matches" {
		pattern = regexp.QuoteMeta(pattern)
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
			return candidate == want || ignoreCase && strings.EqualFold(candidate, want)
		case time.Time:
			t, ok := m.spelledTime(want)
			return ok && t.Equal(candidate)
		}
	}
	return m.equal(candidate, operand)
}

func (m model) relate(a any, op string, b any) modelTruth {
	convertible := func(v any) bool {
		return m.isText(v) && (m.number(v) != modelBad{} || m.datetime(v, nil) != modelBad{})
	}
	switch {
	case m.isNaN(a) || m.isNaN(b):
	case m.isNumber(a) && convertible(b) || convertible(a) && m.isNumber(b):
		return modelUnknown
	case m.isNumber(a) && m.isNumber(b) || m.isText(a) && m.isText(b):
		return m.truth(strings.Contains(op, []string{"<", "=", ">"}[m.compare(a, b)+1]))
	}
	return modelFalse
}
