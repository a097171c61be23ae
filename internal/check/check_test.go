package check

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/plan"
)

func TestATreeThatWasBuiltByHandIsRefusedWithItsCause(t *testing.T) {
	a, _ := plan.ParseField("a")
	one := plan.Literal{Value: 1}
	exists := plan.Test{Op: plan.Exists, Field: a}
	cycle := plan.Call{Name: "len", Args: make([]plan.Expr, 1)}
	cycle.Args[0] = cycle
	for want, operation := range map[string]plan.Operation{
		"has no operation":                  nil,
		"must be a value":                   &plan.Limit{},
		"no path can follow":                plan.Sort{Key: plan.Call{Name: "len", Args: []plan.Expr{a}, Then: a.(plan.Path)}},
		"expected a field":                  plan.Sort{},
		"cannot stand inside an expression": plan.Sort{Key: plan.Predicate{}},
		`unknown function "x"`:              plan.Sort{Key: plan.Call{Name: "x", Args: []plan.Expr{a}}},
		"cannot take 0 arguments":           plan.Sort{Key: plan.Call{Name: "len"}},
		"cannot take 2 arguments":           plan.Sort{Key: plan.Call{Name: "len", Args: []plan.Expr{a, a}}},
		"the width of bucket":               plan.Sort{Key: plan.Call{Name: "bucket", Args: []plan.Expr{a, a}}},
		"nests more than 128 deep":          plan.Select{Columns: []plan.Column{{Field: one}, {Field: cycle}}},
		"the query nests":                   plan.Where{Cond: plan.Test{Op: plan.Eq, Field: cycle, Operand: one}},
		"a condition is empty":              plan.Where{Cond: plan.Quantifier{Op: plan.Any, Field: a}},
		"and not a value":                   plan.Where{Cond: a},
		"the operand is missing":            plan.Where{Cond: plan.Test{Op: plan.Eq, Field: a}},
		"takes no list of expressions":      plan.Where{Cond: plan.Test{Op: plan.Eq, Field: a, Operand: plan.List{}}},
		"only after in or between":          plan.Sort{Key: plan.List{}},
		"has no aggregate":                  plan.Stats{Columns: []plan.Column{{Field: a}}},
		"is not given":                      plan.Sort{Key: plan.Param{Name: "x"}},
		"exists takes no value":             plan.Where{Cond: plan.Test{Op: plan.Exists, Field: a, Operand: one}},
		"not takes 1 condition":             plan.Where{Cond: plan.Logical{Op: plan.Not}},
		`unknown operator "any"`:            plan.Where{Cond: plan.Logical{Op: plan.Any}},
		`unknown operator "or"`:             plan.Where{Cond: plan.Quantifier{Op: plan.Or, Field: a, Cond: exists}},
	} {
		_, err := Pipeline{}.Add(plan.Step{Operation: operation})
		assert.ErrorContains(t, err, want)
	}
}
