package window

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// An ordered is an accumulator that goes by the order of the rows, in whatever order their panes are merged.
type ordered interface {
	aggregate.Accumulator
	// mergeAt takes the plain accumulator of some consecutive rows, given their place among all.
	mergeAt(rows aggregate.Accumulator, place int)
}

func newOrdered(of *check.Aggregate, empty aggregate.Accumulator) ordered {
	if of.Grows {
		return &runs{Accumulator: empty, of: of}
	}
	return &pick{Accumulator: empty, of: of}
}

func copyOf(of *check.Aggregate, a aggregate.Accumulator) aggregate.Accumulator {
	made := of.New(of.Percent)
	made.Merge(a)
	return made
}

// A pick is for an aggregate that keeps one item. It remembers the place of that.
type pick struct {
	aggregate.Accumulator
	of    *check.Aggregate
	place int
}

func (p *pick) Merge(other aggregate.Accumulator) {
	p.mergeAt(other.(*pick).Accumulator, other.(*pick).place)
}

func (p *pick) mergeAt(later aggregate.Accumulator, place int) {
	if place < p.place {
		later, p.Accumulator = p.Accumulator, copyOf(p.of, later)
		place, p.place = p.place, place
	}
	if p.yieldsTo(later) {
		p.place = place
	}
}

// yieldsTo merges a later accumulator, and reports whether the item is now that one's. Only last prefers the later of equal items.
func (p *pick) yieldsTo(later aggregate.Accumulator) bool {
	if p.of.Func == aggregate.FuncLast {
		p.Accumulator.Merge(later)
		return !later.Result().IsNull()
	}
	before := p.of.Encode(nil, p.Accumulator)
	p.Accumulator.Merge(later)
	return !bytes.Equal(before, p.of.Encode(nil, p.Accumulator))
}

// runs is for an aggregate that keeps all its items. It merges them only for a result.
type runs struct {
	aggregate.Accumulator // stays empty
	of                    *check.Aggregate
	all                   []run
	size                  int
}

// A run is the items of consecutive rows. It never changes, so it may be shared.
type run struct {
	items aggregate.Accumulator
	place int
}

func (r *runs) mergeAt(rows aggregate.Accumulator, place int) {
	r.all = append(r.all, run{copyOf(r.of, rows), place})
	r.size += mem.SizeOf[run]() + rows.Size()
}

func (r *runs) Merge(other aggregate.Accumulator) {
	r.all = append(r.all, other.(*runs).all...)
	r.size += other.Size()
}

func (r *runs) Size() int { return r.size }

func (r *runs) Result() semantics.Value {
	slices.SortFunc(r.all, func(a, b run) int { return cmp.Compare(a.place, b.place) })
	whole := r.of.New(r.of.Percent)
	for _, run := range r.all {
		whole.Merge(run.items)
	}
	return whole.Result()
}
