package sample

import (
	"slices"
	"time"
)

// field draws an expression about the topics. Most are a path, or a function of one.
func (g Gen) field(topics []topic) topic { return g.expr(topics, Pick(g, 0, 0, 0, 0, 1, 1, 2)) }

// expr draws an expression with up to so many levels of operators, and of functions of several fields.
func (g Gen) expr(topics []topic, depth int) topic {
	if depth == 0 {
		return g.converted(topics)
	}
	return Pick(g, g.arithmetic, g.arithmetic, g.arithmetic, g.timeArithmetic, g.extreme, g.choice, g.choice, g.coalesce,
		g.concatenation, g.truth, g.search)(topics, depth-1)
}

// converted picks a topic and puts functions around it: mostly one that suits it, at times any.
func (g Gen) converted(topics []topic) topic {
	t := Pick(g, topics...)
	if t.functions != nil {
		t = g.call(t, Pick(g, t.functions...))
	}
	if g.oneIn(8) {
		name := Pick(g, Pick(g, conversions...), Pick(g, functionNames...))
		if functions[name].fits(t) {
			t = g.call(t, name)
		}
	}
	return t
}

// holding draws an expression that may give a kind. It looks a few times for one that mostly does, so that few rows are bad.
func (g Gen) holding(k kind, topics []topic, depth int) (t topic) {
	fits := map[kind]func(any) bool{numbers: isNumber, texts: is[string], times: isTime}[k]
	for range 8 {
		if t = g.expr(topics, g.Rand.IntN(depth+1)); t.gives == k || t.gives == anyKind && fits(t.value()) {
			return t
		}
	}
	if t.gives != anyKind {
		t = g.call(t, map[kind]string{numbers: "number", texts: "text", times: "datetime"}[k])
	}
	return t
}

// orConstant returns t's field, or as often a constant in its place.
func (g Gen) orConstant(t topic, value func() any) Expr {
	if g.oneIn(2) {
		return t.field
	}
	v := value()
	if is[[]any](v) || is[map[string]any](v) {
		v = nil
	}
	return constant(g.perhapsParam(v))
}

func (g Gen) shuffled(args ...Expr) []Expr {
	if g.oneIn(3) {
		slices.Reverse(args)
	}
	return args
}

func (g Gen) arithmetic(topics []topic, depth int) topic {
	t := g.holding(numbers, topics, depth)
	switch g.Rand.IntN(10) {
	case 0:
		return g.giving(numbers, Call("-", t.field))
	case 1, 2:
		return g.call(t, Pick(g, "abs", "ceil", "floor", "round", "round"))
	}
	other := g.orConstant(g.holding(numbers, topics, depth), g.Number)
	return g.giving(numbers, Call(Pick(g, "+", "-", "*", "/", "%"), g.shuffled(t.field, other)...))
}

func (g Gen) span() any {
	return Pick(g, 250*time.Millisecond, time.Second, 1500*time.Millisecond, 90*time.Minute, 24*time.Hour)
}

func (g Gen) timeArithmetic(topics []topic, depth int) topic {
	t, sign := g.holding(times, topics, 0), Pick(g, "+", "-")
	if t.gives != times && !t.field.IsPath() {
		t = g.call(t, "datetime")
	}
	switch g.Rand.IntN(3) {
	case 0:
		return g.giving(times, Call(sign, t.field, constant(g.span())))
	case 1:
		moved := g.giving(times, Call(sign, t.field, g.orConstant(g.holding(numbers, topics, depth), g.Number)))
		if sign == "+" {
			moved.field.Args = g.shuffled(moved.field.Args...)
		}
		if t.gives != times {
			moved.gives, moved.value = numbers, g.Number
		}
		return moved
	}
	other := g.holding(times, topics, 0)
	difference := g.giving(numbers, Call("-", t.field, g.orConstant(other, func() any { return g.instant() })))
	difference.isSeconds = true
	return difference
}

func (g Gen) extreme(topics []topic, depth int) topic {
	k := Pick(g, numbers, numbers, times, texts)
	t := g.holding(k, topics, depth)
	if k == texts {
		t = g.call(t, "text")
	}
	value := map[kind]func() any{numbers: g.Number, texts: g.word, times: func() any { return g.instant() }}[k]
	others := several(g, 1, 2, func() Expr { return g.orConstant(g.holding(k, topics, 0), value) })
	return g.oneOf(t, Call(Pick(g, "least", "greatest"), g.shuffled(append(others, t.field)...)...))
}

// oneOf returns the topic of a call that gives one of its arguments, such as t.
func (g Gen) oneOf(t topic, call Expr) topic {
	return topic{field: call, value: t.value, inside: t.inside, gives: t.gives}
}

func (g Gen) choice(topics []topic, depth int) topic {
	t := g.expr(topics, g.Rand.IntN(depth+1))
	args := []Expr{g.truth(topics, 0).field, t.field}
	if g.oneIn(4) {
		args = append(args, g.truth(topics, 0).field, g.orConstant(g.converted(topics), t.value))
	}
	if g.oneIn(2) {
		args = append(args, g.orConstant(g.converted(topics), t.value))
	}
	return g.oneOf(t, Call("if", args...))
}

func (g Gen) coalesce(topics []topic, depth int) topic {
	t := g.expr(topics, g.Rand.IntN(depth+1))
	others := several(g, 1, 2, func() Expr { return g.orConstant(g.converted(topics), t.value) })
	return g.oneOf(t, Call("coalesce", append([]Expr{t.field}, others...)...))
}

func (g Gen) concatenation(topics []topic, depth int) topic {
	t := g.holding(texts, topics, depth)
	if g.oneIn(4) {
		return g.giving(texts, Call("substr", t.field, Call("len", g.holding(texts, topics, 0).field)))
	}
	others := several(g, 1, 2, func() Expr { return g.orConstant(g.holding(Pick(g, texts, numbers), topics, 0), g.word) })
	return g.giving(texts, Call("concat", g.shuffled(append(others, t.field)...)...))
}

// truth draws a condition as a value.
func (g Gen) truth(topics []topic, depth int) topic {
	for {
		// One that reads no field would be refused as a key.
		if c := g.cond(topics, depth); has(c, func(e Expr) bool { return e.Func != "" || len(e.Path) > 0 || e.Aggregate != nil }) || len(c.Operands) > 0 {
			return g.giving(booleans, Expr{Cond: &c})
		}
	}
}

// search draws a call of find or filter, if a topic has items.
func (g Gen) search(topics []topic, depth int) topic {
	arrays := only(topics, func(t topic) bool { return t.inside != nil })
	if len(arrays) == 0 {
		return g.converted(topics)
	}
	t := Pick(g, arrays...)
	found := topic{field: Call(Pick(g, "find", "filter"), t.field, g.truth(t.inside, depth).field), value: t.value, inside: t.inside}
	if inner := Pick(g, t.inside...); g.oneIn(2) {
		found.field.Path, found.value, found.inside = inner.field.Path, inner.value, inner.inside
	}
	return found
}
