package plan

// Where keeps the rows that meet a condition.
type Where struct{ Cond Expr }

var whereGrammar = grammar{
	keyword:        "where",
	takesIndexedIn: true,
	usage:          "CONDITION",
	parse:          func(p *parser) Operation { return Where{p.cond()} },
	load: func(d *decoder, s *storedStep) (Operation, error) {
		cond, err := d.cond(take(&s.storedCond))
		return Where{cond}, err
	},
}

func (Where) keyword() string { return "where" }

func (Where) properties() Properties {
	return properties(Stateless, IgnoresOrder, DropsRows, SameFields)
}

func (w Where) inputs() []Input                       { return []Input{{Role: Filter, Expr: w.Cond}} }
func (Where) validate() error                         { return nil }
func (w Where) with(change func(Expr) Expr) Operation { return Where{change(w.Cond)} }
func (w Where) print(p *printer)                      { p.expr(w.Cond) }
func (w Where) store(e *encoder) storedStep           { return storedStep{storedCond: e.cond(w.Cond)} }
