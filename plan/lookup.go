package plan

import (
	"errors"

	"github.com/winnow/winnow/internal/syntax"
)

// Lookup sets the field Name to the row of a table whose Key equals what Field gives.
type Lookup struct {
	Table Param
	Field Expr
	Key   Path
	Name  string
}

var lookupGrammar = grammar{keyword: "lookup", usage: "lookup :TABLE on FIELD == KEY as NAME", parse: parseLookup, load: loadLookup}

func parseLookup(p *parser) Operation {
	const form = ", as in: lookup :users on user_id == id as user"
	var l Lookup
	if !p.Symbol(":") {
		p.Expected("a table" + form)
	}
	l.Table = p.param()
	if !p.Keyword("on") {
		p.Expected(`"on"` + form)
	}
	l.Field = p.sum()
	if !p.Symbol("==") && !p.Symbol("=") {
		p.Expected(`"=="` + form)
	}
	if p.Peek() == '.' && syntax.LeadingWord(p.Rest()[1:]) != "" {
		p.Pos++ // as on the right of a test
	}
	l.Key = p.target()
	l.Name = p.alias()
	if l.Name == "" {
		p.Expected(`"as" and a name` + form)
	}
	return l
}

func loadLookup(d *decoder, s *storedStep) (Operation, error) {
	table := take(&s.Table)
	f, err := d.parser(take(&s.Expr)).wholeField()
	if err != nil {
		return nil, err
	}
	key, err := d.path(take(&s.Key))
	return Lookup{Param{table, d.names.Params[table].given}, f, key, take(&s.Name)}, err
}

func (Lookup) keyword() string { return "lookup" }
func (Lookup) properties() Properties {
	return properties(Stateless, IgnoresOrder, KeepsRows, ChangesFields)
}

func (l Lookup) inputs() []Input {
	return []Input{{Role: LookedUp, Expr: l.Field}, {Role: TableKey, Expr: l.Key}, {Role: Table, Expr: l.Table}, named(l.Name)}
}

func (l Lookup) validate() error {
	if l.Name == "" {
		return errors.New("it needs a name")
	}
	return l.Table.Validate()
}

func (l Lookup) with(change func(Expr) Expr) Operation {
	return Lookup{change(l.Table).(Param), change(l.Field), l.Key, l.Name}
}

func (l Lookup) print(p *printer) {
	p.put("lookup ", l.Table.String(), " on ")
	p.within(l.Field, ofSum)
	p.put(" == ", l.Key.String(), aliasText(l.Name))
}

func (l Lookup) store(*encoder) storedStep {
	return storedStep{storedCond: storedCond{Key: l.Key.String(), Expr: textOf(l.Field)}, Table: l.Table.Name, Name: l.Name}
}
