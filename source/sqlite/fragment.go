package sqlite

import (
	"slices"
	"strings"
)

// A fragment is some SQL, and the values for its question marks.
type fragment struct {
	sql  string
	args []any
}

var always, never = fragment{sql: "1"}, fragment{sql: "0"}

const binary = "BINARY"

func bind(sql string, args ...any) fragment { return fragment{sql, args} }

func quote(identifier string) string { return `"` + strings.ReplaceAll(identifier, `"`, `""`) + `"` }

// within puts SQL before and after e, and appends the values for the question marks in after.
func (e fragment) within(before, after string, args ...any) fragment {
	return fragment{before + e.sql + after, slices.Concat(e.args, args)}
}

// not is true where e is false or NULL.
func (e fragment) not() fragment { return e.within("NOT coalesce(", ", 0)") }

func and(operands ...fragment) fragment { return junction(" AND ", always, never, operands) }
func or(operands ...fragment) fragment  { return junction(" OR ", never, always, operands) }

func junction(op string, neutral, decisive fragment, operands []fragment) fragment {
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
		return fragment{texts[0], args}
	}
	return fragment{"(" + strings.Join(texts, op) + ")", args}
}

func oneOf(operand string, values []any) fragment {
	switch len(values) {
	case 0:
		return never
	case 1:
		return fragment{operand + " = ?", values}
	}
	return fragment{operand + " IN (?" + strings.Repeat(", ?", len(values)-1) + ")", values}
}

// where returns the clause for a condition, if it needs one.
func where(e fragment) fragment {
	if e.sql == always.sql {
		return fragment{}
	}
	return e.within(" WHERE ", "")
}
