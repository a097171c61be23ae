package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/tidwall/gjson"
	"github.com/valyala/fastjson"

	"github.com/winnow/winnow"
)

// singleEvents races MatchJSON, on one core, against libraries that also validate each event.
func singleEvents(c config) {
	t := table{config: c, id: "match", title: "MatchJSON, one core", columns: raceColumns}
	for _, set := range []string{"access", "mixed", "events"} {
		for _, w := range eventWorkloads {
			build := func(target float64, peerName string, peer func([]byte) bool) func() race {
				return func() race {
					rows := c.scaled(150_000)
					if set == "events" {
						rows = c.scaled(3200)
					}
					text := must(os.ReadFile(c.file(set, rows)))
					events := slices.Collect(bytes.Lines(text))
					filter := must(winnow.Compile(must(winnow.ParseCond(w.cond))))
					ours := matching("winnow", events, func(event []byte) bool { return must(filter.MatchJSON(event)) })
					if perEvent := testing.AllocsPerRun(3, ours.run) / float64(len(events)); perEvent >= 0.01 {
						peerName += fmt.Sprintf(" (winnow allocates %.2f times an event)", perEvent)
					}
					return race{winnow: ours, peers: []contender{matching(peerName, events, peer)}, target: target, bytes: int64(len(text))}
				}
			}
			var parser fastjson.Parser
			t.race(set+" "+w.name+", fastjson", build(2, "fastjson", func(event []byte) bool { return w.fastjson(must(parser.ParseBytes(event))) }))
			t.race(set+" "+w.name+", gjson", build(3, "gjson", func(event []byte) bool {
				text := unsafe.String(unsafe.SliceData(event), len(event))
				return gjson.Valid(text) && w.gjson(text)
			}))
		}
	}
}

var eventWorkloads = []struct {
	name, cond string
	fastjson   func(*fastjson.Value) bool
	gjson      func(string) bool
}{{
	"filter", `level == "error"`,
	func(v *fastjson.Value) bool { return string(v.GetStringBytes("level")) == "error" },
	func(s string) bool { return gjson.Get(s, "level").Str == "error" },
}, {
	"numeric", `http.status >= 500 and latency_ms > 250`,
	func(v *fastjson.Value) bool {
		return v.GetInt("http", "status") >= 500 && v.GetFloat64("latency_ms") > 250
	},
	func(s string) bool {
		return gjson.Get(s, "http.status").Num >= 500 && gjson.Get(s, "latency_ms").Num > 250
	},
}, {
	"substring", `message contains "timeout"`,
	func(v *fastjson.Value) bool { return bytes.Contains(v.GetStringBytes("message"), []byte("timeout")) },
	func(s string) bool { return strings.Contains(gjson.Get(s, "message").Str, "timeout") },
}}

func matching(name string, events [][]byte, match func([]byte) bool) contender {
	return inProcess(name, func() (matched int) {
		for i, event := range events {
			if match(event) {
				matched += i // so that the sides agree on which
			}
		}
		return matched
	}, func(matched int) []string { return []string{fmt.Sprint(matched)} })
}
