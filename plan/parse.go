package plan

import (
	"strconv"
	"strings"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/syntax"
)

// A SyntaxError is a mistake at a place in the text of a query. Its message
// shows that place with a caret.
type SyntaxError = syntax.Error

type parser struct{ syntax.Cursor }

// parse reads the whole of text with rule.
func parse[T any](text, expected string, rule func(*parser) T) (T, error) {
	p := &parser{syntax.NewCursor(text)}
	result := rule(p)
	if err := p.Finish(expected); err != nil {
		var zero T
		return zero, err
	}
	return result, nil
}

// Parse reads the text of a query.
func Parse(text string) (Plan, error) {
	return parse(text, `"|" or the end of the query`, func(p *parser) (steps Plan) {
		for more := !p.AtEnd(); more; more = p.Symbol("|") {
			steps = p.stage(mem.Grow(steps, 1))
		}
		return steps
	})
}

// ParseCond reads a condition.
func ParseCond(text string) (Cond, error) {
	return parse(text, `"and", "or" or the end of the condition`, (*parser).cond)
}

// ParseSort reads what follows the word sort. An empty text gives an empty plan.
func ParseSort(text string) (Plan, error) {
	return parse(text, `"asc", "desc", "nulls", "," or the end`, func(p *parser) Plan {
		if p.AtEnd() {
			return nil
		}
		return list(p, (*parser).sortKey)
	})
}

// ParseColumn reads a field as Go code gives it, with an optional trailing " as name".
func ParseColumn(text string) (Column, error) {
	key, name := text, ""
	if at := strings.LastIndex(text, " as "); at >= 0 || strings.Contains(text, " AS ") {
		column, err := parse(text, "the end of the column", (*parser).column)
		if err == nil || at < 0 || strings.ContainsAny(text[at:], `"'`) || strings.TrimSpace(text[at:]) == "as" {
			return column, err
		}
		key, name = text[:at], strings.TrimSpace(text[at+len(" as "):])
	}
	f, err := field.Parse(key)
	if err != nil {
		return Column{}, err
	}
	return Column{Key: f.String(), Name: name}, nil
}

// ParseWeighted reads a field as Go code gives it, with an optional trailing "^weight".
func ParseWeighted(text string) (Weighted, error) {
	key, weight := text, 1.0
	if at := strings.LastIndexByte(text, '^'); at >= 0 && !strings.ContainsAny(text[at:], `"'`) {
		p := &parser{syntax.NewCursor(text)}
		p.Pos = max(p.Pos, at)
		key, weight = strings.TrimSpace(text[:at]), p.weight()
		if err := p.Finish("the end of the weight"); err != nil {
			return Weighted{}, err
		}
	}
	f, err := field.Parse(key)
	if err != nil {
		return Weighted{}, err
	}
	return Weighted{f.String(), weight}, nil
}

func list[T any](p *parser, rule func(*parser) T) []T { return appendList(nil, p, rule) }

func appendList[T any](items []T, p *parser, rule func(*parser) T) []T {
	for more := true; more; more = p.Symbol(",") {
		items = append(items, rule(p))
	}
	return items
}

// stage appends the steps of one stage.
func (p *parser) stage(steps Plan) Plan {
	var step Step
	switch {
	case p.atTest():
		step = Step{Kind: Where, Cond: p.cond()}
	case p.Keyword("sort"):
		return appendList(steps, p, (*parser).sortKey)
	case p.Keyword("limit"):
		step = Step{Kind: Limit, Count: p.count()}
	case p.Keyword("offset"):
		step = Step{Kind: Offset, Count: p.count()}
	case p.Keyword("select"):
		step = Step{Kind: Select, Columns: list(p, (*parser).column)}
	case p.Keyword("distinct"):
		step = Step{Kind: Distinct, Columns: list(p, func(p *parser) Column { return Column{Key: p.field()} })}
	case p.Keyword("stats"):
		step = p.groupedBy(list(p, (*parser).aggregate))
	case p.Keyword("search"):
		if step = (Step{Kind: Search, Text: p.Quoted()}); !p.Keyword("in") {
			p.Expected(`"in" and the fields to search`)
		}
		step.Fields = list(p, (*parser).weighted)
	case p.Call("tag"): // with no rules
		step.Kind = Tag
		p.Expect(")")
	case p.Keyword("tag"):
		step = Step{Kind: Tag, Rules: list(p, (*parser).rule)}
	case p.Keyword("count"):
		if p.Peek() == '(' {
			p.FailAt(p.Pos, "an aggregate follows the word stats, as in: stats count()")
		}
		step = p.groupedBy([]aggregate.Spec{aggregate.Count()})
	default:
		p.Keyword("where")
		step = Step{Kind: Where, Cond: p.cond()}
	}
	return append(steps, step)
}

func (p *parser) field() string { return field.Scan(&p.Cursor).String() }

func (p *parser) sortKey() Step {
	step := Step{Kind: Sort, Key: p.field()}
	step.Order.Descending = !p.Keyword("asc") && p.Keyword("desc")
	if p.Keyword("nulls") {
		if step.Order.NullsFirst = p.Keyword("first"); !step.Order.NullsFirst && !p.Keyword("last") {
			p.Expected(`"first" or "last"`)
		}
	}
	return step
}

func (p *parser) count() int {
	start := p.Skip()
	n, err := strconv.Atoi(p.Word())
	if err != nil || n < 0 || p.Adjacent(".") {
		p.FailAt(start, "expected a whole number of rows, 0 or more")
	}
	return n
}

func (p *parser) column() Column { return Column{Key: p.field(), Name: p.alias()} }

func (p *parser) weighted() Weighted { return Weighted{Key: p.field(), Weight: p.weight()} }

func (p *parser) weight() float64 {
	if !p.Symbol("^") {
		return 1
	}
	weight, _ := p.Number().Float()
	return weight
}

func (p *parser) rule() Rule {
	tag := p.Quoted()
	if !p.Keyword("when") {
		p.Expected(`"when" and a condition`)
	}
	return Rule{tag, p.cond()}
}

func (p *parser) alias() (name string) {
	if !p.Keyword("as") {
		return ""
	}
	start := p.Skip()
	if p.AtString() {
		name = p.Quoted()
	} else {
		name = p.Word()
	}
	if name == "" {
		p.FailAt(start, "expected a name")
	}
	return name
}

func (p *parser) aggregate() aggregate.Spec {
	start := p.Skip()
	spec := aggregate.Spec{Func: aggregate.Func(strings.ToLower(p.Word()))}
	if spec.Func == "" {
		p.Expected("an aggregate such as count() or avg(field)")
	}
	if p.Expect("("); p.Peek() != ')' {
		spec.Field = p.field()
	}
	if spec.Func == aggregate.FuncPercentile {
		p.Expect(",")
		spec.Percent, _ = p.Number().Float()
	}
	p.Expect(")")
	if err := spec.Validate(); err != nil {
		p.FailAt(start, "%v", err)
	}
	return spec.As(p.alias())
}

func (p *parser) groupedBy(aggregates []aggregate.Spec) Step {
	step := Step{Kind: Stats, Aggregates: aggregates}
	if p.Keyword("by") {
		step.Columns = list(p, (*parser).column)
	}
	return step
}
