package aggregate

import (
	"bytes"

	"github.com/winnow/winnow/semantics"
)

// This file is for the accumulators that may have more items than fit in memory, or than one core should work on.

// A Sortable is an Accumulator whose items can be sorted elsewhere, and then be aggregated without being kept.
type Sortable interface {
	// Items iterates over the items, each with a key that is valid only during the call. No key is the start of another.
	Items(yield func(key []byte, item semantics.Value) bool)
	// Sorted returns the aggregate of so many items from accumulators like this one, which next gives in the order of their keys.
	Sorted(count int, next func() (key []byte, item semantics.Value)) semantics.Value
}

// A Deferrer is an Accumulator that puts off some of the work of Merge, which several goroutines can then share.
type Deferrer interface {
	// Settle does that work on up to so many goroutines: if there is much of it, or else if all is set.
	Settle(workers int, all bool)
}

func (d *distinct) Settle(workers int, all bool) {
	if all || d.seen.IsWorthSettling() {
		d.seen.Settle(workers)
	}
}

func (d *distinct) Items(yield func([]byte, semantics.Value) bool) {
	var buffer []byte
	for key := range d.seen.All {
		buffer = append(buffer[:0], key...)
		if !yield(buffer, semantics.Value{}) {
			return
		}
	}
}

func (*distinct) Sorted(count int, next func() ([]byte, semantics.Value)) semantics.Value {
	var last []byte
	distinct := 0
	for range count {
		if key, _ := next(); !bytes.Equal(key, last) {
			last = append(last[:0], key...)
			distinct++
		}
	}
	return semantics.Count(distinct)
}

func (p *percentile) Items(yield func([]byte, semantics.Value) bool) {
	var buffer []byte
	give := func(item semantics.Value) bool {
		buffer = semantics.Order{}.AppendKey(buffer[:0], item)
		return yield(buffer, item.In(p.unit))
	}
	for _, item := range p.large {
		if !give(item) {
			return
		}
	}
	for _, piece := range p.pieces() {
		for _, f := range piece {
			if !give(semantics.Float(f)) {
				return
			}
		}
	}
}

func (p *percentile) Sorted(count int, next func() ([]byte, semantics.Value)) semantics.Value {
	rank, _ := rankOf(count, p.percent)
	var around [2]semantics.Value
	var item semantics.Value
	var unit semantics.Unit
	for i := range count {
		_, item = next()
		unit = max(unit, item.Unit())
		if i == rank || i == rank+1 {
			around[i-rank] = item.Clone()
		}
	}
	switch {
	case count == 0:
		return semantics.Null()
	case item.IsNaN(): // which sorts last
		return item.Clone().In(unit)
	}
	return interpolate(count, p.percent, func(at int) semantics.Value { return around[at-rank] }).In(unit)
}
