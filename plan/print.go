package plan

import (
	"slices"
	"strings"
)

type printer struct {
	strings.Builder
	beyondJSON bool // a value was printed that JSON cannot hold
}

func printed(write func(*printer)) string {
	var p printer
	write(&p)
	return p.String()
}

// String returns the text of the query.
func (p Plan) String() string {
	var text printer
	for i, s := range p {
		if i > 0 && s.Continues(p[i-1]) {
			text.put(",", strings.TrimPrefix(s.String(), s.Keyword()))
			continue
		}
		if i > 0 {
			text.put(" | ")
		}
		text.put(s.String())
	}
	return text.String()
}

// Continues reports whether the step is written after a comma in the one before it, as a further sort key is.
func (s Step) Continues(before Step) bool {
	return s.HasOperation() && before.HasOperation() && slices.ContainsFunc(grammars, func(g grammar) bool {
		return g.repeats && g.keyword == s.Keyword() && g.keyword == before.Keyword()
	})
}

// String returns the text of the step.
func (s Step) String() string {
	if !s.HasOperation() {
		return ""
	}
	return printed(s.Operation.print)
}

func (p Path) String() string {
	if p.parsedPath == nil {
		return "."
	}
	return p.text
}

func (l Literal) String() string    { return printed(l.print) }
func (c Call) String() string       { return printed(c.print) }
func (t Test) String() string       { return printed(t.print) }
func (l Logical) String() string    { return printed(l.print) }
func (q Quantifier) String() string { return printed(q.print) }
func (f Predicate) String() string  { return printed(f.print) }
func (u Untrusted) String() string  { return printed(u.print) }

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func separated[T any](p *printer, items []T, separator string, write func(*printer, T)) {
	for i, item := range items {
		if i > 0 {
			p.put(separator)
		}
		write(p, item)
	}
}

// expr prints nothing for nil.
func (p *printer) expr(e Expr) {
	if e != nil {
		e.print(p)
	}
}

func textOf(e Expr) string { return printed(func(p *printer) { p.expr(e) }) }

func (p Path) print(to *printer)     { to.put(p.String()) }
func (Predicate) print(p *printer)   { p.put("<func>") }
func (u Untrusted) print(p *printer) { p.expr(u.Cond) }

func (t Test) print(p *printer) {
	bounds, _ := t.Value().([]any)
	switch {
	case t.Op == Exists:
		p.put("exists(", textOf(t.Field), ")")
	case t.Op == Between && len(bounds) == 2:
		p.put(textOf(t.Field), " between ")
		separated(p, bounds, " and ", (*printer).operand)
	default:
		p.put(textOf(t.Field), " ", string(t.Op), " ")
		p.expr(t.Operand)
	}
	if t.IgnoreCase {
		p.put(" ignorecase")
	}
}

func (l Logical) print(p *printer) {
	switch {
	case l.Op == Not:
		p.put("not ")
	case len(l.Conds) == 0:
		p.put(string(l.Op), "()")
	}
	separated(p, l.Conds, " "+string(l.Op)+" ", func(p *printer, inner Expr) {
		if NeedsParens(inner, l.Op) {
			p.put("(")
			defer p.put(")")
		}
		p.expr(inner)
	})
}

func (q Quantifier) print(p *printer) {
	p.put(string(q.Op), "(", textOf(q.Field))
	if q.Cond != nil {
		p.put(", ")
		p.expr(q.Cond)
	}
	p.put(")")
}
