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
	sides := []modelResult{m.opened(left)}
	isBad, isEmpty := false, len(m.nonNull(left.values)) == 0
	for _, operand := range c.Operands {
		right := m.field(operand.(sample.Expr), row)
		switch {
		case c.Op == "in" && !right.many:
			right.values, right.several = []any{m.nonNull(m.flatten(right.values))}, false
		case c.Op != "==":
			right = m.opened(right)
		}
		sides = append(sides, right)
		isBad, isEmpty = isBad || m.anyBad(right.values), isEmpty || len(m.nonNull(right.values)) == 0
	}
	if isEmpty {
		if isBad || m.anyBad(left.values) {
			return modelUnknown
		}
		return modelFalse
	}
	truth := modelFalse
	tried := m.spread(sides, func(values []any) modelResult {
		truth = max(truth, m.against(c, values[1:], row))
		return modelResult{}
	})
	if m.anyBad(tried.values) {
		return modelUnknown
	}
	return truth
}

// against is a test of a field against values from the row.
func (m model) against(c sample.Cond, operands []any, row any) modelTruth {
	if c.Op == "in" {
		operands = m.flatten(operands)
	}
	if m.anyBad(operands) {
		return modelUnknown
	}
	if slices.Contains(operands, nil) {
		return modelFalse
	}
	c.Operands, c.IsList = operands, false
	if !m.fits(m.bind(c)) {
		return modelUnknown
	}
	truth, _ := m.ofConstants(c, row)
	return truth
}

// fits reports whether the operands of a test could ever fit its field.
func (m model) fits(c sample.Cond) bool {
	return !slices.ContainsFunc(c.Operands, func(operand any) bool {
		kind, gives := m.kind(operand), m.gives(c.Field)
		switch {
		case operand == modelBad{} || gives != "" && kind != gives:
			return true
		case m.orders(c):
			return kind != m.kind(c.Operands[0]) || !m.isNumber(operand) && !m.isText(operand)
		}
		return c.Op != "==" && c.Op != "in" && kind != "string"
	})
}

// goesThroughSeveral reports whether a test in a condition goes through an array of several elements.
func (m model) goesThroughSeveral(c sample.Cond, row any) bool {
	switch c.Op {
	case "and", "or", "not":
		return slices.ContainsFunc(c.Conds, func(inner sample.Cond) bool { return m.goesThroughSeveral(inner, row) })
	case "any", "all", "none":
		return false
	case "exists":
		return m.field(c.Field, row).several
	}
	return m.opened(m.field(c.Field, row)).several
}
