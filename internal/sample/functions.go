package sample

import (
	"maps"
	"slices"
	"time"
)

// A signature is what a function of one field is meant for, and what it gives.
type signature struct{ takes, gives kind }

// functions lists those of one field. "timebucket" is bucket with a duration.
var functions = map[string]signature{
	"number": {anyKind, numbers}, "datetime": {anyKind, times}, "duration": {anyKind, numbers}, "bucket": {anyKind, numbers},
	"timebucket": {anyKind, times}, "len": {anyKind, numbers}, "text": {anyKind, texts}, "json": {anyKind, anyKind},
	"abs": {numbers, numbers}, "ceil": {numbers, numbers}, "floor": {numbers, numbers}, "round": {numbers, numbers},
	"kind": {anyKind, texts}, "join": {anyKind, texts},
	"lower": {texts, texts}, "upper": {texts, texts}, "trim": {texts, texts}, "substr": {texts, texts}, "replace": {texts, texts},
	"split": {texts, containers}, "extract": {texts, texts}, "pattern": {texts, texts},
	"keys": {containers, containers}, "values": {containers, containers}, "entries": {containers, containers},
	"cidr": {texts, booleans}, "bytes": {texts, numbers}, "severity": {texts, numbers},
	"logfmt": {texts, containers}, "url": {texts, containers}, "parse_time": {texts, times}, "format_time": {times, texts},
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
		made.gives = containers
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
	t.value = item.value
	if g.oneIn(2) {
		t.field.Path, t.gives, t.inside = split(Pick(g, paths...)), anyKind, nil
	} else if t.inside == nil {
		t.inside = []topic{item}
	}
	return t
}
