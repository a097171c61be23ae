package aggregate

import (
	"errors"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The aggregates that pick one item.
const (
	FuncMin   Func = "min"
	FuncMax   Func = "max"
	FuncFirst Func = "first"
)

var ordered = function.Domain{Name: "a number or a time", Kinds: []semantics.Kind{semantics.KindNumber, semantics.KindTime}}

var picks = []*Descriptor{
	{
		Func:  FuncMin,
		Help:  "the least number or time",
		Takes: ordered,
		New:   func(float64) Accumulator { return new(extreme) },
	},
	{
		Func:  FuncMax,
		Help:  "the greatest number or time",
		Takes: ordered,
		New:   func(float64) Accumulator { return &extreme{order: semantics.Order{Descending: true}} },
	},
	{
		Func:       FuncFirst,
		Help:       "the first item",
		NeedsOrder: true,
		New:        func(float64) Accumulator { return new(first) },
	},
}

// Min is the number or time that sorts first, or null over nothing.
func Min(field string) Spec { return Spec{Func: FuncMin, Field: field} }

// Max is the number or time that sorts last, or null over nothing.
func Max(field string) Spec { return Spec{Func: FuncMax, Field: field} }

// First is the first item that is not null, in the order of the rows, or null over nothing.
func First(field string) Spec { return Spec{Func: FuncFirst, Field: field} }

// extreme is min or max. Of equal items it keeps the earliest, and a NaN beats any other.
type extreme struct {
	order semantics.Order
	best  semantics.Value
	rank  semantics.Value // best, with a spelled time parsed
	mixed bool            // there have been both numbers and times
}

var errMixed = semantics.Faulty(&semantics.Fault{Err: errors.New("the items are both numbers and times"), Function: "datetime"})

func (e *extreme) Add(item semantics.Value) {
	rank := item
	if t, ok := item.SpelledTime(); ok {
		rank = t
	}
	if rank.Kind() != e.rank.Kind() && !rank.IsNull() && !e.rank.IsNull() {
		e.mixed = true
	}
	if !e.best.IsNaN() && (item.IsNaN() || e.order.Compare(rank, e.rank) < 0) {
		e.best, e.rank = item.Clone(), rank
	}
}

func (e *extreme) Merge(later Accumulator) {
	other := later.(*extreme)
	e.Add(other.best)
	e.mixed = e.mixed || other.mixed
}

func (e *extreme) Result() semantics.Value {
	switch {
	case e.best.IsNull():
		return semantics.Null()
	case e.mixed && !e.best.IsNaN():
		return errMixed
	}
	return e.best
}

func (e *extreme) Size() int { return 64 + len(e.best.Str()) }

func (e *extreme) pack(dst []byte) []byte {
	return pack.Append(pack.Append(dst, e.best), semantics.Bool(e.mixed))
}

func (e *extreme) unpack(from *pack.Unpacker) {
	best := from.Next()
	_, isTime := best.SpelledTime()
	from.Require(isTime || best.IsNull() || best.Kind() == semantics.KindNumber)
	e.Add(best)
	e.mixed = from.NextOf(semantics.KindBool).IsTrue()
}

type first struct {
	item semantics.Value
	size int
}

func (f *first) Add(item semantics.Value) {
	if f.item.IsNull() {
		f.item = item.Clone()
		f.size, _ = item.Size() // Admit has refused an item with a fault
	}
}

func (f *first) Result() semantics.Value {
	if f.item.IsNull() {
		return semantics.Null()
	}
	return f.item
}

func (f *first) Merge(later Accumulator) {
	if other := later.(*first); !other.item.IsNull() {
		f.Add(other.item)
	}
}

func (f *first) Size() int              { return 32 + f.size }
func (f *first) pack(dst []byte) []byte { return pack.Append(dst, f.item) }

func (f *first) unpack(from *pack.Unpacker) {
	if item := from.Next(); !item.IsNull() {
		f.Add(item)
	}
}
