package sample

import "slices"

// A kind is the one kind of value that an expression gives, as far as its text shows.
type kind int

const (
	anyKind kind = iota
	numbers
	texts
	times
	booleans
	objects
)

// A topic is a field, with what the rows mostly hold there and the functions that suit that.
type topic struct {
	field     Expr
	value     func() any
	functions []string
	inside    []topic // of its items, for any, all, none, find and filter
	gives     kind
	isSeconds bool // a duration may stand beside it
}

// giving returns the topic of an expression that gives one kind.
func (g Gen) giving(k kind, e Expr) topic {
	boolean := func() any { return g.oneIn(2) }
	return topic{field: e, gives: k, value: []func() any{g.Value, g.Number, g.word, g.moment, boolean, g.part}[k]}
}

func at(path string, value func() any, functions ...string) topic {
	return topic{field: Expr{Path: split(path)}, value: value, functions: functions}
}

// topics says what is worth asking of the rows that Rows draws.
func (g Gen) topics() []topic {
	array := func(path string, value func() any, inside ...topic) topic {
		return topic{field: Expr{Path: split(path)}, value: value, functions: []string{"", "", "", "len", "text", "join"}, inside: inside}
	}
	logged := func(path string, value func() any, inside ...topic) topic {
		return topic{field: Expr{Func: "json", Args: []Expr{{Path: split("log")}}, Path: split(path)}, value: value, inside: inside}
	}
	n, s := at("n", g.Number, "", "", "bucket"), at("s", g.word, "", "", "len", "lower")
	t := at("t", g.moment, "", "", "datetime", "datetime", "timebucket")
	item := []topic{n, s, at("parts.n", g.Number), array("parts", g.part, n, s)}
	return []topic{
		n, n, at("m", g.Number), s, s, t, t, at("end", g.moment, "", "datetime", "format_time"),
		at("v", g.Value), at("v", g.Value, "", "", "kind"), at("", g.word, "text", "text", "len", "keys", "entries"),
		at("code", g.code, "", "", "number", "number", "bucket"), at("took", g.duration, "duration"),
		array("tags", g.word, at("", g.word)), array("list", g.Number, at("", g.Number)), array("items", g.item, item...),
		at(Pick(g, "tags.0", "tags.-1", "items.s", "items.1.s"), g.word, "", "", "lower"),
		at(Pick(g, "list.2", "list.-2", "items.n", "items.n", "items.0.parts.n", "items.parts.0.n", "items.parts.n"), g.Number),
		logged(Pick(g, "n", "0.n", "parts.n"), g.Number), logged("", g.item, item...),
		at("msg", g.message, "", "upper", "trim", "substr", "split", "split", "replace", "extract", Pick(g, "pattern", "logfmt", "url", "parse_time")),
		Pick(g, at("req.ip", g.address, "", "cidr", "cidr"), at("req.size", g.size, "bytes"), at("req.level", g.level, "", "severity")),
		Pick(g, at("req.app", g.version), at("req.app", g.version), at("req", g.request, "", "keys", "values", "entries")),
		g.wandering(), g.wandering(), g.wandering(), g.wandering(),
	}
}

// wandering draws a path among the keys that can be joined in several ways.
func (g Gen) wandering() topic {
	step := func() Segment { return Segment{Key: Pick(g, keys...), Style: Pick(g, Dotted, Dotted, Indexed, Quoted)} }
	path := append(split("a"), several(g, 0, 2, step)...)
	if g.oneIn(2) {
		path = split(Pick(g, "a.b", "a.a", "a.b.a", "a.a.b", "a.0", "a.0.a", "b.a", "a.a.b.a"))
	} else if g.oneIn(4) {
		path = Path{step()}
	}
	return topic{field: Expr{Path: path}, value: g.Value, inside: []topic{at("", g.Value), at("a", g.Value), at("a.b", g.Value)}}
}

// heldAt returns the topic of a path that a step has written t to.
func (t topic) heldAt(path Path) topic {
	t.field, t.functions, t.gives = Expr{Path: path}, nil, anyKind
	return t
}

// only returns the topics of which something holds.
func only(topics []topic, holds func(topic) bool) []topic {
	return slices.DeleteFunc(slices.Clone(topics), func(t topic) bool { return !holds(t) })
}
