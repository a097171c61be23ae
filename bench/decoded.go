package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"
	"github.com/itchyny/gojq"
	"github.com/thedevsaddam/gojsonq/v2"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/bench/data"
)

type row = map[string]any

// load returns a function that decodes a set with encoding/json, once.
func load[T any](c config, set string, rows int) func() []T {
	return sync.OnceValue(func() (decoded []T) {
		for line := range bytes.Lines(must(os.ReadFile(c.file(set, rows)))) {
			var one T
			check(json.Unmarshal(line, &one))
			decoded = append(decoded, one)
		}
		runtime.GC()
		return decoded
	})
}

// decodedRows races queries over rows in memory. winnow's time includes building the query.
func decodedRows(c config) {
	large, small, structs := load[row](c, "access", c.scaled(150_000)), load[row](c, "access", 1000), load[data.AccessRow](c, "access", c.scaled(150_000))

	t := table{config: c, id: "decoded/libraries", title: "150,000 maps against other libraries", columns: raceColumns}
	for _, w := range decodedWorkloads {
		t.race(w.name, func() race { return race{winnow: w.onMaps(large()), peers: w.libraries(large()), target: 3} })
	}
	fuzzySearch(c, large)

	t = table{config: c, id: "decoded/loop", title: "Maps against a plain loop", columns: raceColumns}
	againstLoop := func(name string, w workload, rows func() []row, target float64) {
		t.race(name, func() race {
			loop := inProcess("loop", func() []row { return w.loop(rows()) }, w.digest)
			return race{winnow: w.onMaps(rows()), peers: []contender{loop}, target: target}
		})
	}
	for _, w := range decodedWorkloads {
		againstLoop(w.name+", 150,000 rows", w, large, w.loopTarget)
	}
	for _, w := range decodedWorkloads {
		againstLoop(w.name+", 1,000 rows", w, small, 1/1.5)
	}
	againstLoop("events, 3,200 rows", eventsWorkload, load[row](c, "events", c.scaled(3200)), 1.5)

	t = table{config: c, id: "decoded/structs", title: "150,000 structs against the same rows as maps", columns: raceColumns}
	for _, w := range decodedWorkloads {
		t.race(w.name, func() race {
			return race{winnow: w.onStructs(structs()), peers: []contender{w.onMaps(large())}, target: 1}
		})
	}
}

func (w workload) digest(rows []row) (answer []string) {
	for _, r := range rows {
		if w.grouped {
			answer = append(answer, digest(r, "service", "count", "avg_latency_ms"))
		} else {
			answer = append(answer, digest(r, "trace_id"))
		}
	}
	if w.grouped {
		slices.Sort(answer)
	}
	return append(answer, fmt.Sprint(len(rows), " rows"))
}

func (w workload) onMaps(rows []row) contender {
	return inProcess("winnow on maps", func() []row { return must(w.query(winnow.From(rows)).Rows(context.Background())) }, w.digest)
}

func (w workload) onStructs(rows []data.AccessRow) contender {
	if w.grouped {
		return inProcess("winnow", func() []row { return must(w.query(winnow.From(rows)).Rows(context.Background())) }, w.digest)
	}
	return inProcess("winnow", func() []data.AccessRow {
		return must(winnow.Collect[data.AccessRow](context.Background(), w.query(winnow.From(rows))))
	}, func(found []data.AccessRow) []string {
		maps := make([]row, len(found))
		for i := range found {
			maps[i] = row{"trace_id": found[i].TraceID}
		}
		return w.digest(maps)
	})
}

// libraries returns the peers that can do the work, each compiled once. go-bexpr can do none: it has no ordering tests.
func (w workload) libraries(rows []row) (peers []contender) {
	anys := make([]any, len(rows))
	for i, r := range rows {
		anys[i] = r
	}
	add := func(name string, work func() any) {
		peers = append(peers, inProcess(name, work, func(result any) []string {
			var found []row
			for _, r := range result.([]any) {
				found = append(found, r.(row))
			}
			return w.digest(found)
		}))
	}
	if w.expr != "" {
		env := map[string]any{"rows": anys}
		program := must(expr.Compile(w.expr, expr.Env(env)))
		machine := vm.VM{MemoryBudget: math.MaxInt32}
		add("expr", func() any { return must(machine.Run(program, env)) })
	}
	code := must(gojq.Compile(must(gojq.Parse(w.jq))))
	add("gojq", func() any {
		result, _ := code.Run(anys).Next()
		return result
	})
	if w.gojsonq != nil {
		add("gojsonq", func() any { return w.gojsonq(gojsonq.New().FromInterface(anys)).Get() })
	}
	return peers
}
