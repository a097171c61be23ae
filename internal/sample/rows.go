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

func (g Gen) request() any {
	return g.object(member{"ip", g.address}, member{"size", g.size}, member{"level", g.level}, member{"app", g.version})
}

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
			member{"m", g.Number}, member{"end", g.moment}, member{"msg", g.message}, member{"req", g.request},
			member{"a", g.tree}, member{Pick(g, keys...), g.Value},
		)
		row["id"] = id
		return row
	})
}
