package main

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/winnow/winnow"
)

// changingIndex races an index whose rows change against the plain loop, and against one whose rows do not.
func changingIndex(c config) {
	rows := load[row](c, "access", c.scaled(150_000))
	workloads := slices.DeleteFunc(slices.Clone(decodedWorkloads), func(w workload) bool { return w.indexTarget == 0 })

	t := table{config: c, id: "index/changing", title: "A warm index of 150,000 maps, of which 1% change each second, against a plain loop", columns: raceColumns}
	for _, w := range workloads {
		t.race(w.name, func() race {
			cache := newCache(c, rows(), w)
			return race{winnow: cache.atPace(w), peers: []contender{w.onLoop(cache.rows())}, target: w.indexTarget}
		})
	}
	t = table{config: c, id: "index/change", title: "A change and then a query, against the query on a warm index", columns: raceColumns}
	for _, w := range slices.Concat(workloads, []workload{lookUp(rows), decodedWorkloads[1]}) {
		against := func(name string, change func(*cache)) {
			t.race(name+", then "+w.name, func() race {
				cache := newCache(c, rows(), w)
				warm := w.on("a warm index", winnow.NewIndex(cache.rows()).Query)
				warm.run()
				return race{winnow: cache.contender(w, func() { change(cache) }), peers: []contender{warm}, target: 0.5}
			})
		}
		against("Put", (*cache).replace)
		against("Delete and Put", (*cache).renew)
	}
}

// A cache is a keyed index, and the rows that it must have.
type cache struct {
	index *winnow.Index
	dice  *rand.Rand
	first []row
	// current has the rows in their order, with nil for one that has been deleted. live has the places of the others.
	current []row
	live    []int
}

// newCache returns one that has been changing for a while, with the query run all along.
func newCache(c config, rows []row, w workload) *cache {
	cache := &cache{index: winnow.NewIndex(rows, winnow.KeyedBy("trace_id")), dice: rand.New(rand.NewPCG(c.seed, 0)), first: rows, current: slices.Clone(rows)}
	for place := range rows {
		if place != len(rows)/2 { // which lookUp must find
			cache.live = append(cache.live, place)
		}
	}
	run := w.on("", cache.index.Query).run
	for range 100 {
		for range len(rows) / 10_000 {
			cache.change()
		}
		run()
	}
	return cache
}

func (c *cache) rows() []row {
	return slices.DeleteFunc(slices.Clone(c.current), func(r row) bool { return r == nil })
}

// contender makes its changes before each timed run, and counts their time. It makes none for the run whose answer is compared.
func (c *cache) contender(w workload, change func()) contender {
	ours := w.on("winnow", c.index.Query)
	query := ours.run
	ours.run = func() {
		change()
		query()
	}
	return ours
}

// atPace changes 1% of the rows for each second that it runs.
func (c *cache) atPace(w workload) contender {
	var due float64
	ours := c.contender(w, func() {
		for ; due >= 1; due-- {
			c.change()
		}
	})
	run := ours.run
	ours.run = func() { due += timed(run).Seconds() * 0.01 * float64(len(c.live)) }
	return ours
}

func (c *cache) change() {
	if c.dice.IntN(3) == 0 {
		c.renew()
	} else {
		c.replace()
	}
}

// draw returns a row like one of the first, with a latency of three decimals that few rows have had.
func (c *cache) draw(id any) row {
	r := maps.Clone(c.first[c.dice.IntN(len(c.first))])
	r["trace_id"], r["latency_ms"] = id, math.Round(1000*(r["latency_ms"].(float64)+c.dice.Float64()))/1000
	return r
}

func (c *cache) replace() {
	place := c.live[c.dice.IntN(len(c.live))]
	c.current[place] = c.draw(c.current[place]["trace_id"])
	check(c.index.Put(c.current[place]))
}

// renew deletes a row and adds another, so that their number stays the same.
func (c *cache) renew() {
	place := &c.live[c.dice.IntN(len(c.live))]
	id := c.current[*place]["trace_id"].(string)
	check(c.index.Delete(id))
	c.current[*place] = nil
	*place = len(c.current)
	c.current = append(c.current, c.draw(id+"+"))
	check(c.index.Put(c.current[*place]))
}
