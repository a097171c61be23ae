package plan

import "strconv"

// Tail keeps the last Count rows.
type Tail struct{ Count int }

var tailGrammar = countedGrammar("tail", func(n int) Operation { return Tail{n} })

func (Tail) keyword() string { return "tail" }

func (Tail) properties() Properties {
	return properties(Blocking, NeedsOrder, DropsRows, SameFields)
}

func (Tail) inputs() []Input                  { return nil }
func (t Tail) validate() error                { return validateCount(t.Count) }
func (t Tail) with(func(Expr) Expr) Operation { return t }
func (t Tail) print(p *printer)               { p.put("tail ", strconv.Itoa(t.Count)) }
func (t Tail) store(*encoder) storedStep      { return storedStep{Count: &t.Count} }
