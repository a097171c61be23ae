package sample

// A member is a key of an object, and the kind of value that it mostly has.
type member struct {
	key   string
	value func() any
}

// object draws an object in which some members are missing or of another kind.
func (g Gen) object(members ...member) map[string]any {
	object := map[string]any{}
	for _, m := range members {
		switch g.Rand.IntN(10) {
		case 0:
		case 1:
			object[m.key] = g.Value()
		default:
			object[m.key] = m.value()
		}
	}
	return object
}

func (g Gen) arrayOf(element func() any) func() any {
	return func() any { return several(g, 0, 3, element) }
}

func (g Gen) part() any {
	return g.object(member{"n", g.Number}, member{"s", g.word})
}

func (g Gen) item() any {
	return g.object(member{"n", g.Number}, member{"s", g.word}, member{"parts", g.arrayOf(g.part)})
}

// log draws a string that mostly holds JSON.
func (g Gen) log() any {
	plain := Gen{Rand: g.Rand}
	if g.oneIn(4) {
		return Pick(g, `{"n":1`, `{"n":1} x`, "[INFO] up", "{up}", "1", ` {"n":1} `, "[]", "{}")
	}
	return g.JSON(Pick(g, plain.item, plain.item, plain.arrayOf(plain.item))())
}

// code draws numbers and what only looks like them.
func (g Gen) code() any { return Pick(g, g.numeral, g.numeral, g.Number, g.wrapped)() }

func (g Gen) tree() any { return g.nested(3, 1) }

// Rows draws up to most rows, each with its place from 1 as "id". Now and then
// one is not an object, which makes it a bad row.
func (g Gen) Rows(most int) []any {
	id := 0
	return several(g, 0, most, func() any {
		id++
		if g.oneIn(50) {
			return Pick[any](g, 7, "junk", true)
		}
		row := g.object(
			member{"n", g.Number}, member{"s", g.word}, member{"t", g.moment}, member{"v", g.Value},
			member{"code", g.code}, member{"took", g.duration}, member{"log", g.log},
			member{"tags", g.arrayOf(g.word)}, member{"list", g.arrayOf(g.Number)}, member{"items", g.arrayOf(g.item)},
			member{"a", g.tree}, member{Pick(g, keys...), g.Value},
		)
		row["id"] = id
		return row
	})
}

// A topic is a field, with what the rows mostly hold there and the functions that suit that.
type topic struct {
	field     Field
	value     func() any
	functions []string
	inside    []topic // of its items, for any, all and none
}

// topics says what is worth asking of the rows that Rows draws.
func (g Gen) topics() []topic {
	at := func(path string, value func() any, functions ...string) topic {
		return topic{field: Field{Path: split(path)}, value: value, functions: functions}
	}
	array := func(path string, value func() any, inside ...topic) topic {
		return topic{field: Field{Path: split(path)}, value: value, functions: []string{"", "len", "text"}, inside: inside}
	}
	logged := func(path string, value func() any, inside ...topic) topic {
		return topic{field: Field{split("log"), []Function{{Name: "json", Then: split(path)}}}, value: value, inside: inside}
	}
	wandering := func() topic {
		step := func() Segment { return Segment{Key: Pick(g, keys...), Style: Pick(g, Dotted, Dotted, Indexed, Quoted)} }
		path := append(split("a"), several(g, 0, 2, step)...)
		if g.oneIn(2) {
			path = split(Pick(g, "a.b", "a.a", "a.b.a", "a.a.b", "a.0", "a.0.a", "b.a", "a.a.b.a"))
		} else if g.oneIn(4) {
			path = Path{step()}
		}
		return topic{field: Field{Path: path}, value: g.Value, inside: []topic{at("", g.Value), at("a", g.Value), at("a.b", g.Value)}}
	}
	n, s := at("n", g.Number, "", "", "bucket"), at("s", g.word, "", "", "len", "lower")
	t := at("t", g.moment, "", "datetime", "datetime", "timebucket")
	item := []topic{n, s, at("parts.n", g.Number), array("parts", g.part, n, s)}
	return []topic{
		n, n, n, s, s, t, t, t, at("v", g.Value), at("v", g.Value), at("", g.word, "text", "len"),
		at("code", g.code, "", "", "number", "number", "bucket"), at("took", g.duration, "duration"),
		array("tags", g.word, at("", g.word)), array("list", g.Number, at("", g.Number)), array("items", g.item, item...),
		at(Pick(g, "tags.0", "tags.-1", "items.s", "items.1.s"), g.word, "", "", "lower"),
		at(Pick(g, "list.2", "list.-2", "items.n", "items.0.parts.n", "items.parts.0.n", "items.parts.n"), g.Number),
		logged(Pick(g, "n", "0.n", "parts.n"), g.Number), logged("", g.item, item...),
		wandering(), wandering(), wandering(), wandering(),
	}
}
