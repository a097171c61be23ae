package data

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

type member struct {
	key      string
	value    func(*dice, layout) string
	optional bool
}

type layout struct {
	members      []member
	colon, comma string
	reshuffles   bool // as a logger does that ranges over a hash map
}

func quoted(text func(*dice) string) func(*dice, layout) string {
	return func(d *dice, _ layout) string { return strconv.Quote(text(d)) }
}

func (l layout) object(pairs ...string) string {
	members := make([]string, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		members = append(members, `"`+pair[0]+`"`+l.colon+pair[1])
	}
	return "{" + strings.Join(members, l.comma) + "}"
}

var commonMembers = []member{
	{key: "time", value: quoted(func(d *dice) string { return d.time(80 * time.Millisecond) })},
	{key: "level", value: quoted((*dice).level)},
	{key: "service", value: quoted((*dice).service)},
	{key: "trace_id", value: quoted((*dice).id)},
	{key: "message", value: func(d *dice, _ layout) string {
		return `"` + d.message() + pick(d, "", "", "", "", ` for \"guest\"`, ` in C:\\data\\app`, ` f\u00fcr M\u00fcller`, " für Zoë", " 東京リージョン") + `"`
	}},
	{key: "latency_ms", optional: true, value: func(d *dice, _ layout) string { return fmt.Sprint(d.latency()) }},
	{key: "http", optional: true, value: func(d *dice, l layout) string {
		return l.object("method", pick(d, `"GET"`, `"POST"`), "path", strconv.Quote(d.path()), "status", strconv.Itoa(d.status()))
	}},
}

var extraMembers = []member{
	{key: "user", value: func(d *dice, l layout) string {
		return l.object("id", strconv.Itoa(d.IntN(1_000_000)), "country", strconv.Quote(d.country()))
	}},
	{key: "tags", value: func(d *dice, l layout) string { return `["` + strings.Join(d.tags(), `"`+l.comma+`"`) + `"]` }},
	{key: "host", value: quoted(func(d *dice) string { return fmt.Sprintf("node-%d.internal", d.IntN(300)) })},
	{key: "pid", value: func(d *dice, _ layout) string { return strconv.Itoa(d.IntN(65536)) }},
	{key: "cached", value: func(d *dice, _ layout) string { return pick(d, "true", "false") }},
	{key: "caller", value: quoted(func(d *dice) string { return fmt.Sprintf("%s/handler.go:%d", d.service(), d.IntN(900)) })},
	{key: "error", value: func(d *dice, _ layout) string { return pick(d, "null", "null", `"connection reset by peer"`) }},
	{key: "bytes", value: func(d *dice, _ layout) string { return strconv.Itoa(d.IntN(1 << 20)) }},
	{key: "region", value: quoted(func(d *dice) string { return pick(d, "eu-west-1", "us-east-2", "ap-northeast-1") })},
	{key: "version", value: quoted(func(d *dice) string { return fmt.Sprintf("1.%d.%d", d.IntN(30), d.IntN(10)) })},
}

func shuffled[T any](d *dice, items []T) []T {
	items = slices.Clone(items)
	d.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// Mixed interleaves 20 layouts at random. Each has its own keys in its own
// order, some of them optional. Five put spaces after colons and commas, and
// two shuffle their keys anew for each row. One row in 50 has a stack trace.
func Mixed(seed uint64) Set {
	d := newDice(seed)
	layouts := make([]layout, 20)
	for i := range layouts {
		extras := shuffled(d, extraMembers)[:2+d.IntN(5)]
		extras[0].optional = true
		layouts[i] = layout{shuffled(d, slices.Concat(commonMembers, extras)), ":", ",", i%10 == 1}
		if i%4 == 0 {
			layouts[i].colon, layouts[i].comma = ": ", ", "
		}
	}
	return func(line []byte) []byte {
		l := pick(d, layouts...)
		if l.reshuffles {
			l.members = shuffled(d, l.members)
		}
		var pairs []string
		for _, m := range l.members {
			if !m.optional || d.IntN(5) > 0 {
				pairs = append(pairs, m.key, m.value(d, l))
			}
		}
		if d.IntN(50) == 0 {
			trace := "java.lang.IllegalStateException: " + d.message()
			for range 10 + d.IntN(20) {
				trace += fmt.Sprintf("\n\tat com.example.%s.Handler.serve(Handler.java:%d)", d.service(), d.IntN(900))
			}
			pairs = append(pairs, "stack", strconv.Quote(trace))
		}
		return append(line, l.object(pairs...)...)
	}
}
