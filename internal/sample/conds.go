package sample

import (
	"encoding/json"
	"slices"
	"time"
)

func (g Gen) cond(topics []topic, depth int) Cond {
	inner := func() Cond { return g.cond(topics, depth-1) }
	switch n := g.Rand.IntN(100); {
	case depth == 0:
	case n < 1:
		return Cond{Op: Pick(g, "and", "or")}
	case n < 30:
		return Cond{Op: Pick(g, "and", "or", "or"), Conds: several(g, 2, 3, inner)}
	case n < 40:
		return Cond{Op: "not", Conds: []Cond{inner()}, Spelling: g.spelling()}
	case n < 70:
		if t := Pick(g, topics...); t.inside != nil {
			return Cond{Op: Pick(g, "any", "any", "all", "none"), Field: t.field, Conds: []Cond{g.cond(t.inside, depth-1)}}
		}
	}
	if g.oneIn(6) {
		return g.twoFields(topics)
	}
	return g.test(g.field(topics))
}

// twoFields draws a test of one field against another, which mostly holds the same kind.
func (g Gen) twoFields(topics []topic) Cond {
	k := Pick(g, numbers, numbers, texts, texts, times)
	right := func(depth int) any {
		e := g.holding(k, topics, depth).field
		// After a dot, a quoted segment could not be told from an ordinary one.
		if has(e, func(e Expr) bool { return e.IsPath() && len(e.Path) > 1 && !bare.MatchString(e.Path.String()[:1]) }) {
			return Call("json", e)
		}
		return e
	}
	c := Cond{Op: Pick(g, "==", "==", "!=", "<", "<=", ">", ">=", "in", "not in", "between"), Field: g.holding(k, topics, Pick(g, 0, 1)).field, Operands: []any{right(Pick(g, 0, 1))}}
	switch {
	case k == texts && g.oneIn(3):
		c.Op, c.IgnoreCase = Pick(g, "contains", "startswith", "endswith", "=="), g.oneIn(2)
	case c.Op == "between":
		c.Operands = append(c.Operands, right(0))
	case c.Op == "in" || c.Op == "not in":
		// A constant there would be read as a list that lacks its brackets.
		c.IsList, c.Operands[0] = true, right(0)
	case k == texts && c.Op != "==" && c.Op != "!=":
		c.Natural = g.oneIn(3)
	}
	return c
}

// test draws a test whose operands fit the field.
func (g Gen) test(t topic) Cond {
	orderings := []string{"<", "<=", ">", ">="}
	switch {
	case t.gives == booleans && t.field.Func == "cidr" && !g.oneIn(4):
		return Cond{Op: "call", Field: t.field}
	case t.isSeconds && g.oneIn(2):
		return Cond{Op: Pick(g, append(orderings, "==")...), Field: t.field, Operands: []any{g.span()}}
	case t.field.Func == "severity" && g.oneIn(2):
		return Cond{Op: Pick(g, append(orderings, "==")...), Field: t.field, Operands: []any{Pick(g, "info", "WARN", "error")}}
	case t.gives == times && g.oneIn(16):
		// No time in the rows is near enough to that age for the clock to matter.
		return Cond{Op: Pick(g, orderings...), Field: Call("age", t.field), Operands: []any{g.span()}}
	case (t.gives == texts || t.gives == anyKind && is[string](t.value())) && g.oneIn(10):
		return Cond{Op: Pick(g, orderings...), Field: t.field, Operands: []any{g.version()}, Natural: true}
	}
	c := g.testOfValues(t)
	if c.Op == "in" || c.Op == "not in" {
		if list, ok := g.perhapsParam(c.Operands).(Param); ok {
			c.Operands, c.IsList = []any{list}, true
		}
	} else if len(c.Operands) > 0 && !is[FromNow](c.Operands[0]) {
		c.Operands[0] = g.perhapsParam(c.Operands[0])
	}
	return c
}

func (g Gen) testOfValues(t topic) Cond {
	// A time among other operands would have them all read as times.
	operand := func() any { return untimed(t.value()) }
	if t.gives == times || t.gives == anyKind && isTime(t.value()) && g.oneIn(2) {
		operand = func() any { return g.timeOperand(t.field.Func == "datetime" || t.field.Func == "bucket") }
	} else if t.gives == anyKind && g.oneIn(8) {
		operand = Gen{Rand: g.Rand, NonFinite: true}.Value
	}
	orNull := func() any {
		if g.oneIn(8) {
			return nil
		}
		return operand()
	}
	c := Cond{Field: t.field, Op: "exists", Spelling: g.spelling()}
	first := operand()
	switch n := g.Rand.IntN(20); {
	case n < 1 && (t.field.Cond == nil || t.field.Func != ""): // a condition always has a value
	case n < 6 && is[string](first) && t.gives != times:
		c.Op, c.IgnoreCase = Pick(g, "contains", "startswith", "endswith", "matches"), g.oneIn(2)
		c.Operands = []any{first}
		if c.Op == "matches" {
			c.Operands[0] = Pick(g, "a", "^a", "b$", "^.$", "[ks]", `\d+`, "^$", "a|é", `\pL\pL`, "a.b", "σ")
		}
	case n < 13 && (is[string](first) || isNumber(first) || isTime(first)) && !slices.Contains(localTimes, first):
		c.Op, c.Operands = Pick(g, "<", "<=", ">", ">="), []any{first}
		if second := operand(); g.oneIn(3) && sameKind(first, second) {
			c.Op, c.Operands = "between", []any{first, second}
		} else if t.gives == times && g.oneIn(8) {
			c.Operands[0] = FromNow(Pick(g, 0, -time.Hour, 90*time.Minute))
		}
	case n%3 == 0:
		c.Op, c.Operands = Pick(g, "in", "not in"), several(g, 0, Pick(g, 3, 3, 20), orNull)
		c.IgnoreCase = g.oneIn(4)
	default:
		c.Op, c.Operands, c.IgnoreCase = Pick(g, "==", "!="), []any{orNull()}, g.oneIn(4)
	}
	return c
}

// timeOperand draws a time or, for a field that reads its operands as times, also what is one in every unit and zone.
func (g Gen) timeOperand(read bool) any {
	if !read || g.oneIn(2) {
		return g.instant()
	}
	return Pick(g, slices.Concat(timeSpellings[:len(timeSpellings)-2], epochs[:2])...)
}

// untimed replaces each time in v with its spelling.
func untimed(v any) any {
	switch v := v.(type) {
	case time.Time:
		return v.Format(time.RFC3339Nano)
	case []any:
		for i := range v {
			v[i] = untimed(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = untimed(v[key])
		}
	}
	return v
}

func isNumber(v any) bool {
	switch v.(type) {
	case int, int64, uint64, json.Number, float64:
		return true
	}
	return false
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func isTime(v any) bool { return is[time.Time](v) || slices.Contains(timeSpellings, v) }

// spellsTime also knows what untimed makes of a time.
func spellsTime(text any) bool {
	_, err := time.Parse(time.RFC3339Nano, text.(string))
	return isTime(text) || err == nil && !slices.Contains(nearlyTimes, text)
}

func sameKind(a, b any) bool {
	return isNumber(a) && isNumber(b) || is[string](a) && is[string](b) && spellsTime(a) == spellsTime(b) && !slices.Contains(localTimes, b) || is[time.Time](a) && is[time.Time](b)
}
