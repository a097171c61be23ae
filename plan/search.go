package plan

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

// Search keeps the rows in which the fields match the words of a text, the best first.
type Search struct {
	Text   string
	Fields []Weighted
}

// A Weighted is a field to search, and what its scores are multiplied by.
type Weighted struct {
	Field  Expr
	Weight float64
}

var searchGrammar = grammar{keyword: "search", parse: parseSearch, load: loadSearch}

func parseSearch(p *parser) Operation {
	text := p.Quoted()
	if !p.Keyword("in") {
		p.Expected(`"in" and the fields to search`)
	}
	return Search{text, list(p, (*parser).weighted)}
}

func (p *parser) weighted() Weighted { return Weighted{p.expr(), p.weight()} }

func (p *parser) weight() float64 {
	if !p.Symbol("^") {
		return 1
	}
	weight, _ := p.Number().Float()
	return weight
}

// ParseWeighted reads a field as [ParseField] does, with an optional trailing "^weight".
func ParseWeighted(text string) (Weighted, error) { return firstParser(text).wholeWeighted() }

func (p *parser) wholeWeighted() (w Weighted, err error) {
	if !p.firstSyntax {
		return parse(p, "the end of the field", (*parser).weighted)
	}
	w.Weight = 1
	if at := strings.LastIndexByte(p.Text, '^'); at >= 0 && !strings.ContainsAny(p.Text[at:], `"'`) {
		p.Pos = max(p.Pos, at)
		w.Weight, err = parse(p, "the end of the weight", (*parser).weight)
		p = firstParser(strings.TrimSpace(p.Text[:at]))
	}
	if err == nil {
		w.Field, err = p.wholeField()
	}
	return w, err
}

func loadSearch(d *decoder, s *storedStep) (Operation, error) {
	if s.Text == nil {
		return nil, errors.New(`"text" is missing`)
	}
	fields, err := syntax.ParseEach(take(&s.Keys), func(text string) (Weighted, error) { return d.parser(text).wholeWeighted() })
	return Search{*take(&s.Text), fields}, err
}

// String returns the text of the field and its weight.
func (w Weighted) String() string {
	if w.Weight == 1 {
		return textOf(w.Field)
	}
	return textOf(w.Field) + "^" + syntax.FormatNumber(semantics.Float(w.Weight))
}

func (Search) keyword() string { return "search" }

func (Search) properties() Properties {
	return properties(Blocking, SetsOrder, DropsRows, AddsScore)
}

func (s Search) inputs() []Input {
	fields := mapped(s.Fields, func(w Weighted) Input { return Input{Role: Searched, Expr: w.Field} })
	return append(fields, Input{Role: Constant, Expr: Literal{s.Text}})
}

func (s Search) validate() error {
	const maxWeight = 1e6
	if !utf8.ValidString(s.Text) {
		return errors.New("the text is not UTF-8")
	}
	for _, w := range s.Fields {
		if !(0 < w.Weight && w.Weight <= maxWeight) {
			return fmt.Errorf("the weight of %.80s must be above 0 and at most %.0f, not %v", w.Field, maxWeight, w.Weight)
		}
	}
	return needsOne(s.Fields, errNoField)
}

func (s Search) with(change func(Expr) Expr) Operation {
	return Search{s.Text, mapped(s.Fields, func(w Weighted) Weighted { return Weighted{change(w.Field), w.Weight} })}
}

func (s Search) print(p *printer) {
	p.put("search ", syntax.Quote(s.Text), " in ")
	putAll(p, s.Fields)
}

func (s Search) store(*encoder) storedStep {
	return storedStep{Text: &s.Text, Keys: mapped(s.Fields, Weighted.String)}
}
