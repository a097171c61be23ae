package diagnose

import (
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/plan"
)

// A suspect is a test against a value. Inside any(), it has its whole path.
type suspect struct {
	test    plan.Test
	written plan.Expr // with the any() around it, since a whole path may cross arrays that the query does not
}

// suspectsOf returns the tests that rows of the input had to meet.
func suspectsOf(steps plan.Plan) (tests []suspect) {
	for _, step := range steps {
		if output := step.Properties().Output; output == plan.NewFields || output == plan.ChangesFields {
			break // later fields are the query's own columns
		}
		for _, in := range step.Inputs() {
			if in.Role == plan.Filter {
				tests = append(tests, testsOf(in.Expr, nil)...)
			}
		}
	}
	return tests
}

// testsOf returns the tests against a value, negations aside. within is the field of the any() around them, or nil.
func testsOf(cond plan.Expr, within plan.Expr) (tests []suspect) {
	switch c := cond.(type) {
	case plan.Logical:
		for _, part := range c.Conds {
			if c.Op != plan.Not {
				tests = append(tests, testsOf(part, within)...)
			}
		}
	case plan.Quantifier:
		if items := wholeField(c.Field, within); items != nil && c.Op == plan.Any {
			tests = testsOf(c.Cond, items)
		}
		for i := range tests {
			c.Cond = tests[i].written
			tests[i].written = c
		}
	case plan.Test:
		c.Field = wholeField(c.Field, within)
		if c.Field != nil && c.Op != plan.NotIn && c.Op != plan.Ne && c.Value() != nil && !c.Natural {
			tests = []suspect{{c, cond}}
		}
	}
	return tests
}

// wholeField returns a field as it starts at the row. It is nil for a mark, and for an index into an item of any(), which no path can spell.
func wholeField(written, within plan.Expr) plan.Expr {
	f, err := expr.BindConversion(written)
	if err != nil || !f.IsConversion() || f.Has(func(e *expr.Expr) bool {
		return e.Path.Names(field.Tags) || e.Path.Names(field.Score) || e.Path.InputMark() != ""
	}) {
		return nil
	}
	if within == nil {
		return written
	}
	if !f.IsPath() || f.Path.BeginsWithIndex() {
		return nil
	}
	whole, _ := plan.ParseExpr(join(within.String(), f.String()))
	return whole
}

// pathOf returns a field without the functions around it, apart from json.
func pathOf(f plan.Expr) string {
	bound, _ := expr.BindConversion(f) // wholeField has checked it
	for !isUnconverted(bound) {
		bound = bound.Args[0]
	}
	return bound.String()
}
