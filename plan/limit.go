package plan

import (
	"errors"
	"strconv"
)

// Limit keeps the first Count rows.
type Limit struct{ Count int }

// Offset drops the first Count rows.
type Offset struct{ Count int }

var (
	limitGrammar  = grammar{keyword: "limit", parse: parseLimit, load: loadCounted(func(n int) Operation { return Limit{n} })}
	headGrammar   = grammar{keyword: "head", parse: parseLimit} // it is stored as limit
	offsetGrammar = countedGrammar("offset", func(n int) Operation { return Offset{n} })
)

func (Limit) keyword() string { return "limit" }

func (Limit) properties() Properties {
	return properties(Streaming, NeedsOrder, LimitsRows, SameFields)
}

func (Limit) inputs() []Input                  { return nil }
func (l Limit) validate() error                { return validateCount(l.Count) }
func (l Limit) with(func(Expr) Expr) Operation { return l }
func (l Limit) print(p *printer)               { p.put("limit ", strconv.Itoa(l.Count)) }
func (l Limit) store(*encoder) storedStep      { return storedStep{Count: &l.Count} }

func (Offset) keyword() string { return "offset" }

func (Offset) properties() Properties {
	return properties(Streaming, NeedsOrder, DropsRows, SameFields)
}

func (Offset) inputs() []Input                  { return nil }
func (o Offset) validate() error                { return validateCount(o.Count) }
func (o Offset) with(func(Expr) Expr) Operation { return o }
func (o Offset) print(p *printer)               { p.put("offset ", strconv.Itoa(o.Count)) }
func (o Offset) store(*encoder) storedStep      { return storedStep{Count: &o.Count} }

func parseLimit(p *parser) Operation {
	count := p.count()
	if p.Keyword("by") {
		return LimitBy{count, list(p, (*parser).expr)}
	}
	return Limit{count}
}

func (p *parser) count() int {
	start := p.Skip()
	n, err := strconv.Atoi(p.Word())
	if err != nil || n < 0 || p.Adjacent(".") {
		p.FailAt(start, "expected a whole number of rows, 0 or more")
	}
	return n
}

// countedGrammar is that of a step which has only a number of rows.
func countedGrammar(keyword string, of func(count int) Operation) grammar {
	return grammar{keyword: keyword, parse: func(p *parser) Operation { return of(p.count()) }, load: loadCounted(of)}
}

func loadCounted(of func(count int) Operation) func(*decoder, *storedStep) (Operation, error) {
	return func(_ *decoder, s *storedStep) (Operation, error) {
		if s.Count == nil {
			return nil, errors.New(`"count" is missing`)
		}
		return of(*take(&s.Count)), nil
	}
}

func validateCount(count int) error {
	if count < 0 {
		return errors.New("the count cannot be negative")
	}
	return nil
}
