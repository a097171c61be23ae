package conformance_test

import (
	"slices"

	"github.com/winnow/winnow/internal/sample"
)

func (model) hasTwoFields(c sample.Cond) bool {
	return slices.ContainsFunc(c.Operands, func(operand any) bool {
		_, ok := operand.(sample.Expr)
		return ok
	})
}

// twoFields is a test whose operands are expressions. Each of their values is tried as if it were written there.
func (m model) twoFields(c sample.Cond, row any) modelTruth {
	left := m.field(c.Field, row)
	isBad, isEmpty := m.anyBad(left.values), len(m.nonNull(m.flatten(left.values))) == 0
	var sides []modelResult
	for _, operand := range c.Operands {
		e := operand.(sample.Expr)
		if m.gives(c.Field) == "time" {
			e = m.asTime(e, c.Field)
		}
		right := m.field(e, row)
		if c.Op != "==" && c.Op != "in" {
			right = m.opened(right)
		}
		if c.Op == "between" && (right.many || m.anyBad(right.values)) {
			m.leaveOpen() // a bound that is no single value
		}
		if right.several && m.opened(left).several {
			return modelUnknown
		}
		if c.Op == "in" {
			right = m.opened(right)
		}
		sides = append(sides, right)
		isBad, isEmpty = isBad || m.anyBad(right.values), isEmpty || len(m.nonNull(right.values)) == 0
	}
	if isBad && isEmpty {
		m.leaveOpen() // the manual makes it both false and bad
	}
	truth := modelFalse
	for _, candidate := range m.nonNull(m.candidates(left.values)) {
		for _, operand := range m.nonNull(sides[0].values) {
			if c.Op != "between" {
				truth = max(truth, m.against(c, c.Op, candidate, operand))
			} else if high := m.whole(sides[1]); high != nil {
				truth = max(truth, min(m.against(c, ">=", candidate, operand), m.against(c, "<=", candidate, high)))
			}
		}
	}
	return truth
}

// asTime has an operand read in the unit and the zone of a field of times.
func (m model) asTime(operand, field sample.Expr) sample.Expr {
	clock := m.clockOf(field)
	return sample.Call("datetime", operand, sample.Expr{IsConstant: true, Constant: clock})
}

// against tests one candidate against one value from the row. A value that could never be written there is bad.
func (m model) against(c sample.Cond, op string, candidate, operand any) modelTruth {
	c.Op = op
	isString, isEquality := m.kind(operand) == "string", op == "==" || op == "in"
	if m.gives(c.Field) == "number" && m.spellsTime(operand) {
		m.leaveOpen() // written out it is refused, yet the number may be an epoch
	}
	if m.readsTimes(c, operand) {
		if operand = m.datetime(operand, modelClock{}); !m.isArray(candidate) {
			candidate = m.convert(sample.Call("datetime", c.Field), candidate)
		}
	}
	if operand == (modelBad{}) || !isEquality && !isString && (!m.orders(c) || c.Natural || !m.isNumber(operand) && !m.isText(operand)) {
		return modelUnknown
	}
	c.Operands = []any{operand}
	return m.test(c, candidate)
}
