package plan

// Select makes a flat row with one key for each column.
type Select struct{ Columns []Column }

var selectGrammar = grammar{
	keyword: "select",
	parse:   func(p *parser) Operation { return Select{list(p, (*parser).column)} },
	load: func(d *decoder, s *storedStep) (Operation, error) {
		columns, err := d.columns(s)
		return Select{columns}, err
	},
}

func (Select) keyword() string { return "select" }

func (Select) properties() Properties {
	return properties(Stateless, IgnoresOrder, KeepsRows, NewFields)
}

func (s Select) inputs() []Input                       { return columnInputs(Selected, s.Columns) }
func (s Select) validate() error                       { return needsOne(s.Columns, errNoField) }
func (s Select) with(change func(Expr) Expr) Operation { return Select{columnsWith(s.Columns, change)} }
func (s Select) store(*encoder) storedStep             { return storedStep{Keys: mapped(s.Columns, Column.String)} }

func (s Select) print(p *printer) {
	p.put("select ")
	putAll(p, s.Columns)
}
