package sample

import (
	"maps"
	"slices"
	"time"
)

// A signature is the kinds that a function of one field takes, or nil for all, and the kind that it gives.
type signature struct {
	takes []kind
	gives kind
}

var (
	ofNumbers, ofTexts, ofObjects = []kind{numbers}, []kind{texts}, []kind{objects}
	ofQuantities, ofMoments       = []kind{numbers, texts}, []kind{numbers, texts, times}
)

// functions lists those of one field. "timebucket" is bucket with a duration.
var functions = map[string]signature{
	"number": {ofQuantities, numbers}, "duration": {ofQuantities, numbers}, "bucket": {ofQuantities, numbers},
	"datetime": {ofMoments, times}, "timebucket": {ofMoments, times},
	"len": {[]kind{texts, objects}, numbers}, "text": {nil, texts}, "json": {nil, anyKind}, "kind": {nil, texts}, "join": {ofTexts, texts},
	"abs": {ofNumbers, numbers}, "ceil": {ofNumbers, numbers}, "floor": {ofNumbers, numbers}, "round": {ofNumbers, numbers},
	"lower": {ofTexts, texts}, "upper": {ofTexts, texts}, "trim": {ofTexts, texts}, "substr": {ofTexts, texts}, "replace": {ofTexts, texts},
	"split": {ofTexts, texts}, "extract": {ofTexts, texts}, "pattern": {ofTexts, texts},
	"keys": {ofObjects, texts}, "values": {ofObjects, anyKind}, "entries": {ofObjects, anyKind},
	"cidr": {ofTexts, booleans}, "bytes": {ofQuantities, numbers}, "severity": {ofTexts, numbers},
	"logfmt": {ofTexts, objects}, "url": {ofTexts, objects}, "parse_time": {ofTexts, times}, "format_time": {[]kind{times}, texts},
}

func (s signature) fits(t topic) bool {
	return s.takes == nil || t.gives == anyKind || slices.Contains(s.takes, t.gives)
}

var functionNames = slices.Sorted(maps.Keys(functions))

func (g Gen) zone() any { return Pick(g, "Europe/Oslo", "Europe/Oslo", "America/St_Johns") }

// constants draws the arguments that follow the field.
func (g Gen) constants(name string) []any {
	one := func(from ...any) []any { return []any{Pick(g, from...)} }
	perhaps := func(from ...any) []any { return Pick(g, nil, one(from...)) }
	switch name {
	case "datetime":
		return perhaps("s", "ms", "us", "ns", g.zone(), g.zone(), g.zone())
	case "timebucket":
		width := one(500*time.Millisecond, 5*time.Minute, time.Hour, 2*time.Hour, 24*time.Hour, 7*24*time.Hour, Period("1w"), Period("1mo"))
		return append(width, Pick(g, nil, perhaps(g.zone()))...)
	case "bucket":
		return one(1, 2, 100, 0.1, 2.5)
	case "round":
		return perhaps(0, 1, 1, 2, 17, -1, -3)
	case "substr":
		return append(one(0, 1, 2, 40, -1, -2), perhaps(0, 1, 2, 40)...)
	case "split", "join":
		return one(",", ",", " ", "a", ", ")
	case "replace":
		return append(one(`\d+`, `(\w),(\w)`, `^.`, `a*`, `[^a]$`), Pick(g, "", "x", "é", "$0$0"))
	case "extract":
		return one(`\d+`, `(\d+)ms`, `^(.)(.)`, `a*`, `(?P<a>\w)\W(?P<b>\w)`)
	case "cidr":
		return several(g, 1, 2, func() any { return Pick(g, "10.0.0.0/8", "192.168.1.8/31", "fc00::/7", "0.0.0.0/0", "::/0") })
	case "severity":
		return perhaps("pino", "python", "syslog", "slog", "otel")
	case "parse_time", "format_time":
		return append(one("%d.%m.%Y %H:%M", "%d.%m.%Y %H:%M", "%Y-%m-%d"), perhaps(g.zone())...)
	}
	return nil
}

// call puts a function around a topic, unless the name is "".
func (g Gen) call(t topic, name string) topic {
	if name == "" {
		return t
	}
	if name == "timebucket" && g.oneIn(2) {
		t = g.call(t, "datetime")
	}
	if !functions[name].fits(t) {
		t = g.call(t, "text")
	}
	e := Call(name, t.field)
	for _, v := range g.constants(name) {
		if is[string](v) || isNumber(v) {
			v = g.perhapsParam(v)
		}
		e.Args = append(e.Args, constant(v))
	}
	made := g.giving(functions[name].gives, e)
	switch name {
	case "timebucket":
		made.field.Func = "bucket"
	case "json":
		made.value, made.inside = t.value, t.inside
	case "duration":
		made.isSeconds = true
	case "kind":
		made.value = func() any { return Pick(g, "null", "boolean", "number", "string", "time", "array", "object") }
	case "split", "keys":
		return g.perhapsInto(made, at("", g.word), "0", "-1", "1")
	case "values":
		return g.perhapsInto(made, at("", g.Value), "0", "-1")
	case "entries":
		made.inside = []topic{at("key", g.word), at("value", g.Value)}
		return g.perhapsInto(made, at("key", g.word), "key", "0.key", "value")
	case "logfmt", "url":
		return g.perhapsInto(made, at("a", g.word), "a", "path", "port", "query.a")
	}
	if pattern := Text(g.plain(e.Args[len(e.Args)-1].Constant)); name == "extract" && pattern[:3] == `"(?` {
		made = g.giving(objects, e)
		return g.perhapsInto(made, at("a", g.word), "a", "b")
	}
	return made
}

// plain returns a constant as it would be if it were no parameter.
func (Gen) plain(v any) any {
	if p, ok := v.(Param); ok {
		return p.Value
	}
	return v
}

// perhapsInto says what the items of a call's result hold, or has one of some paths follow the call.
func (g Gen) perhapsInto(t, item topic, paths ...string) topic {
	switch {
	case g.oneIn(2):
		t.field.Path, t.value, t.gives, t.inside = split(Pick(g, paths...)), item.value, anyKind, nil
	case t.inside == nil && t.gives != objects:
		t.value, t.inside = item.value, []topic{item}
	}
	return t
}
