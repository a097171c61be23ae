package main

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/winnow/winnow"
)

// changingIndex races an index whose rows change against the plain loop, and against one whose rows do not.
func changingIndex(c config) {
	rows := load[row](c, "access", c.scaled(150_000))
	workloads := slices.DeleteFunc(slices.Clone(decodedWorkloads), func(w workload) bool { return w.indexTarget == 0 })

	t := table{config: c, id: "index/changing", title: "A warm index of 150,000 maps, of which 1% change each second, against a plain loop", columns: raceColumns, charted: true}
	for _, w := range workloads {
		t.race(w.name, func() race {
			cache := newCache(c, rows(), w)
			return race{winnow: cache.contender(w, cache.keepPace), peers: []contender{w.onLoop(cache.rows())}, target: w.indexTarget}
		})
	}
	t = table{config: c, id: "index/change", title: "A change and then a query, against the query on a warm index", columns: raceColumns, charted: true}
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

	last time.Time // when keepPace was last called
	owed float64   // changes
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

// keepPace makes the changes that are due for the time that the index has been in use, and not for the peer's turns.
func (c *cache) keepPace() {
	const longestRun, sharePerSecond = 20 * time.Millisecond, 0.01
	now := time.Now()
	c.owed += min(now.Sub(c.last), longestRun).Seconds() * sharePerSecond * float64(len(c.live))
	c.last = now
	for ; c.owed >= 1; c.owed-- {
		c.change()
	}
}

func (c *cache) change() {
	if c.dice.IntN(3) == 0 {
		c.renew()
	} else {
		c.replace()
	}
}

// draw returns a row like one of the first, with a latency that no row has had.
func (c *cache) draw(id any) row {
	r := maps.Clone(c.first[c.dice.IntN(len(c.first))])
	r["trace_id"], r["latency_ms"] = id, r["latency_ms"].(float64)+c.dice.Float64()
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
