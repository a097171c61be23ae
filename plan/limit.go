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
	limitGrammar  = countedGrammar("limit", func(n int) Operation { return Limit{n} })
	offsetGrammar = countedGrammar("offset", func(n int) Operation { return Offset{n} })
)

func (Limit) keyword() string { return "limit" }

func (Limit) properties() Properties {
	return properties(Streaming, NeedsOrder, LimitsRows, SameFields)
}

func (Limit) inputs() []Input             { return nil }
func (l Limit) validate() error           { return validateCount(l.Count) }
func (l Limit) clone() Operation          { return l }
func (l Limit) print(p *printer)          { p.put("limit ", strconv.Itoa(l.Count)) }
func (l Limit) store(*encoder) storedStep { return storedStep{Count: &l.Count} }

func (Offset) keyword() string { return "offset" }

func (Offset) properties() Properties {
	return properties(Streaming, NeedsOrder, DropsRows, SameFields)
}

func (Offset) inputs() []Input             { return nil }
func (o Offset) validate() error           { return validateCount(o.Count) }
func (o Offset) clone() Operation          { return o }
func (o Offset) print(p *printer)          { p.put("offset ", strconv.Itoa(o.Count)) }
func (o Offset) store(*encoder) storedStep { return storedStep{Count: &o.Count} }

// countedGrammar is that of a step which has only a number of rows.
func countedGrammar(keyword string, of func(count int) Operation) grammar {
	return grammar{
		keyword:      keyword,
		takesNoField: true,
		parse: func(p *parser) Operation {
			start := p.Skip()
			n, err := strconv.Atoi(p.Word())
			if err != nil || n < 0 || p.Adjacent(".") {
				p.FailAt(start, "expected a whole number of rows, 0 or more")
			}
			return of(n)
		},
		load: func(_ *decoder, s *storedStep) (Operation, error) {
			if s.Count == nil {
				return nil, errors.New(`"count" is missing`)
			}
			return of(*take(&s.Count)), nil
		},
	}
}

func validateCount(count int) error {
	if count < 0 {
		return errors.New("the count cannot be negative")
	}
	return nil
}
