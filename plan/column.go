package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/winnow/winnow/internal/syntax"
)

// A Column is a field, and the name that "as" gave it, if any.
type Column struct {
	Field Expr
	Name  string
}

// ParseColumn reads a field as [ParseField] does, with an optional trailing " as name".
func ParseColumn(text string) (Column, error) { return firstParser(text).wholeColumn() }

// ParseColumn reads a column as the text of a query has it.
func (n Names) ParseColumn(text string) (Column, error) { return n.parser(text).wholeColumn() }

func (p *parser) wholeColumn() (Column, error) {
	if !p.firstSyntax {
		return parse(p, "the end of the column", (*parser).column)
	}
	text, name := p.Text, ""
	if at := strings.LastIndex(text, " as "); at >= 0 || strings.Contains(text, " AS ") {
		column, err := parse(new(*p), "the end of the column", (*parser).column)
		if err == nil || at < 0 || strings.ContainsAny(text[at:], `"'`) || strings.TrimSpace(text[at:]) == "as" {
			return column, err
		}
		p = firstParser(text[:at])
		name = strings.TrimSpace(text[at+len(" as "):])
	}
	f, err := p.wholeField()
	if err != nil {
		return Column{}, err
	}
	return Column{f, name}, nil
}

func (p *parser) column() Column {
	ahead := p.Cursor
	c := Column{p.expr(), p.alias()}
	if !p.firstSyntax && p.Err == nil && c.Name == "" && ahead.Word() != "" && ahead.Symbol("=") && !ahead.Adjacent("=") {
		p.FailAt(ahead.Pos-len("="), `to name a column, put "as" and the name after it; to compare, write ==`)
	}
	return c
}

func (p *parser) alias() (name string) {
	if !p.Keyword("as") {
		return ""
	}
	start := p.Skip()
	if p.AtString() {
		name = p.Quoted()
	} else {
		name = p.Word()
	}
	if name == "" {
		p.FailAt(start, "expected a name")
	}
	return name
}

// String returns the text of the column.
func (c Column) String() string { return textOf(c.Field) + aliasText(c.Name) }

func aliasText(name string) string {
	switch {
	case name == "":
		return ""
	case syntax.IsWord(name):
		return " as " + name
	}
	return " as " + syntax.Quote(name)
}

func columnsWith(columns []Column, change func(Expr) Expr) []Column {
	return mapped(columns, func(c Column) Column { return Column{change(c.Field), c.Name} })
}

func columnInputs(role Role, columns []Column) []Input {
	return mapped(columns, func(c Column) Input { return Input{Role: role, Expr: c.Field, Name: c.Name} })
}

// putAll prints a list with commas.
func putAll[T fmt.Stringer](p *printer, items []T) { p.put(joined(items)) }

func joined[T fmt.Stringer](items []T) string { return strings.Join(mapped(items, T.String), ", ") }

// columns takes the "keys" of a stored step.
func (d *decoder) columns(s *storedStep) ([]Column, error) {
	return syntax.ParseEach(take(&s.Keys), func(text string) (Column, error) { return d.parser(text).wholeColumn() })
}

// fields is columns for a step that makes none.
func (d *decoder) fields(s *storedStep) ([]Expr, error) {
	columns, err := d.columns(s)
	if slices.ContainsFunc(columns, func(c Column) bool { return c.Name != "" }) {
		err = errors.New("it makes no columns, so it takes no names")
	}
	return mapped(columns, func(c Column) Expr { return c.Field }), err
}

func inputsOf[E Expr](role Role, fields []E) []Input {
	return mapped(fields, func(f E) Input { return Input{Role: role, Expr: f} })
}

var errNoField = errors.New("it needs a field")

// needsOne returns err if there are no items.
func needsOne[T any](items []T, err error) error {
	if len(items) == 0 {
		return err
	}
	return nil
}
