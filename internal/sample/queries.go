package sample

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// functions lists what a query can call. One that is repeated is drawn more often.
// "timebucket" is bucket with a duration.
var functions = []string{"number", "datetime", "duration", "bucket", "timebucket", "len", "text", "text", "json", "lower"}

// aggregates lists what stats can compute. One that is repeated is drawn more often.
var aggregates = []string{"count", "count", "count_distinct", "sum", "sum", "avg", "min", "max", "percentile", "first"}

// AggregateNames returns the name of each aggregate once.
func AggregateNames() []string { return slices.Compact(slices.Clone(aggregates)) }

// steps lists the steps of a query. One that is repeated is drawn more often.
var steps = []string{
	"where", "where", "where", "sort", "sort", "sort", "limit", "offset", "tail",
	"select", "select", "distinct", "stats", "stats", "search", "search", "tag", "tag",
}

// Query draws a valid query about the rows that Rows draws.
func (g Gen) Query() Query {
	topics := g.topics()
	var marks []topic // which search and tag have made
	return several(g, 1, 4, func() Step {
		step := Step{Kind: Pick(g, steps...)}
		var made result
		switch step.Kind {
		case "where":
			step.Cond = g.cond(topics, 2)
		case "sort":
			step.Keys = several(g, 1, 2, func() SortKey { return g.sortKey(topics) })
		case "search":
			step.Text, step.Fields = g.searchText(), several(g, 1, 3, func() Weighted { return g.searched(topics) })
			marks = append(marks, topic{field: Field{Path: split("$score")}, value: func() any { return Pick(g, 0.2, 0.5, 0.75, 1) }})
		case "tag":
			step.Rules = g.rules(topics, Pick(g, 2, 8))
			marks = append(marks, topic{field: Field{Path: split(Pick(g, "$tags", "$tags", "$tags.0"))}, value: func() any { return g.tag() },
				functions: []string{"", "", "len"}, inside: []topic{{value: func() any { return g.tag() }}}})
		case "limit", "tail":
			step.Count = g.Rand.IntN(8)
		case "offset":
			step.Count = g.Rand.IntN(3)
		case "distinct":
			step.Columns = several(g, 1, 2, func() Column { return Column{Field: g.field(topics).field} })
		case "select":
			step.Columns = several(g, 1, 4, func() Column { return g.column(topics, &made) })
		case "stats":
			step.Columns = several(g, 0, 2, func() Column { return g.column(topics, &made) })
			step.Aggregates = several(g, 1, 3, func() Aggregate { return g.aggregate(topics, &made) })
		}
		if made.topics != nil {
			topics = made.topics
		}
		if step.Kind == "stats" {
			marks = nil
		}
		topics = slices.Concat(topics, slices.Repeat(marks, 1+len(topics)/4))
		return step
	})
}

// StatsOverArrays draws a stats step, perhaps after selects, whose fields mostly go through arrays.
func (g Gen) StatsOverArrays() (q Query) {
	topics := slices.DeleteFunc(g.topics(), func(t topic) bool {
		return len(t.field.Path) > 0 && !slices.Contains([]string{"items", "list", "log"}, t.field.Path[0].Key)
	})
	for range g.Rand.IntN(3) {
		var made result
		q = append(q, Step{Kind: "select", Columns: several(g, 2, 4, func() Column { return g.column(topics, &made) })})
		topics = made.topics
		if g.oneIn(2) {
			inner := Pick(g, topics...)
			inner.field.Path = append(slices.Clip(inner.field.Path), split(Pick(g, "n", "s"))...)
			topics = append(topics, inner)
		}
	}
	var made result
	return append(q, Step{
		Kind:       "stats",
		Columns:    several(g, 1, 2, func() Column { return g.column(topics, &made) }),
		Aggregates: several(g, 1, 2, func() Aggregate { return g.aggregate(topics, &made) }),
	})
}

func (g Gen) searchText() string {
	return strings.Join(several(g, 0, 2, func() string {
		return Pick(g, "a", "a", "b", "B", "ab", "s", "k", "é", "ln", "0", "1", "12", "er", "th")
	}), " ")
}

func (g Gen) searched(topics []topic) Weighted {
	t := g.field(topics)
	if gives := t.field.gives(); gives != "string" && (gives != "" || !is[string](t.value()) && !g.oneIn(4)) {
		t = g.call(t, "text")
	}
	return Weighted{t.field, Pick(g, 1, 1, 2, 0.3)}
}

func (g Gen) tag() string { return Pick(g, "a", "b", "c", "d", "e f", "é") }

// Rules draws up to most rules. They ask about a few fields, so that they have much in common.
func (g Gen) Rules(most int) []Rule {
	all := g.topics()
	return g.rules(several(g, 1, 3, func() topic { return Pick(g, all...) }), most)
}

func (g Gen) rules(topics []topic, most int) []Rule {
	return several(g, 1, most, func() Rule { return Rule{g.tag(), g.cond(topics, g.Rand.IntN(3))} })
}

// Cond draws a valid condition on the rows that Rows draws.
func (g Gen) Cond() Cond { return g.cond(g.topics(), 2) }

// SortKey draws a key to sort the rows that Rows draws by.
func (g Gen) SortKey() SortKey { return g.sortKey(g.topics()) }

func (g Gen) sortKey(topics []topic) SortKey {
	return SortKey{g.field(topics).field, g.oneIn(2), g.oneIn(4)}
}

// A result collects the columns of a select or stats, which are all that later steps can read.
type result struct {
	names  []string
	topics []topic
}

// add takes a column that would be called name, and returns another name for it if it needs or happens to get one.
func (r *result) add(g Gen, name string, field *Field, holds topic) (as string) {
	rename := field != nil && len(field.Path) == 0 || name == "" || g.oneIn(4)
	for n := 0; rename && as == "" || slices.Contains(r.names, name); n++ {
		as = fmt.Sprint("c", n)
		name = as
	}
	path := Path{{Key: name, Style: Quoted}}
	if dotted := split(name); g.oneIn(2) && (Column{Field: Field{Path: dotted}}).Name() == name {
		path = dotted
	}
	holds.field, holds.functions = Field{Path: path}, nil
	r.names, r.topics = append(r.names, name), append(r.topics, holds)
	return as
}

func (g Gen) column(topics []topic, made *result) Column {
	t := g.field(topics)
	c := Column{Field: t.field}
	c.As = made.add(g, c.Name(), &c.Field, t)
	return c
}

func (g Gen) aggregate(topics []topic, made *result) Aggregate {
	a := Aggregate{Func: Pick(g, aggregates...)}
	t := g.field(topics)
	if a.Func != "count" && a.Func != "count_distinct" && a.Func != "first" {
		// Look a few times for a field that will not make most rows bad.
		for tries := 0; tries < 5 && !isNumber(t.value()) && (t.field.gives() != "time" || a.Func[0] != 'm'); tries++ {
			t = g.field(topics)
		}
	}
	if a.Func != "count" || g.oneIn(2) {
		a.Field = &t.field
	}
	if a.Func == "percentile" {
		a.Percent = Pick(g, 0, 25, 50, 50, 90, 99, 99.9, 100)
	}
	gives := topic{value: g.Number}
	if a.Func == "first" {
		gives = t
	}
	a.As = made.add(g, a.Name(), a.Field, gives)
	return a
}

// field picks a topic and puts functions around it: mostly one that suits it, at times any.
func (g Gen) field(topics []topic) topic {
	t := Pick(g, topics...)
	if t.functions != nil {
		t = g.call(t, Pick(g, t.functions...))
	}
	if g.oneIn(8) {
		t = g.call(t, Pick(g, functions...))
	}
	return t
}

func (g Gen) call(t topic, name string) topic {
	r := Function{Name: name}
	switch name {
	case "":
		return t
	case "datetime":
		r.Arg = Pick[any](g, nil, nil, nil, nil, nil, "s", "ms", "us", "ns", "Europe/Oslo", "Europe/Oslo", "America/St_Johns")
	case "timebucket":
		if g.oneIn(2) {
			t = g.call(t, "datetime")
		}
		r = Function{Name: "bucket", Arg: Pick(g, 500*time.Millisecond, 5*time.Minute, time.Hour, 2*time.Hour, 24*time.Hour, 7*24*time.Hour)}
	case "bucket":
		r.Arg = Pick[any](g, 1, 2, 100, 0.1, 2.5)
	}
	t.field.Functions = append(slices.Clip(t.field.Functions), r)
	if value, ok := map[string]func() any{"number": g.Number, "string": g.word, "time": g.moment}[t.field.gives()]; ok {
		t.value, t.inside = value, nil
	}
	return t
}

// gives returns the one kind that the field's functions leave, or "" if it can be any.
func (f Field) gives() string {
	if len(f.Functions) == 0 {
		return ""
	}
	last := f.Functions[len(f.Functions)-1]
	_, timed := last.Arg.(time.Duration)
	switch {
	case last.Name == "json":
		return ""
	case last.Name == "text" || last.Name == "lower":
		return "string"
	case last.Name == "datetime" || timed:
		return "time"
	}
	return "number"
}
