package plan

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/semantics"
)

type printer struct {
	strings.Builder
	beyondJSON bool // a value was printed that JSON cannot hold
}

func printed[T any](rule func(*printer, T), node T) string {
	var p printer
	rule(&p, node)
	return p.String()
}

// String returns the text of the query.
func (p Plan) String() string { return printed((*printer).plan, p) }

// String returns the text of the step.
func (s Step) String() string { return printed((*printer).step, s) }

// String returns the text of the condition.
func (c Cond) String() string { return printed((*printer).cond, c) }

// String returns the text of the column.
func (c Column) String() string { return printed((*printer).column, c) }

func (p *printer) put(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func separated[T any](p *printer, items []T, separator string, rule func(*printer, T)) {
	for i, item := range items {
		if i > 0 {
			p.put(separator)
		}
		rule(p, item)
	}
}

func (p *printer) plan(steps Plan) {
	for i, s := range steps {
		switch {
		case i > 0 && s.Kind == Sort && steps[i-1].Kind == Sort:
			p.put(", ")
			p.sortKey(s)
			continue
		case i > 0:
			p.put(" | ")
		}
		p.step(s)
	}
}

func (p *printer) step(s Step) {
	if s.Kind == Where {
		p.cond(s.Cond)
		return
	}
	p.put(string(s.Kind), " ")
	switch s.Kind {
	case Sort:
		p.sortKey(s)
	case Limit, Offset:
		p.put(strconv.Itoa(s.Count))
	case Search:
		p.put(syntax.Quote(s.Text), " in ")
		separated(p, s.Fields, ", ", (*printer).weighted)
	case Tag:
		if separated(p, s.Rules, ", ", (*printer).rule); len(s.Rules) == 0 {
			p.put("()")
		}
	case Stats:
		if separated(p, s.Aggregates, ", ", (*printer).aggregate); len(s.Columns) > 0 {
			p.put(" by ")
		}
	}
	separated(p, s.Columns, ", ", (*printer).column)
}

func (p *printer) sortKey(s Step) {
	if p.put(field.Canonical(s.Key)); s.Order.Descending {
		p.put(" desc")
	}
	if s.Order.NullsFirst {
		p.put(" nulls first")
	}
}

func (p *printer) column(c Column) {
	p.put(field.Canonical(c.Key))
	p.alias(c.Name)
}

func (p *printer) weighted(w Weighted) {
	if p.put(field.Canonical(w.Key)); w.Weight != 1 {
		p.put("^", syntax.FormatNumber(semantics.Float(w.Weight)))
	}
}

func (p *printer) rule(r Rule) {
	p.put(syntax.Quote(r.Tag), " when ")
	p.cond(r.When)
}

func (p *printer) alias(name string) {
	if syntax.IsWord(name) {
		p.put(" as ", name)
	} else if name != "" {
		p.put(" as ", syntax.Quote(name))
	}
}

func (p *printer) aggregate(a aggregate.Spec) {
	if p.put(string(a.Func), "(", field.Canonical(a.Field)); a.Func == aggregate.FuncPercentile {
		p.put(", ", syntax.FormatNumber(semantics.Float(a.Percent)))
	}
	p.put(")")
	p.alias(a.Name)
}

func (p *printer) cond(c Cond) {
	child := func(p *printer, inner Cond) {
		if inner.NeedsParens(c.Op) {
			p.put("(")
			defer p.put(")")
		}
		p.cond(inner)
	}
	bounds, _ := c.Value.([]any)
	switch {
	case c.Op == Func:
		p.put("<func>")
	case c.Op == Not:
		p.put("not ")
		separated(p, c.Conds, ", ", child)
	case (c.Op == And || c.Op == Or) && len(c.Conds) > 0:
		separated(p, c.Conds, " "+string(c.Op)+" ", child)
	case c.Op == Between && len(bounds) == 2:
		p.put(field.Canonical(c.Key), " between ")
		separated(p, bounds, " and ", (*printer).operand)
	case c.Op.TakesValue():
		p.put(field.Canonical(c.Key), " ", string(c.Op), " ")
		p.operand(c.Value)
	default:
		p.put(string(c.Op), "(", field.Canonical(c.Key))
		for _, inner := range c.Conds {
			p.put(", ")
			p.cond(inner)
		}
		p.put(")")
	}
	if c.IgnoreCase {
		p.put(" ignorecase")
	}
}

func (p *printer) operand(operand any) {
	elements, isList := operand.([]any)
	if !isList {
		p.element(operand)
		return
	}
	p.put("[")
	separated(p, elements, ", ", (*printer).element)
	p.put("]")
}

func (p *printer) element(element any) {
	now, isNow := element.(Now)
	switch v := semantics.Of(element); {
	case isNow && now.Offset < 0:
		p.put("now-", syntax.FormatDuration(-now.Offset))
	case isNow && now.Offset > 0:
		p.put("now+", syntax.FormatDuration(now.Offset))
	case isNow:
		p.put("now")
	case v.Check() != nil:
		p.put("<no JSON form>")
	default:
		p.value(v)
		return
	}
	p.beyondJSON = true
}

func (p *printer) value(v semantics.Value) {
	switch v.Kind() {
	case semantics.KindString:
		p.quoted(v.Str())
	case semantics.KindTime:
		p.put(`datetime("`, semantics.ReadText(v).Str(), `")`)
		p.beyondJSON = true
	case semantics.KindNumber:
		p.number(v)
	case semantics.KindBool:
		p.put(semantics.ReadText(v).Str())
	case semantics.KindArray:
		p.put("[")
		separated(p, slices.Collect(v.Elements), ", ", (*printer).value)
		p.put("]")
	case semantics.KindObject:
		members := maps.Collect(v.Members)
		p.put("{")
		separated(p, slices.Sorted(maps.Keys(members)), ", ", func(p *printer, key string) {
			p.quoted(key)
			p.put(": ")
			p.value(members[key])
		})
		p.put("}")
	default:
		p.put("null")
	}
}

func (p *printer) quoted(s string) {
	p.put(syntax.Quote(s))
	p.beyondJSON = p.beyondJSON || !utf8.ValidString(s)
}

func (p *printer) number(v semantics.Value) {
	text := syntax.FormatNumber(v)
	if f, _ := v.Float(); math.IsNaN(f) || math.IsInf(f, 0) {
		p.beyondJSON = true
	} else if !v.IsInteger() && !strings.ContainsAny(text, ".e") {
		text = strconv.FormatFloat(f, 'e', -1, 64) // a large float stays a float
	}
	p.put(text)
}
