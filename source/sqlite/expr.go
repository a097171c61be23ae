package sqlite

import (
	"slices"
	"strings"
)

// An expr is some SQL, and the values for its question marks.
type expr struct {
	sql  string
	args []any
}

var always, never = expr{sql: "1"}, expr{sql: "0"}

const binary = "BINARY"

func bind(sql string, args ...any) expr { return expr{sql, args} }

func quote(identifier string) string { return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"` }

// within puts SQL before and after e, and appends the values for the question marks in after.
func (e expr) within(before, after string, args ...any) expr {
	return expr{before + e.sql + after, slices.Concat(e.args, args)}
}

// not is true where e is false or NULL.
func (e expr) not() expr { return e.within("NOT coalesce(", ", 0)") }

func and(operands ...expr) expr { return junction(" AND ", always, never, operands) }
func or(operands ...expr) expr  { return junction(" OR ", never, always, operands) }

func junction(op string, neutral, decisive expr, operands []expr) expr {
	var texts []string
	var args []any
	for _, operand := range operands {
		switch operand.sql {
		case decisive.sql:
			return decisive
		case neutral.sql:
		default:
			texts = append(texts, operand.sql)
			args = append(args, operand.args...)
		}
	}
	switch len(texts) {
	case 0:
		return neutral
	case 1:
		return expr{texts[0], args}
	}
	return expr{"(" + strings.Join(texts, op) + ")", args}
}

func oneOf(operand string, values []any) expr {
	switch len(values) {
	case 0:
		return never
	case 1:
		return expr{operand + " = ?", values}
	}
	return expr{operand + " IN (?" + strings.Repeat(", ?", len(values)-1) + ")", values}
}

// where returns the clause for a condition, if it needs one.
func where(e expr) expr {
	if e.sql == always.sql {
		return expr{}
	}
	return e.within(" WHERE ", "")
}
