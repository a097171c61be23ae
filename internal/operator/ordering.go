package operator

import (
	"bytes"
	"cmp"
	"sync/atomic"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/topk"
)

// A Keyer gives rows their place in an ordering. It is all that a sort and a search differ in.
type Keyer interface {
	// AppendKey appends bytes that compare as the row does, unless it is to be dropped.
	AppendKey(r *row.Row, keys []byte) (_ []byte, kept bool, _ error)
	// Taken follows AppendKey if the row may be among those that come out.
	Taken(r *row.Row)
}

// NewKeyer returns that of a node which sets the order, and the scope of its rows.
func (c *Compiler) NewKeyer(n *optimize.Node, scope eval.Scope) (Keyer, eval.Scope) {
	scope = scopeOf(n, scope)
	return definitionOf(n.Step).newKeyer(c, n, scope)(), scope
}

const overInSort row.OverBudget = "the rows of a sort; filter before it, or put a low limit after it"

func compileOrdering(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	newKeyer := definitionOf(n.Step).newKeyer(c, n, scope)
	if n.Unordered {
		return pipeline.Stage{Transform: unordered(newKeyer)}
	}
	scope.InBatches = false
	o := &ordering{run: c.Run, newKeyer: newKeyer, ahead: c.Transforms(n.Ahead, scope), limit: n.Limit}
	if n.LimitBy != nil {
		for i := range n.Ahead {
			scope = scopeAfter(&n.Ahead[i], scope)
		}
		o.by = eval.NewGetters(n.LimitBy.Fields, scopeOf(&optimize.Node{Step: n.LimitBy, Steps: []*check.Step{n.LimitBy}}, scope))
	}
	o.collector = o.newCollector()
	return pipeline.Stage{Operator: o}
}

// unordered drops and refuses the rows that an ordering would, and holds none.
func unordered(newKeyer func() Keyer) pipeline.Transform {
	return func(next pipeline.Push) pipeline.Push {
		keyer, buffer := newKeyer(), mem.Padded[byte](0)
		return func(r *row.Row) error {
			level := r.Arena.Level()
			key, kept, err := keyer.AppendKey(r, buffer[:0])
			if err != nil {
				return err
			}
			buffer = key
			r.Arena.Release(level)
			if !kept {
				return nil
			}
			return next(r)
		}
	}
}

// A Trial takes rows through the steps ahead of an ordering, to see which are worth keeping.
type Trial struct {
	push   pipeline.Push
	row    *row.Row
	passed bool
	bad    *row.Bad
}

// Start readies the trial for one goroutine.
func (t *Trial) Start(ahead []pipeline.Transform) {
	t.push = pipeline.Chain(ahead, func(*row.Row) error {
		t.passed = true
		return nil
	})
}

// Try reports whether a row gets through, or is bad there. A bad one is kept too, to be reported only if its turn comes.
func (t *Trial) Try(r *row.Row) (keep bool, bad *row.Bad, err error) {
	t.row, t.passed, t.bad = r, false, nil
	driver := r.Driver
	r.Driver = t
	err = t.push(r)
	r.Driver = driver
	if bad := cmp.Or(row.AsBad(err), t.bad); bad != nil {
		return true, bad, nil
	}
	return t.passed, nil, err
}

// Refuse is for one of several rows that a step has made of the one on trial.
func (t *Trial) Refuse(bad *row.Bad) error {
	t.bad = bad
	return nil
}

// Reclaim has nothing to wait for, since a trial keeps none of those rows.
func (t *Trial) Reclaim(level arena.Level) error {
	t.row.Arena.Release(level)
	return nil
}

// A collector puts the rows of one goroutine in their places.
type collector struct {
	rows  topk.Rows
	keyer Keyer
	trial Trial
	by    rowKey
}

func (c *collector) Push(r *row.Row) error {
	level, keys := r.Arena.Level(), c.rows.Keys()
	start := len(keys)
	keys, kept, err := c.keyer.AppendKey(r, keys)
	if err != nil {
		return err
	}
	if kept && c.rows.Admits(keys[start:]) {
		c.keyer.Taken(r)
		var bad *row.Bad
		kept, bad, err = c.trial.Try(r)
		entry := topk.Entry{Item: r.Item, Bad: bad}
		if kept && bad == nil && c.by.fields != nil {
			kept, err = c.group(r, keys[start:], &entry)
		}
		if kept {
			before := c.rows.Size()
			c.rows.Add(keys, entry)
			return r.Hold(c.rows.Size()-before, overInSort)
		}
	}
	r.Arena.Release(level)
	return err
}

// group gives an entry its group under a limit for each key, and reports whether it may be among the first there.
func (c *collector) group(r *row.Row, sortKey []byte, e *topk.Entry) (kept bool, _ error) {
	key, err := c.by.of(r)
	e.Bad = row.AsBad(err)
	switch {
	case e.Bad != nil:
		return true, nil
	case err != nil:
		return false, err
	}
	e.Group, kept = c.rows.GroupOf(key, sortKey)
	return kept, nil
}

// ordering is the operator of a sort or a search.
type ordering struct {
	pipeline.Link
	*collector
	run      *pipeline.Run
	newKeyer func() Keyer
	ahead    []pipeline.Transform
	limit    int
	by       []eval.Getter          // if the limit is one for each key
	worst    atomic.Pointer[[]byte] // the key that a row must beat, for the workers to see
}

func (o *ordering) newCollector() *collector {
	c := &collector{rows: topk.New(o.limit, &o.run.Halted), keyer: o.newKeyer(), by: rowKey{fields: o.by, over: overInSort}}
	c.trial.Start(o.ahead)
	return c
}

func (o *ordering) EndBatch() error {
	o.rows.Detach()
	if worst, shown := o.rows.Worst(), o.worst.Load(); worst != nil && (shown == nil || !bytes.Equal(*shown, worst)) {
		o.worst.Store(new(worst))
	}
	return nil
}

func (o *ordering) Finish() error {
	n, at := o.rows.Sort()
	return o.run.Emit(n, func(place int, r *row.Row) error {
		e := at(place)
		r.Set(e.Item)
		if e.Bad != nil {
			return e.Bad
		}
		return o.Next(r)
	})
}

func (o *ordering) Close() {
	o.run.Row.Held -= int64(o.rows.Size())
	o.rows = topk.Rows{}
}

func (o *ordering) NewPartial() pipeline.Partial { return &partialOrdering{o.newCollector(), o} }

type partialOrdering struct {
	*collector
	whole *ordering
}

func (p *partialOrdering) Reset() {
	var worst []byte
	if shown := p.whole.worst.Load(); shown != nil {
		worst = *shown
	}
	p.rows.Reset(worst)
}

func (p *partialOrdering) EndBatch() {
	p.rows.Shrink()
	p.rows.Detach()
}

func (p *partialOrdering) Merge(linesBefore int) error {
	whole := &p.whole.rows
	before := whole.Size()
	whole.Merge(&p.rows, linesBefore)
	return p.whole.run.Row.Hold(whole.Size()-before, overInSort)
}
