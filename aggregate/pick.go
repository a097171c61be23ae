package aggregate

import (
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The aggregates that pick an item by the order of the rows.
const (
	FuncFirst Func = "first"
	FuncLast  Func = "last"
)

var picks = []*Descriptor{
	{
		Func:       FuncFirst,
		Help:       "the first item",
		KeepsUnit:  true,
		NeedsOrder: true,
		New:        func(float64) Accumulator { return new(first) },
	},
	{
		Func:       FuncLast,
		Help:       "the last item",
		KeepsUnit:  true,
		NeedsOrder: true,
		New:        func(float64) Accumulator { return new(last) },
	},
}

// First is the first item that is not null, in the order of the rows, or null over nothing.
func First(field string) Spec { return Spec{Func: FuncFirst, Field: field} }

// Last is the last item that is not null, in the order of the rows, or null over nothing.
func Last(field string) Spec { return Spec{Func: FuncLast, Field: field} }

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

type last struct {
	item semantics.Value
	size int
	text []byte // of a string or raw JSON. Each item overwrites it, so that a row allocates nothing
}

// Add also takes null, which leaves no item.
func (l *last) Add(item semantics.Value) {
	switch raw := item.Raw(); {
	case raw != "":
		l.item = semantics.Raw(l.keep(raw))
	case item.Kind() == semantics.KindString:
		l.item = semantics.BorrowedString(l.keep(item.Str()))
	default:
		l.item = item.Clone()
		l.keep("")
	}
	l.size, _ = l.item.Size() // Admit has refused an item with a fault
}

func (l *last) keep(text string) string {
	if cap(l.text) > 4*len(text)+1024 { // one large item must not be held for good
		l.text = nil
	}
	l.text = append(l.text[:0], text...)
	return jsontext.AsString(l.text)
}

func (l *last) Result() semantics.Value {
	if l.item.IsNull() {
		return semantics.Null()
	}
	return l.item.Clone()
}

func (l *last) Merge(later Accumulator) {
	if other := later.(*last); !other.item.IsNull() {
		l.Add(other.item)
	}
}

func (l *last) Size() int                  { return 56 + l.size + cap(l.text) - len(l.text) }
func (l *last) pack(dst []byte) []byte     { return pack.Append(dst, l.item) }
func (l *last) unpack(from *pack.Unpacker) { l.Add(from.Next()) }
