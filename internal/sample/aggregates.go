package sample

import "slices"

// aggregates lists what stats can compute. One that is repeated is drawn more often.
var aggregates = []string{
	"count", "count", "count", "count_distinct", "sum", "sum", "avg", "min", "max", "percentile", "percentile", "stddev",
	"first", "last", "list", "list_distinct", "min_by", "max_by",
}

// AggregateNames returns the name of each aggregate once.
func AggregateNames() []string { return slices.Compact(slices.Clone(aggregates)) }

// stats draws the step, with so many keys at least, and returns the topics of its result.
func (g Gen) stats(topics []topic, leastKeys int) (Step, []topic) {
	var made result
	step := Step{Kind: "stats", Spelling: g.spelling()}
	step.Columns = several(g, leastKeys, 2, func() Column { return made.add(g, g.field(topics)) })
	keys := slices.Clone(made.topics)
	step.Aggregates = several(g, 1, 3, func() Column {
		if g.oneIn(4) {
			return made.add(g, g.overAggregates(topics, keys))
		}
		column := made.add(g, g.aggregate(topics))
		if last := &made.topics[len(made.topics)-1]; column.As == "" && g.oneIn(3) {
			last.field.Written = column.Field.String()
		}
		return column
	})
	return step, made.topics
}

// overAggregates draws an expression of aggregates, and perhaps of the group's keys.
func (g Gen) overAggregates(topics, keys []topic) topic {
	parts := append(several(g, 2, 3, func() topic { return g.aggregate(topics) }), keys...)
	for {
		if t := g.expr(parts, 1); has(t.field, func(e Expr) bool { return e.Aggregate != nil }) {
			return t
		}
	}
}

func (g Gen) aggregate(topics []topic) topic {
	a := &Aggregate{Func: Pick(g, aggregates...), Spelling: g.spelling()}
	t := g.field(topics)
	made := g.giving(numbers, Expr{Aggregate: a})
	switch a.Func {
	case "count":
		a.Args = Pick(g, nil, nil, []Expr{t.field}, []Expr{g.truth(topics, 1).field})
	case "count_distinct":
		a.Args = []Expr{t.field}
	case "sum", "avg", "stddev":
		a.Args = []Expr{g.holding(numbers, topics, 1).field}
	case "percentile":
		a.Args, a.Percent = []Expr{g.holding(numbers, topics, 1).field}, Pick(g, 0, 25, 50, 50, 90, 99, 99.9, 100)
	case "min", "max":
		t = g.ordered(topics)
		a.Args, made = []Expr{t.field}, g.oneOf(t, made.field)
	case "min_by", "max_by":
		a.Args, made = []Expr{t.field, g.ordered(topics).field}, g.oneOf(t, made.field)
	default:
		a.Args, made = []Expr{t.field}, g.oneOf(t, made.field)
	}
	return made
}

// ordered draws a field that has a least and a greatest value.
func (g Gen) ordered(topics []topic) topic {
	if g.oneIn(5) {
		return g.call(g.converted(topics), "text")
	}
	return g.holding(Pick(g, numbers, numbers, times), topics, 1)
}
