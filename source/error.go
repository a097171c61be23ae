package source

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/syntax"
)

// A RowError reports a bad row: one that a query could not read, and so neither
// guessed at nor dropped in silence.
type RowError struct {
	Source string // a file's name, say; empty if the input has none

	// Line and Column place a row of raw JSON, or the mistake in it. They count
	// from 1, Column in bytes.
	Line, Column int
	// Key names a row of a store: its rowid or primary key in a table, or its key in Redis.
	Key string
	// Position counts any other row from 1.
	Position int

	// Rules has the tags of the rules that were bad, if any. The first one's cause follows.
	Rules []string
	Field string // the field that could not be read, if it was one
	Err   error  // the cause
	Fix   string // what would help, if anything is known to
}

// Error gives the place, the rule and the field, then the cause and the fix.
func (e *RowError) Error() string {
	parts := make([]string, 0, 3)
	if place := e.place(); place != "" {
		parts = append(parts, place)
	}
	if len(e.Rules) > 0 {
		parts = append(parts, fmt.Sprintf("rule %.80q", e.Rules[0]))
	}
	if e.Field != "" {
		parts = append(parts, syntax.Brief(e.Field, 200))
	}
	message := strings.Join(append(parts, fmt.Sprint(e.Err)), ": ")
	if e.Fix != "" {
		message += "; " + e.Fix
	}
	const mostNamed = 10
	if len(e.Rules) > 1 {
		message += fmt.Sprintf("; also bad: %.80q", e.Rules[1:min(len(e.Rules), mostNamed)])
	}
	if len(e.Rules) > mostNamed {
		message += fmt.Sprintf(" and %d more", len(e.Rules)-mostNamed)
	}
	return message
}

// Unwrap returns the cause.
func (e *RowError) Unwrap() error { return e.Err }

func (e *RowError) place() string {
	name := e.Source
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) || r == utf8.RuneError }) {
		name = strconv.Quote(name)
	}
	switch {
	case e.Key != "":
		return strings.TrimPrefix(fmt.Sprintf("%s, key %q", name, syntax.Brief(e.Key, 80)), ", ")
	case e.Line > 0 && name != "" && e.Column > 1:
		return fmt.Sprintf("%s:%d:%d", name, e.Line, e.Column)
	case e.Line > 0 && name != "":
		return fmt.Sprintf("%s:%d", name, e.Line)
	case e.Line > 0 && e.Column > 1:
		return fmt.Sprintf("line %d, column %d", e.Line, e.Column)
	case e.Line > 0:
		return fmt.Sprintf("line %d", e.Line)
	case e.Position > 0 && name != "":
		return fmt.Sprintf("row %d of %s", e.Position, name)
	case e.Position > 0:
		return fmt.Sprintf("row %d", e.Position)
	}
	return name
}
