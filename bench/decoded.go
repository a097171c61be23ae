package main

import (
	"context"

	"github.com/thedevsaddam/gojsonq/v2"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/bench/data"
)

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
			return race{winnow: w.onMaps(rows()), peers: []contender{w.onLoop(rows())}, target: target}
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

func (w workload) agree() agreement {
	if w.grouped {
		return unordered("service", "count", "avg_latency_ms")
	}
	return ordered("trace_id")
}

func (w workload) onLoop(rows []row) contender {
	return inProcess("loop", func() []row { return w.loop(rows) }, w.agree().ofRows)
}

func (w workload) onMaps(rows []row) contender {
	return w.on("winnow on maps", func() winnow.Query { return winnow.From(rows) })
}

func (w workload) on(name string, input func() winnow.Query) contender {
	return inProcess(name, func() []row { return must(w.query(input()).Rows(context.Background())) }, w.agree().ofRows)
}

func (w workload) onStructs(rows []data.AccessRow) contender {
	if w.grouped {
		return w.on("winnow", func() winnow.Query { return winnow.From(rows) })
	}
	return inProcess("winnow", func() []data.AccessRow {
		return must(winnow.Collect[data.AccessRow](context.Background(), w.query(winnow.From(rows))))
	}, func(found []data.AccessRow) []string {
		maps := make([]row, len(found))
		for i := range found {
			maps[i] = row{"trace_id": found[i].TraceID}
		}
		return w.agree().ofRows(maps)
	})
}

// libraries returns the peers that can do the work, each compiled once. go-bexpr can do none: it has no ordering tests.
func (w workload) libraries(rows []row) (peers []contender) {
	anys, found := boxed(rows), compiled(w.expr, w.jq)
	if w.cel != "" {
		test := celTest(w.cel)
		found = append(found, library{"cel-go", func([]any) any { return kept(rows, test) }})
	}
	if w.gojsonq != nil {
		found = append(found, library{"gojsonq", func(rows []any) any { return w.gojsonq(gojsonq.New().FromInterface(rows)).Get() }})
	}
	for _, l := range found {
		peers = append(peers, inProcess(l.name, func() any { return l.run(anys) }, w.agree().of))
	}
	return peers
}
