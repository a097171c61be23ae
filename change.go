package winnow

import (
	"cmp"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
)

// The steps in this file change the fields of rows. They never change the caller's own values.

// Set gives each row the value of an expression at a path, and keeps its other fields.
// If the expression has no value, the field is left out.
func (q Query) Set(path, expression string, options ...ParseOption) Query {
	target, err := parseTarget(path)
	return q.fail(err).addWith(Expr(expression, options...), func(value plan.Expr) plan.Operation { return plan.Set{Target: target, Value: value} })
}

func (q Query) addWith(e Expression, operation func(plan.Expr) plan.Operation) Query {
	return q.fail(e.err).addSteps(plan.Step{Operation: operation(e.node), Allowed: e.allowed})
}

func parseTarget(text string) (plan.Path, error) {
	f, err := parseField(text)
	if err == nil {
		_, err = expr.AsPath(f)
	}
	path, _ := f.(plan.Path)
	return path, err
}

// Keep removes all but some paths from each row, through arrays too. The row keeps its nesting.
func (q Query) Keep(paths ...string) Query {
	parsed, err := syntax.ParseEach(paths, parseTarget)
	return q.fail(err).add(plan.Keep{Paths: parsed})
}

// Drop removes some paths from each row: through arrays, and whether they are nested or dotted keys.
func (q Query) Drop(paths ...string) Query {
	parsed, err := syntax.ParseEach(paths, parseTarget)
	return q.fail(err).add(plan.Drop{Paths: parsed})
}

// Unnest gives a row for each item at a path, which takes the place of its array. With a
// trailing " as name", the item goes to a new field instead. A row with no item gives none.
func (q Query) Unnest(path string) Query {
	column, err := parseColumn(path)
	return q.fail(err).add(plan.Unnest(column))
}

// Lookup sets the field name to the row of a table whose key equals the value of field, if there is one.
// The table is a slice of maps or structs, which is copied. Two of its rows with one key are an error.
func (q Query) Lookup(table any, field, key, name string) Query {
	f, err := parseField(field)
	path, keyErr := parseTarget(key)
	return q.fail(cmp.Or(err, keyErr)).add(plan.Lookup{Table: plan.NewParam("table", table), Field: f, Key: path, Name: name})
}
