package sample

import (
	"fmt"
	"slices"
	"strings"
)

// steps lists the steps of a query. One that is repeated is drawn more often.
var steps = []string{
	"where", "where", "where", "where", "sort", "sort", "sort", "sort", "sort", "limit", "limit", "offset", "tail",
	"select", "select", "select", "distinct", "stats", "stats", "stats", "search", "search", "tag", "tag",
	"set", "set", "keep", "drop", "unnest", "unnest", "lookup",
}

// Query draws a valid query about the rows that Rows draws.
func (g Gen) Query() Query {
	return g.QueryOf(several(g, 1, 4, func() string { return Pick(g, steps...) })...)
}

// QueryOf draws a valid query with the given kinds of step. Where a kind cannot follow, a set takes its place.
func (g Gen) QueryOf(kinds ...string) (q Query) {
	topics := g.topics()
	var marks []topic // which search and tag have made
	for _, kind := range kinds {
		var step Step
		step, topics = g.step(kind, topics)
		switch kind {
		case "search":
			marks = append(marks, at("$score", func() any { return Pick(g, 0.2, 0.5, 0.75, 1) }))
		case "tag":
			tags := at(Pick(g, "$tags", "$tags", "$tags.0"), func() any { return g.tag() }, "", "", "len")
			tags.inside = []topic{at("", tags.value)}
			marks = append(marks, tags)
		case "stats":
			marks = nil
		}
		q, topics = append(q, step), slices.Concat(topics, slices.Repeat(marks, 1+len(topics)/4))
	}
	return q
}

// step draws one of a kind, and returns the topics after it.
func (g Gen) step(kind string, topics []topic) (Step, []topic) {
	step := Step{Kind: kind, Spelling: g.spelling()}
	key := func() Column { return Column{Field: g.field(topics).field} }
	switch kind {
	case "where":
		step.Cond = g.cond(topics, 2)
		if g.oneIn(16) {
			alone := Cond{Op: "string", Operands: []any{Pick(g, "a", "B", "é", "1", "TRUE", "k")}}
			step.Cond = Pick(g, alone, Cond{Op: "and", Conds: []Cond{alone, step.Cond}}, Cond{Op: "not", Conds: []Cond{alone}})
		}
	case "sort":
		step.Keys = several(g, 1, 2, func() SortKey { return g.sortKey(topics) })
	case "search":
		step.Text, step.Fields = g.searchText(), several(g, 1, 3, func() Weighted { return g.searched(topics) })
	case "tag":
		step.Rules = g.rules(topics, Pick(g, 2, 8))
	case "limit":
		step.Count = g.Rand.IntN(8)
		if g.oneIn(2) {
			step.Count, step.Columns = Pick(g, 1, 1, 2, 3), several(g, 1, 2, key)
		}
	case "tail":
		step.Count = g.Rand.IntN(8)
	case "offset":
		step.Count = g.Rand.IntN(3)
	case "distinct":
		step.Columns = several(g, 1, 2, key)
	case "select":
		var made result
		step.Columns = several(g, 1, 4, func() Column { return made.add(g, g.field(topics)) })
		return step, made.topics
	case "stats":
		return g.stats(topics, 0)
	case "set":
		return g.set(topics)
	case "keep", "drop":
		return g.keepOrDrop(kind, topics)
	case "unnest":
		return g.unnest(topics)
	case "lookup":
		return g.lookup(topics)
	}
	return step, topics
}

func (g Gen) spelling() int { return g.Rand.IntN(12) }

// overArrays returns the topics that mostly go through arrays.
func (g Gen) overArrays() []topic {
	return only(append(g.topics(), at("items.n", g.Number), at("items.s", g.word)), func(t topic) bool {
		path, _ := t.field.Base()
		return len(path) == 0 || slices.Contains([]string{"items", "list", "log"}, path[0].Key)
	})
}

// StatsOverArrays draws a stats step, perhaps after selects or sets, whose fields mostly go through arrays.
func (g Gen) StatsOverArrays() (q Query) {
	topics := g.overArrays()
	var step Step
	for range g.Rand.IntN(3) {
		step, topics = g.step(Pick(g, "select", "select", "set"), topics)
		q = append(q, step)
		if inner := Pick(g, topics...); g.oneIn(2) && inner.field.IsPath() {
			inner.field.Path = append(slices.Clip(inner.field.Path), split(Pick(g, "n", "s"))...)
			topics = append(topics, inner)
		}
	}
	step, _ = g.stats(topics, 1)
	return append(q, step)
}

// Computation draws a select of one expression that is more than a function of a path.
func (g Gen) Computation() Query {
	topics := Pick(g, g.topics, g.topics, g.overArrays)()
	return Query{{Kind: "select", Columns: []Column{{g.expr(topics, Pick(g, 1, 1, 2)).field, "x"}}}}
}

func (g Gen) searchText() string {
	return strings.Join(several(g, 0, 2, func() string {
		return Pick(g, "a", "a", "b", "B", "ab", "s", "k", "é", "ln", "0", "1", "12", "er", "th")
	}), " ")
}

func (g Gen) searched(topics []topic) Weighted {
	t := g.field(topics)
	if t.gives != texts && (t.gives != anyKind || !is[string](t.value()) && !g.oneIn(4)) {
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

// Field draws a path, or functions of one, that has no value in a row which lacks the path.
func (g Gen) Field() Expr {
	for {
		if e := g.converted(g.topics()).field; !has(e, func(part Expr) bool { return part.Func == "cidr" }) {
			return e
		}
	}
}

// SortKey draws a key to sort the rows that Rows draws by.
func (g Gen) SortKey() SortKey { return g.sortKey(g.topics()) }

func (g Gen) sortKey(topics []topic) SortKey {
	t := g.field(topics)
	isText := t.gives == texts || t.gives == anyKind && is[string](t.value())
	return SortKey{t.field, g.oneIn(2), g.oneIn(4), isText && g.oneIn(3), isText && g.oneIn(3), g.spelling()}
}

// A result collects the columns of a select or stats, which are all that later steps can read.
type result struct {
	names  []string
	topics []topic
}

// add returns the column of a topic, which has another name if it needs or happens to get one.
func (r *result) add(g Gen, t topic) Column {
	c := Column{Field: t.field}
	rename := c.Name() == "" || g.oneIn(4)
	for n := 0; rename && c.As == "" || slices.Contains(r.names, c.Name()); n++ {
		c.As = fmt.Sprint("c", n)
	}
	name := c.Name()
	path := Path{{Key: name, Style: Quoted}}
	if dotted := split(name); g.oneIn(2) && dotted.Joined() == name {
		path = dotted
	}
	r.names, r.topics = append(r.names, name), append(r.topics, t.heldAt(path))
	return c
}
