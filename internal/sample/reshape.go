package sample

import (
	"slices"
	"strings"
)

// Each of these draws a step that changes some fields of a row, and returns the topics after it.

func (g Gen) set(topics []topic) (Step, []topic) {
	sets := several(g, 1, 2, func() (a Assignment) {
		a, topics = g.assign(topics, g.field(topics), g.target(topics))
		return a
	})
	return Step{Kind: "set", Sets: sets}, topics
}

// assign returns the topics once t is written to a target, of which later steps then often ask.
func (Gen) assign(topics []topic, t topic, target Path) (Assignment, []topic) {
	topics = without(topics, target)
	return Assignment{target, t.field}, append(topics, slices.Repeat([]topic{t.heldAt(target)}, 1+len(topics)/3)...)
}

// target draws a path to write to: a new one, or one that the rows have.
func (g Gen) target(topics []topic) Path {
	if path := g.storedPath(topics); g.oneIn(2) && path != nil && !path.HasIndex() {
		return path
	}
	return split(Pick(g, "x", "x", "y", "x.y", "req.x"))
}

// storedPath draws the path of a topic. It is nil if that is no part of a row.
func (g Gen) storedPath(topics []topic) Path {
	path, ok := Pick(g, topics...).field.Base()
	if !ok || len(path) == 0 || strings.HasPrefix(path[0].Key, "$") {
		return nil
	}
	return path
}

// HasIndex reports whether a segment may pick an element of an array.
func (p Path) HasIndex() bool {
	return slices.ContainsFunc(p, func(s Segment) bool { return s.Style != Quoted && integer.MatchString(s.Key) })
}

// isUnder reports whether a topic reads a path, or what lies under it.
func (t topic) isUnder(path Path) bool {
	own, _ := t.field.Base()
	return strings.HasPrefix(own.Joined()+".", path.Joined()+".")
}

func without(topics []topic, path Path) []topic {
	return only(topics, func(t topic) bool { return !t.isUnder(path) })
}

func (g Gen) keepOrDrop(kind string, topics []topic) (Step, []topic) {
	paths := slices.DeleteFunc(several(g, 1, 4, func() Path { return g.storedPath(topics) }), func(p Path) bool { return p == nil })
	left := only(topics, func(t topic) bool { return slices.ContainsFunc(paths, t.isUnder) == (kind == "keep") })
	if len(paths) == 0 || len(left) == 0 {
		return g.set(topics)
	}
	return Step{Kind: kind, Paths: paths}, left
}

func (g Gen) unnest(topics []topic) (Step, []topic) {
	t := g.field(topics)
	for tries := 0; tries < 8 && t.inside == nil; tries++ {
		t = g.field(topics)
	}
	if path := g.storedPath([]topic{t}); t.field.IsPath() && path != nil && !path.HasIndex() && !g.oneIn(3) {
		if path.Joined() == "items" && path[0].Style != Quoted {
			path = split(Pick(g, "items", "items", "items.parts", "items.parts.n", "items.s"))
		}
		return Step{Kind: "unnest", Paths: []Path{path}}, slices.Concat(topics, t.members(t.field.Path), t.members(t.field.Path))
	}
	name := split(Pick(g, "x", "y", "s"))
	a, topics := g.assign(topics, t, name)
	return Step{Kind: "unnest", Sets: []Assignment{a}}, append(topics, t.members(name)...)
}

// members returns the topics of t's items, once an item is at a path.
func (t topic) members(path Path) (members []topic) {
	for _, inner := range t.inside {
		members = append(members, inner.heldAt(slices.Concat(path, inner.field.Path)))
	}
	return members
}

func (g Gen) lookup(topics []topic) (Step, []topic) {
	if !g.Params {
		return g.set(topics)
	}
	t := g.holding(Pick(g, numbers, texts), topics, 1)
	key, name := Pick(g, "k", "k", "of.k"), split(Pick(g, "x", "y", "v"))
	table := []any{map[string]any{"n": 0}, map[string]any{"k": nil}, map[string]any{"k": false, "of.k": false}}
	seen := map[string]bool{}
	for n := range g.Rand.IntN(16) {
		v := Pick(g, t.value, t.value, g.numeral)()
		if (isNumber(v) || is[string](v) && !spellsTime(v)) && !seen[Canonical(v, false)] {
			seen[Canonical(v, false)] = true
			table = append(table, map[string]any{"k": v, "of": map[string]any{"k": v}, "n": n, "s": g.word()})
		}
	}
	row := topic{field: t.field, value: g.part, inside: []topic{at("n", g.Number), at("s", g.word)}}
	a, topics := g.assign(topics, row, name)
	return Step{Kind: "lookup", Table: Param{table}, Paths: []Path{split(key)}, Sets: []Assignment{a}}, append(topics, row.members(name)...)
}
