package main

import (
	"slices"
	"time"

	"github.com/winnow/winnow"
)

// indexed races a warm index against the plain loop, and a new one against the plain query.
func indexed(c config) {
	rows := load[row](c, "access", c.scaled(150_000))
	workloads := slices.Concat(decodedWorkloads, []workload{lookUp(rows), timeRange})

	t := table{config: c, id: "index/warm", title: "A warm index of 150,000 maps against a plain loop", columns: raceColumns}
	for _, w := range workloads {
		t.race(w.name, func() race {
			index := winnow.NewIndex(rows())
			warm := w.on("the index", index.Query)
			warm.run()
			return race{winnow: warm, peers: []contender{w.onLoop(rows())}, target: w.indexTarget}
		})
	}
	t = table{config: c, id: "index/first", title: "An index's first query against the plain query", columns: raceColumns}
	for _, w := range workloads {
		t.race(w.name, func() race {
			first := w.on("a new index", func() winnow.Query { return winnow.NewIndex(rows()).Query() })
			return race{winnow: first, peers: []contender{w.onMaps(rows())}, target: 1.0 / 3}
		})
	}
}

// lookUp finds the middle row by a field whose values all differ.
func lookUp(all func() []row) workload {
	id := func() string { return all()[len(all())/2]["trace_id"].(string) }
	return workload{
		name:  "one id",
		query: func(q winnow.Query) winnow.Query { return q.Where(winnow.Eq("trace_id", id())) },
		loop: func(rows []row) []row {
			wanted := id()
			return kept(rows, func(r row) bool { return r["trace_id"] == wanted })
		},
	}
}

var timeRange = workload{
	name: "a time range",
	query: func(q winnow.Query) winnow.Query {
		return q.Where(winnow.DateBetween("time", since, since.Add(10*time.Minute)))
	},
	loop: func(rows []row) []row {
		last := since.Add(10 * time.Minute)
		return kept(rows, func(r row) bool {
			t := timeOf(r)
			return !t.Before(since) && !t.After(last)
		})
	},
}
