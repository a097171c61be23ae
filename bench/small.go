package main

import (
	"io"
	"slices"

	"github.com/winnow/winnow"
)

// smallWork races expr where a call has little to do: on one map, and on a hundred.
func smallWork(c config) {
	byExpr := func(f feature, s wideSet) []contender {
		f.jq, f.library = "", nil
		return s.peers(onDecoded, f)
	}
	t, set := table{config: c, id: "maps/match", title: "Match on 150,000 maps against expr, one core", columns: raceColumns}, newWideSet(c, c.scaled(150_000))
	for _, w := range []struct{ name, feature string }{{"a dotted key", "dotted key"}, {"an index", "exists"}} {
		t.race(w.name, func() race {
			f := conditions[slices.IndexFunc(conditions, func(f feature) bool { return f.name == w.feature })]
			rows, filter := set.anys(), f.filter()
			ours := f.agree.contender("winnow", func(io.Writer) any { return matches(rows, filter.Match) })
			return race{winnow: ours, peers: byExpr(f, set), target: 1.5}
		})
	}

	c.least /= 4 // there are many rows
	t, set = table{config: c, id: "maps/100", title: "100 maps, with a plan that is used again, against expr", columns: raceColumns}, newWideSet(c, smallSize)
	for _, f := range allFeatures {
		if f.expr != "" && !slices.Contains(f.peerless, "maps") {
			t.race(f.name, func() race {
				rows := set.maps()
				ours := f.agree.contender("winnow", f.from(asMaps, func() winnow.Query { return winnow.From(rows) }))
				return race{winnow: ours, peers: byExpr(f, set), target: 1}
			})
		}
	}
}
