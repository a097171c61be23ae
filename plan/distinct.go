package plan

// Distinct keeps the first row for each combination of the fields' values.
type Distinct struct{ Fields []Expr }

var distinctGrammar = grammar{
	keyword:        "distinct",
	takesIndexedIn: true,
	parse:          func(p *parser) Operation { return Distinct{list(p, (*parser).expr)} },
	load: func(d *decoder, s *storedStep) (Operation, error) {
		fields, err := d.fields(s)
		return Distinct{fields}, err
	},
}

func (Distinct) keyword() string { return "distinct" }

func (Distinct) properties() Properties {
	return properties(Streaming, KeepsFirst, DropsRows, SameFields)
}

func (d Distinct) inputs() []Input { return inputsOf(Compared, d.Fields) }

func (d Distinct) validate() error                       { return needsOne(d.Fields, errNoField) }
func (d Distinct) with(change func(Expr) Expr) Operation { return Distinct{mapped(d.Fields, change)} }
func (d Distinct) store(*encoder) storedStep             { return storedStep{Keys: mapped(d.Fields, textOf)} }

func (d Distinct) print(p *printer) {
	p.put("distinct ")
	separated(p, d.Fields, ", ", (*printer).expr)
}
