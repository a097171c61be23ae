package main

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"quamina.net/go/quamina"

	"github.com/winnow/winnow"
)

// A ruleKind spells its ith rule for winnow and for Quamina.
type ruleKind struct {
	name   string
	count  int
	target float64
	rule   func(i int) (when, pattern string)
}

func userRule(i int) (when, pattern string) {
	return fmt.Sprintf(`user.id == %d`, i*97), fmt.Sprintf(`{"user":{"id":[%d]}}`, i*97)
}

var ruleKinds = []ruleKind{
	{"one rule on an early field", 1, 2, func(int) (string, string) { return `level == "error"`, `{"level":["error"]}` }},
	{"one rule on two fields", 1, 2, func(int) (string, string) {
		return `http.status == 500 and user.country == "NO"`, `{"http":{"status":[500]},"user":{"country":["NO"]}}`
	}},
	{"10,000 on `user.id`", 10_000, 2, userRule},
	{"10,000 of four kinds", 10_000, 2, func(i int) (string, string) {
		switch i % 4 {
		case 0:
			return fmt.Sprintf(`http.path startswith "/api/v1/orders/%d"`, i), fmt.Sprintf(`{"http":{"path":[{"prefix":"/api/v1/orders/%d"}]}}`, i)
		case 1:
			return fmt.Sprintf(`tags in ["team-%d", "squad-%[1]d"]`, i), fmt.Sprintf(`{"tags":["team-%d","squad-%[1]d"]}`, i)
		case 2:
			return fmt.Sprintf(`trace_id == "%032x"`, i), fmt.Sprintf(`{"trace_id":["%032x"]}`, i)
		}
		return userRule(i)
	}},
	{"10,000 that share `level == \"error\"`", 10_000, 2, func(i int) (string, string) {
		when, pattern := userRule(i)
		return `level == "error" and ` + when, `{"level":["error"],` + pattern[1:]
	}},
	{"1,000 `contains`", 1000, 0, func(i int) (string, string) {
		needle := fmt.Sprintf("tenant %03x", i*4)
		if i == 0 {
			needle = "timeout"
		}
		return fmt.Sprintf(`message contains %q`, needle), fmt.Sprintf(`{"message":[{"wildcard":"*%s*"}]}`, needle)
	}},
}

// tagging races TagsJSON against Quamina, on one core.
func tagging(c config) {
	t := table{config: c, id: "tags", title: "TagsJSON, one core", columns: raceColumns}
	for _, set := range []string{"access", "mixed"} {
		for _, kind := range ruleKinds {
			t.race(set+", "+kind.name, func() race {
				rows := 150_000
				if kind.target == 0 {
					rows = 1000 // Quamina is very slow with many wildcards
				}
				text := must(os.ReadFile(c.file(set, c.scaled(rows))))
				events, tagger, peer := slices.Collect(bytes.Lines(text)), kind.tagger(), kind.quamina()
				return race{
					winnow: tagged("winnow", events, func(event []byte) []string { return must(tagger.TagsJSON(event)) }),
					peers:  []contender{tagged("Quamina", events, func(event []byte) []quamina.X { return must(peer.MatchesForEvent(event)) })},
					target: kind.target, bytes: int64(len(text)),
				}
			})
		}
	}
	t = table{config: c, id: "tags/build", title: "Parsing rules and building a tagger", columns: "rules | time | target"}
	for _, kind := range ruleKinds[2:] {
		if t.measures(kind.name, func() {}) {
			times := make([]time.Duration, c.runs)
			for i := range times {
				times[i] = timed(func() { kind.tagger() })
			}
			t.row(kind.name, brief(median(times)), verdict("under 1 s", median(times) < time.Second))
		}
	}
}

func (k ruleKind) tagger() *winnow.Tagger {
	rules := make([]winnow.Rule, k.count)
	for i := range rules {
		when, _ := k.rule(i)
		rules[i] = winnow.Rule{Tag: strconv.Itoa(i), When: must(winnow.ParseCond(when))}
	}
	return must(winnow.NewTagger(rules...))
}

func (k ruleKind) quamina() *quamina.Quamina {
	q := must(quamina.New())
	for i := range k.count {
		_, pattern := k.rule(i)
		check(q.AddPattern(strconv.Itoa(i), pattern))
	}
	return q
}

func tagged[T any](name string, events [][]byte, tags func([]byte) []T) contender {
	return inProcess(name, func() [][]byte {
		for _, event := range events {
			tags(event)
		}
		return events
	}, func(events [][]byte) (answer []string) {
		for i, event := range events {
			if met := strings.Fields(strings.Trim(fmt.Sprint(tags(event)), "[]")); len(met) > 0 {
				slices.Sort(met)
				answer = append(answer, fmt.Sprint(i, met))
			}
		}
		return answer
	})
}
