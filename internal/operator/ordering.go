package operator

import (
	"bytes"
	"math"
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/topk"
	"github.com/winnow/winnow/semantics"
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
	takesSlice := scope.InBatches && n.Ahead == nil
	scope.InBatches = false
	o := &ordering{run: c.Run, newKeyer: newKeyer, ahead: c.Transforms(n.Ahead, scope), limit: n.Limit, isShort: c.IsShort}
	if n.LimitBy != nil {
		for i := range n.Ahead {
			scope = scopeAfter(&n.Ahead[i], scope)
		}
		o.by = eval.NewGetters(n.LimitBy.Fields, scopeOf(&optimize.Node{Step: n.LimitBy, Steps: []*check.Step{n.LimitBy}}, scope))
	}
	o.packed = newPackedRows(c.Run)
	if takesSlice {
		o.packed.slice = &c.Slice
	}
	o.collector = o.newCollector()
	if n.Limit == math.MaxInt && !c.IsShort {
		o.into, o.encoder = o.packed.sorter, o.packed.store.NewEncoder()
	}
	return pipeline.Stage{Operator: o, Spills: true}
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

// A collector puts the rows of one goroutine in their places. Under a limit it keeps the best as they are.
// With none, it packs them all as bytes.
type collector struct {
	rows topk.Rows

	into interface {
		Add(key []byte, line int64, packed []byte)
	} // nil under a limit
	encoder   row.Encoder
	bytes     []byte // of the row at hand
	keepsJSON bool
	json      []byte
	inSlice   bool // the rows are those of the input, so one with no marks needs no bytes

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
		if c.inSlice && c.into != nil && r.Marks == nil {
			c.into.Add(keys[start:], int64(r.Line), nil)
			c.rows.KeepRoom(keys)
			r.Arena.Release(level)
			return nil
		}
		var bad *row.Bad
		kept, bad, err = c.trial.Try(r)
		entry := topk.Entry{Item: r.Item, Bad: bad}
		if kept && bad == nil && c.by.fields != nil {
			kept, err = c.group(r, keys[start:], &entry)
		}
		if kept && c.into != nil {
			c.pack(keys[start:], &entry)
			c.rows.KeepRoom(keys)
		} else if kept {
			before := c.rows.Size()
			c.rows.Add(keys, entry)
			return r.Hold(c.rows.Size()-before, overInSort)
		}
	}
	r.Arena.Release(level)
	return err
}

// pack keeps a row as its JSON if that is all that will be needed, since its text is now at hand and its numbers need no formatting.
func (c *collector) pack(key []byte, e *topk.Entry) {
	if c.keepsJSON && e.Bad == nil && e.Value.Raw() == "" {
		var err error
		if c.json, err = e.Value.AppendJSON(c.json[:0], false); err == nil {
			e.Value = semantics.Raw(jsontext.AsString(c.json))
		}
	}
	c.bytes = c.encoder.Append(c.bytes[:0], &e.Item, e.Bad)
	c.into.Add(key, int64(e.Line), c.bytes)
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
	packed   *packedRows // all of them or, under a limit, those that have been spilled
	run      *pipeline.Run
	newKeyer func() Keyer
	ahead    []pipeline.Transform
	limit    int
	isShort  bool                   // the input is a short slice, whose rows are not worth packing
	by       []eval.Getter          // if the limit is one for each key
	worst    atomic.Pointer[[]byte] // the key that a row must beat, for the workers to see
}

func (o *ordering) newCollector() *collector {
	c := &collector{rows: topk.New(o.limit, &o.run.Halted), keyer: o.newKeyer(), by: rowKey{fields: o.by, over: overInSort}}
	c.inSlice = o.packed.slice != nil
	c.trial.Start(o.ahead)
	return c
}

// KeepJSON leaves the rows of a slice as they are, since they take no memory of their own.
func (o *ordering) KeepJSON() { o.keepsJSON = !o.run.RowsStay }

func (o *ordering) Push(r *row.Row) error {
	if err := o.collector.Push(r); err != nil || o.isShort {
		return err
	}
	return o.settle()
}

// settle charges for the packed rows, and spills if the rows are too many.
func (o *ordering) settle() error {
	if o.run.MustSpill(o.rows.Size() + o.packed.sorter.Size()) {
		o.packBest()
		if err := o.packed.sorter.Spill(); err != nil {
			return err
		}
	}
	return o.packed.charge()
}

// packBest moves the rows that are kept as they are to the packed ones.
func (o *ordering) packBest() {
	encoder := o.packed.store.NewEncoder()
	o.run.Row.Held -= int64(o.rows.Size())
	o.rows.Drain(func(key []byte, e *topk.Entry) {
		o.bytes = encoder.Append(o.bytes[:0], &e.Item, e.Bad)
		o.packed.sorter.Add(key, int64(e.Line), o.bytes)
	})
}

func (o *ordering) EndBatch() error {
	o.rows.Detach()
	if worst, shown := o.rows.Worst(), o.worst.Load(); worst != nil && (shown == nil || !bytes.Equal(*shown, worst)) {
		o.worst.Store(new(worst))
	}
	return nil
}

func (o *ordering) Finish() error {
	if o.into != nil || o.packed.sorter.HasSpilled() {
		o.packBest()
		return o.packed.emit()
	}
	return o.emitBest()
}

func (o *ordering) emitBest() error {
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
	o.emptyRows()
	o.packed.close()
}

func (o *ordering) NewPartial() pipeline.Partial {
	p := &partialOrdering{collector: o.newCollector(), whole: o}
	if o.into != nil {
		p.into, p.encoder, p.keepsJSON = &p.block, o.packed.store.NewEncoder(), o.keepsJSON
	}
	return p
}

type partialOrdering struct {
	*collector
	block, done extsort.Block // the second is a copy of the first, once the batch has ended
	whole       *ordering
}

func (p *partialOrdering) Reset() {
	var worst []byte
	if shown := p.whole.worst.Load(); shown != nil {
		worst = *shown
	}
	p.rows.Reset(worst)
	p.block.Reset()
}

func (p *partialOrdering) Push(r *row.Row) error {
	if err := p.collector.Push(r); err != nil {
		return err
	}
	return r.Afford(p.block.Size(), row.OverInBatch)
}

func (p *partialOrdering) EndBatch() {
	p.rows.Shrink()
	p.rows.Detach()
	p.done = p.block.Copy()
}

func (p *partialOrdering) Merge(linesBefore int) error {
	whole := p.whole
	whole.packed.sorter.Take(p.done, int64(linesBefore))
	p.done = extsort.Block{}
	before := whole.rows.Size()
	whole.rows.Merge(&p.rows, linesBefore)
	whole.run.Row.Held += int64(whole.rows.Size() - before)
	return whole.settle()
}
