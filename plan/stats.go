package plan

import (
	"errors"
	"slices"
	"strings"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// Stats gives one row for each group: its keys, then the aggregates. With no keys, all the rows are one group.
type Stats struct {
	Aggregates []Aggregate
	By         []Column
}

// An Aggregate is an [aggregate.Spec] whose field has been parsed.
type Aggregate struct {
	Func    aggregate.Func
	Field   Expr // nil to count rows
	Percent float64
	Name    string
}

var (
	statsGrammar = grammar{
		keyword: "stats",
		usage:   "stats AGGREGATE by FIELD",
		parse:   func(p *parser) Operation { return p.groupedBy(list(p, (*parser).aggregate)) },
		load:    loadStats,
	}
	// count is short for stats count(), and is stored as that.
	countGrammar = grammar{keyword: "count", usage: "count by FIELD", parse: parseCount}
)

func parseCount(p *parser) Operation {
	if p.Peek() == '(' {
		p.FailAt(p.Pos, "an aggregate follows the word stats, as in: stats count()")
	}
	return p.groupedBy([]Aggregate{{Func: aggregate.FuncCount}})
}

func (p *parser) groupedBy(aggregates []Aggregate) Stats {
	if !p.Keyword("by") {
		return Stats{Aggregates: aggregates}
	}
	return Stats{aggregates, list(p, (*parser).column)}
}

func (p *parser) aggregate() Aggregate {
	start := p.Skip()
	a := Aggregate{Func: aggregate.Func(strings.ToLower(p.Word()))}
	if a.Func == "" {
		p.Expected("an aggregate such as count() or avg(field)")
	}
	p.Expect("(")
	if p.Peek() != ')' {
		a.Field = p.field()
	}
	if a.takesPercent() {
		p.Expect(",")
		a.Percent, _ = p.Number().Float()
	}
	p.Expect(")")
	if err := a.Spec().Validate(); err != nil {
		p.FailAt(start, "%v", err)
	}
	a.Name = p.alias()
	return a
}

func loadStats(d *decoder, s *storedStep) (Operation, error) {
	aggregates, err := syntax.ParseEach(take(&s.Aggregates), func(text string) (Aggregate, error) {
		return parse(newParser(text), "the end of the aggregate", (*parser).aggregate)
	})
	if err != nil {
		return nil, err
	}
	by, err := d.columns(s)
	return Stats{aggregates, by}, err
}

// Spec returns the aggregate with the text of its field.
func (a Aggregate) Spec() aggregate.Spec {
	spec := aggregate.Spec{Func: a.Func, Percent: a.Percent, Name: a.Name}
	if a.Field != nil {
		spec.Field = a.Field.String()
	}
	return spec
}

func (a Aggregate) takesPercent() bool {
	d := a.Func.Descriptor()
	return d != nil && d.TakesPercent
}

// String returns the text of the aggregate.
func (a Aggregate) String() string {
	arguments := textOf(a.Field)
	if a.takesPercent() {
		arguments += ", " + syntax.FormatNumber(semantics.Float(a.Percent))
	}
	return string(a.Func) + "(" + arguments + ")" + aliasText(a.Name)
}

func (Stats) keyword() string { return "stats" }

func (s Stats) properties() Properties {
	for _, a := range s.Aggregates {
		if d := a.Func.Descriptor(); d != nil && d.NeedsOrder {
			return properties(Blocking, NeedsOrder, MergesRows, NewFields)
		}
	}
	return properties(Blocking, IgnoresOrder, MergesRows, NewFields)
}

func (s Stats) inputs() []Input {
	inputs := slices.Grow(columnInputs(GroupKey, s.By), len(s.Aggregates))
	for i, a := range s.Aggregates {
		inputs = append(inputs, Input{Role: Aggregated, Expr: a.Field, Name: a.Name, Aggregate: &s.Aggregates[i]})
	}
	return inputs
}

func (s Stats) validate() error {
	for _, a := range s.Aggregates {
		if err := a.Spec().Validate(); err != nil {
			return err
		}
	}
	return needsOne(s.Aggregates, errNoAggregate)
}

var errNoAggregate = errors.New("it needs an aggregate")

func (s Stats) clone() Operation {
	aggregates := mapped(s.Aggregates, func(a Aggregate) Aggregate {
		a.Field = cloneExpr(a.Field)
		return a
	})
	return Stats{aggregates, mapped(s.By, Column.clone)}
}

func (s Stats) print(p *printer) {
	p.put("stats ")
	putAll(p, s.Aggregates)
	if len(s.By) > 0 {
		p.put(" by ")
		putAll(p, s.By)
	}
}

func (s Stats) store(*encoder) storedStep {
	return storedStep{Aggregates: mapped(s.Aggregates, Aggregate.String), Keys: mapped(s.By, Column.String)}
}
