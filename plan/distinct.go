package plan

import (
	"errors"
	"slices"
)

// Distinct keeps the first row for each combination of the fields' values.
type Distinct struct{ Fields []Expr }

var distinctGrammar = grammar{
	keyword: "distinct",
	parse:   func(p *parser) Operation { return Distinct{list(p, (*parser).field)} },
	load: func(d *decoder, s *storedStep) (Operation, error) {
		columns, err := d.columns(s)
		if slices.ContainsFunc(columns, func(c Column) bool { return c.Name != "" }) {
			err = errors.New("it makes no columns, so it takes no names")
		}
		return Distinct{mapped(columns, func(c Column) Expr { return c.Field })}, err
	},
}

func (Distinct) keyword() string { return "distinct" }

func (Distinct) properties() Properties {
	return properties(Streaming, KeepsFirst, DropsRows, SameFields)
}

func (d Distinct) inputs() []Input {
	return mapped(d.Fields, func(f Expr) Input { return Input{Role: Compared, Expr: f} })
}

func (d Distinct) validate() error           { return needsOne(d.Fields, errNoField) }
func (d Distinct) clone() Operation          { return Distinct{mapped(d.Fields, cloneExpr)} }
func (d Distinct) store(*encoder) storedStep { return storedStep{Keys: mapped(d.Fields, textOf)} }

func (d Distinct) print(p *printer) {
	p.put("distinct ")
	separated(p, d.Fields, ", ", (*printer).expr)
}
