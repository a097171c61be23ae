package plan

import (
	"cmp"
	"errors"
	"strings"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// Stats gives one row for each group: its keys, then the columns. With no keys, all the rows are one group.
type Stats struct {
	Columns []Column // each an [Aggregate], or an expression over some
	By      []Column
}

// An Aggregate is an [aggregate.Spec] whose fields have been parsed. In a step after stats, it stands for its column.
type Aggregate struct {
	Func    aggregate.Func
	Field   Expr // nil to count rows
	Key     Expr // of min_by and max_by
	Percent float64
	Then    Path // from its result
}

var (
	statsGrammar = grammar{
		keyword:        "stats",
		takesIndexedIn: true,
		usage:          "stats AGGREGATE by FIELD",
		parse:          func(p *parser) Operation { return p.groupedBy(list(p, (*parser).statsColumn)) },
		load:           loadStats,
	}
	// count is short for stats count(), and is stored as that.
	countGrammar = grammar{keyword: "count", usage: "count by FIELD", parse: parseCount}
)

func parseCount(p *parser) Operation {
	if p.Peek() == '(' {
		p.FailAt(p.Pos, "an aggregate follows the word stats, as in: stats count()")
	}
	return p.groupedBy([]Column{{Field: countRows}})
}

var countRows = Aggregate{Func: aggregate.FuncCount}

func (p *parser) groupedBy(columns []Column) Stats {
	if !p.Keyword("by") {
		return Stats{Columns: columns}
	}
	return Stats{columns, list(p, (*parser).column)}
}

const anAggregate = "an aggregate such as count() or avg(field)"

func (p *parser) statsColumn() Column {
	start, ahead := p.Skip(), *p
	if ahead.Keyword("count") && (ahead.atEndOfColumn() && strings.IndexByte("*/%+", ahead.Peek()) < 0 || ahead.Keyword("by")) {
		p.Word()
		return Column{countRows, p.alias()}
	}
	if p.AtEnd() || p.Peek() == '|' {
		p.Expected(anAggregate)
	}
	p.wantsAggregate = true
	e := p.expr()
	p.wantsAggregate = false
	if p.Err == nil && !Has[Aggregate](e) {
		p.Pos = start
		p.Expected(anAggregate)
	}
	return Column{e, p.alias()}
}

// aggregate takes what follows the opening parenthesis.
func (p *parser) aggregate(name aggregate.Func, start int) Aggregate {
	outer := p.wantsAggregate
	p.wantsAggregate = false
	a, d := Aggregate{Func: name}, cmp.Or(name.Descriptor(), new(aggregate.Descriptor))
	if p.Peek() != ')' && (!d.CountsRows || !p.Symbol("*")) {
		a.Field = p.inner()
	}
	if d.TakesKey {
		p.Expect(",")
		a.Key = p.inner()
	}
	if d.TakesPercent {
		p.Expect(",")
		a.Percent, _ = p.Number().Float()
	}
	p.Expect(")")
	p.wantsAggregate = outer
	if err := a.Validate(); err != nil {
		p.FailAt(start, "%v", err)
	}
	a.Then = newPath(field.ScanSuffix(&p.Cursor))
	return a
}

// firstAggregate is statsColumn in the first syntax.
func (p *parser) firstAggregate() Column {
	start := p.Skip()
	name := aggregate.Func(strings.ToLower(p.Word()))
	p.Expect("(")
	return Column{p.aggregate(name, start), p.alias()}
}

func loadStats(d *decoder, s *storedStep) (Operation, error) {
	rule := (*parser).firstAggregate
	if d.syntax == querySyntax {
		rule = (*parser).statsColumn
	}
	columns, err := syntax.ParseEach(take(&s.Aggregates), func(text string) (Column, error) {
		return parse(d.parser(text), "the end of the aggregate", rule)
	})
	if err != nil {
		return nil, err
	}
	by, err := d.columns(s)
	return Stats{columns, by}, err
}

// Validate says what is wrong with the aggregate, apart from its expressions.
func (a Aggregate) Validate() error {
	spec := aggregate.Spec{Func: a.Func, Percent: a.Percent}
	if a.Field != nil {
		spec.Field = "f"
	}
	if a.Key != nil {
		spec.Key = "key"
	}
	return spec.Validate()
}

func (a Aggregate) print(p *printer) {
	p.inCall(string(a.Func), func() {
		p.expr(a.Field)
		if a.Key != nil {
			p.put(", ")
			p.expr(a.Key)
		}
		if d := a.Func.Descriptor(); d != nil && d.TakesPercent {
			p.put(", ", syntax.FormatNumber(semantics.Float(a.Percent)))
		}
	})
	p.put(a.Then.Parsed().AsSuffix())
}

func (Stats) keyword() string { return "stats" }

func (s Stats) properties() Properties {
	for _, column := range s.Columns {
		for node := range Walk(column.Field) {
			if a, ok := node.(Aggregate); ok && a.Func.Descriptor() != nil && a.Func.Descriptor().NeedsOrder {
				return properties(Blocking, NeedsOrder, MergesRows, NewFields)
			}
		}
	}
	return properties(Blocking, IgnoresOrder, MergesRows, NewFields)
}

func (s Stats) inputs() []Input {
	return append(columnInputs(GroupKey, s.By), columnInputs(Aggregated, s.Columns)...)
}

func (s Stats) validate() error { return needsOne(s.Columns, errNoAggregate) }

var errNoAggregate = errors.New("it needs an aggregate")

func (s Stats) with(change func(Expr) Expr) Operation {
	return Stats{columnsWith(s.Columns, change), columnsWith(s.By, change)}
}

func (s Stats) print(p *printer) {
	p.put("stats ")
	putAll(p, s.Columns)
	if len(s.By) > 0 {
		p.put(" by ")
		putAll(p, s.By)
	}
}

func (s Stats) store(*encoder) storedStep {
	return storedStep{Aggregates: mapped(s.Columns, Column.String), Keys: mapped(s.By, Column.String)}
}
