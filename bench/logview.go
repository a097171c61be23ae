package main

import (
	"strings"
)

// jqLog writes a row of the access set just as -o log does.
const jqLog = `"\(.time) \(.level | ascii_upcase | . + " " * (6 - length))\(.message)  service=\(.service)` +
	` http.method=\(.http.method) http.path=\(.http.path) http.status=\(.http.status) latency_ms=\(.latency_ms)` +
	` user.id=\(.user.id) user.country=\(.user.country) trace_id=\(.trace_id) tags=\(.tags)"`

// logView races -o log against jq. That is told the fields, which winnow must find.
func logView(c config) {
	t := table{config: c, id: "log", title: "-o log against jq", columns: raceColumns}
	t.race("access", func() race {
		file := c.file("access", c.scaled(150_000))
		r := race{winnow: textCommand("winnow", c.winnow(), "-o", "log", "", file), bytes: sizeOf(file), target: 5}
		for _, program := range []string{"jq", "jaq"} {
			r.peers = append(r.peers, textCommand(program, program, "-r", jqLog, file))
		}
		return r
	})
}

// textCommand is a contender whose lines must agree.
func textCommand(name, program string, args ...string) contender {
	if !installed(program) {
		return contender{name: name}
	}
	run := process(program, args...)
	c := agreement{}.contender(name, run)
	c.try = func() func() []string {
		var written strings.Builder
		run(&written)
		return func() []string { return strings.Split(written.String(), "\n") }
	}
	return c
}
