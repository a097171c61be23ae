package plan

import (
	"errors"

	"github.com/winnow/winnow/internal/field"
)

// Unnest gives a row for each item of a field. With a Name, the item is in a new field.
// With none, the field is a path, and the item takes the place of its array.
type Unnest struct {
	Field Expr
	Name  string
}

var unnestGrammar = grammar{
	keyword: "unnest",
	parse:   func(p *parser) Operation { return Unnest(p.column()) },
	load: func(d *decoder, s *storedStep) (Operation, error) {
		f, err := d.parser(take(&s.Key)).wholeField()
		return Unnest{f, take(&s.Name)}, err
	},
}

func (Unnest) keyword() string { return "unnest" }
func (Unnest) properties() Properties {
	return properties(Stateless, IgnoresOrder, AddsRows, ChangesFields)
}

func (u Unnest) inputs() []Input {
	if u.Name == "" {
		return []Input{{Role: Opened, Expr: u.Field}}
	}
	return []Input{{Role: Spread, Expr: u.Field}, named(u.Name)}
}

// named returns the target of a step that puts a value under one key.
func named(key string) Input { return Input{Role: Target, Expr: newPath(field.OfKey(key))} }

func (u Unnest) validate() error {
	if path, isPath := u.Field.(Path); u.Name == "" && (!isPath || path.Parsed().IsRoot() || path.Parsed().HasIndex()) {
		return errors.New(`only a path with no index has a place for its items: give them a name with "as"`)
	}
	return nil
}

func (u Unnest) with(change func(Expr) Expr) Operation { return Unnest{change(u.Field), u.Name} }

func (u Unnest) print(p *printer) {
	text := printed(func(p *printer) { p.within(u.Field, ofSum) })
	p.put("unnest ", afterKeyword(text), aliasText(u.Name))
}

func (u Unnest) store(*encoder) storedStep {
	return storedStep{storedCond: storedCond{Key: textOf(u.Field)}, Name: u.Name}
}
