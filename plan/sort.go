package plan

import "github.com/winnow/winnow/semantics"

// Sort orders the rows by one key. Consecutive sorts are one ordering, the first one primary.
type Sort struct {
	Key   Expr
	Order semantics.Order
}

var sortGrammar = grammar{keyword: "sort", parse: parseSort, repeats: true, load: loadSort}

// ParseSort reads what follows the word sort. An empty text gives an empty plan.
func ParseSort(text string) (Plan, error) {
	return parse(newParser(text), `"asc", "desc", "nulls", "," or the end`, func(p *parser) Plan {
		if p.AtEnd() {
			return nil
		}
		return p.appendSteps(nil, sortGrammar)
	})
}

func parseSort(p *parser) Operation {
	s := Sort{Key: p.field()}
	s.Order.Descending = !p.Keyword("asc") && p.Keyword("desc")
	if p.Keyword("nulls") {
		s.Order.NullsFirst = p.Keyword("first")
		if !s.Order.NullsFirst && !p.Keyword("last") {
			p.Expected(`"first" or "last"`)
		}
	}
	return s
}

func loadSort(d *decoder, s *storedStep) (Operation, error) {
	var order semantics.Order
	if s.Direction == "asc" || s.Direction == "desc" {
		order.Descending = take(&s.Direction) == "desc"
	}
	if s.Nulls == "first" || s.Nulls == "last" {
		order.NullsFirst = take(&s.Nulls) == "first"
	}
	key, err := d.parser(take(&s.Key)).wholeField()
	return Sort{key, order}, err
}

func (Sort) keyword() string { return "sort" }

func (Sort) properties() Properties {
	return properties(Blocking, SetsOrder, KeepsRows, SameFields)
}

func (s Sort) inputs() []Input  { return []Input{{Role: SortKey, Expr: s.Key}} }
func (Sort) validate() error    { return nil }
func (s Sort) clone() Operation { return Sort{cloneExpr(s.Key), s.Order} }

func (s Sort) print(p *printer) {
	p.put("sort ")
	p.expr(s.Key)
	if s.Order.Descending {
		p.put(" desc")
	}
	if s.Order.NullsFirst {
		p.put(" nulls first")
	}
}

func (s Sort) store(*encoder) storedStep {
	stored := storedStep{storedCond: storedCond{Key: textOf(s.Key)}, Direction: "asc"}
	if s.Order.Descending {
		stored.Direction = "desc"
	}
	if s.Order.NullsFirst {
		stored.Nulls = "first"
	}
	return stored
}
