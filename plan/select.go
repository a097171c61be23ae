package plan

import "strings"

// Select makes a flat row with one key for each column.
type Select struct{ Columns []Column }

var selectGrammar = grammar{
	keyword:        "select",
	takesIndexedIn: true,
	parse:          parseSelect,
	load: func(d *decoder, s *storedStep) (Operation, error) {
		columns, err := d.columns(s)
		return Select{columns}, err
	},
}

func parseSelect(p *parser) Operation {
	start := p.Pos
	isLikeCall := strings.HasPrefix(p.Rest(), "(")
	columns := list(p, (*parser).column)
	if isLikeCall && len(columns) == 1 && columns[0].Name == "" && IsCondition(columns[0].Field) { // as in jq, where it filters
		p.FailAt(start, "select makes columns; to keep the rows that meet a condition, write the condition alone")
	}
	return Select{columns}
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
