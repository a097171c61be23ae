package eval

import (
	"sync/atomic"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// A test has one outcome, however many items its field has. So if(items.sku == "A", items.price) would give every
// price, and not those of A. As with any two arguments that go through arrays, such a row is bad.

// A testedField is a path, perhaps under functions of one argument, that a condition inside an argument reads.
type testedField struct {
	Getter
	isWhole bool // an array that it reaches counts as one value
}

// testedBy returns the fields that are tested in each argument, or nil if none is. They are read only if another argument has several items.
func testedBy(args []*expr.Expr, halted *atomic.Bool) (all [][]testedField) {
	for i, arg := range args {
		if fields := appendTested(nil, arg, false, false, halted); fields != nil && len(args) > 1 {
			all = append(all, make([][]testedField, i+1-len(all))...)
			all[i] = fields
		}
	}
	return all
}

func appendTested(fields []testedField, e *expr.Expr, inTest, isWhole bool, halted *atomic.Bool) []testedField {
	path := e.OnlyPath()
	switch {
	case path != nil && inTest && !path.Path.IsRoot():
		return append(fields, testedField{NewGetter(e, Scope{Halted: halted}), isWhole})
	case path != nil || e.Function != nil && e.Cond != nil:
		return fields
	case e.Form == expr.OfCondition:
		return appendTestedIn(fields, e.Cond, halted)
	}
	for i, arg := range e.Args {
		if param := e.Function.Field(i); !param.Gathers {
			fields = appendTested(fields, arg, inTest, param.Whole && e.Function.Next == nil, halted)
		}
	}
	return fields
}

// appendTestedIn leaves out any(...), which says what it means.
func appendTestedIn(fields []testedField, c *expr.Cond, halted *atomic.Bool) []testedField {
	if c.Op == plan.Any {
		return fields
	}
	for _, part := range c.Conds {
		fields = appendTestedIn(fields, part, halted)
	}
	if c.Field != nil {
		fields = appendTested(fields, c.Field, true, c.Op == plan.Exists, halted)
	}
	for _, operand := range c.Against {
		fields = appendTested(fields, operand, true, c.Compares == plan.Eq || c.Compares == plan.In, halted)
	}
	return fields
}

// refuseTested takes an argument that has several items. It returns a bad value if a field
// that is tested in another of the first so many has too, and otherwise a missing one.
func (c *call) refuseTested(r *row.Row, several, count int) semantics.Value {
	for i, fields := range c.tested[:min(count, len(c.tested))] {
		for n := 0; n < len(fields) && i != several && !r.IsHalted(); n++ {
			v, many := fields[n].Get(r)
			if (field.Result{Value: v, Many: many}).HasSeveral(fields[n].isWhole) {
				return expr.TwoArrays(fields[n].Expr, c.Args[several])
			}
		}
	}
	return semantics.Value{}
}
