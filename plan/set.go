package plan

import "strings"

// Set adds or replaces one field, and keeps the rest.
type Set struct {
	Target Path
	Value  Expr
}

var setGrammar = grammar{
	keyword: "set",
	usage:   "set PATH = VALUE",
	repeats: true,
	parse: func(p *parser) Operation {
		target := p.target()
		if !p.Symbol("=") {
			p.Expected(`"=" and a value, as in: set total = price * qty`)
		}
		return Set{target, p.asValue((*parser).expr)}
	},
	load: func(d *decoder, s *storedStep) (Operation, error) {
		target, err := d.path(take(&s.Key))
		if err != nil {
			return nil, err
		}
		value, err := d.parser(take(&s.Expr)).wholeField()
		return Set{target, value}, err
	},
}

// target takes a path where nothing else can stand.
func (p *parser) target() Path {
	start := p.Skip()
	if strings.HasPrefix(p.Rest(), "-") {
		p.FailAt(start, `expected a path; a key that begins with - is written ["-key"]`)
	}
	path := p.path()
	if p.Adjacent("(") {
		p.FailAt(start, "expected a path, not a call")
	}
	return path
}

func (d *decoder) path(text string) (Path, error) {
	return parse(d.parser(text), "the end of the path", (*parser).target)
}

func (Set) keyword() string { return "set" }
func (Set) properties() Properties {
	return properties(Stateless, IgnoresOrder, KeepsRows, ChangesFields)
}
func (s Set) inputs() []Input {
	return []Input{{Role: Assigned, Expr: s.Value}, {Role: Target, Expr: s.Target}}
}
func (Set) validate() error                         { return nil }
func (s Set) with(change func(Expr) Expr) Operation { return Set{s.Target, change(s.Value)} }
func (s Set) print(p *printer) {
	p.put("set ", afterKeyword(s.Target.String()), " = ", textOf(s.Value))
}

func (s Set) store(*encoder) storedStep {
	return storedStep{storedCond: storedCond{Key: s.Target.String(), Expr: textOf(s.Value)}}
}
