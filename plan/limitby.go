package plan

import (
	"cmp"
	"strconv"
)

// LimitBy keeps the first Count rows for each combination of the fields' values.
type LimitBy struct {
	Count  int
	Fields []Expr
}

// Its text begins as that of a Limit does, whose grammar parses it.
var limitByGrammar = grammar{
	keyword: "limit by",
	usage:   "limit N by FIELD",
	load: func(d *decoder, s *storedStep) (Operation, error) {
		fields, err := d.fields(s)
		if err != nil {
			return nil, err
		}
		return loadCounted(func(n int) Operation { return LimitBy{n, fields} })(d, s)
	},
}

func (LimitBy) keyword() string { return "limit by" }
func (LimitBy) properties() Properties {
	return properties(Streaming, NeedsOrder, DropsRows, SameFields)
}
func (l LimitBy) inputs() []Input { return inputsOf(Compared, l.Fields) }
func (l LimitBy) validate() error {
	return cmp.Or(validateCount(l.Count), needsOne(l.Fields, errNoField))
}

func (l LimitBy) with(change func(Expr) Expr) Operation {
	return LimitBy{l.Count, mapped(l.Fields, change)}
}

func (l LimitBy) store(*encoder) storedStep {
	return storedStep{Count: &l.Count, Keys: mapped(l.Fields, textOf)}
}

func (l LimitBy) print(p *printer) {
	p.put("limit ", strconv.Itoa(l.Count), " by ")
	separated(p, l.Fields, ", ", (*printer).expr)
}
