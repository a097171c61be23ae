package aggregate

import (
	"cmp"

	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The aggregates that count.
const (
	FuncCount         Func = "count"
	FuncCountDistinct Func = "count_distinct"
)

var counts = []*Descriptor{
	{
		Func:       FuncCount,
		Help:       "the number of items or, with no field, of rows",
		Gives:      semantics.KindNumber,
		CountsRows: true,
		New:        func(float64) Accumulator { return new(count) },
	},
	{
		Func:      FuncCountDistinct,
		Help:      "the number of distinct items",
		Gives:     semantics.KindNumber,
		Grows:     true,
		New:       func(float64) Accumulator { return new(distinct) },
		NewSlider: func(float64) Slider { return distinctSlider{} },
	},
}

// Count counts rows.
func Count() Spec { return Spec{Func: FuncCount} }

// CountOf counts the items of a field.
func CountOf(field string) Spec {
	return Spec{Func: FuncCount, Field: cmp.Or(field, "[]")} // an empty field must be refused, not taken for Count
}

// CountDistinct counts the distinct items of a field, exactly.
func CountDistinct(field string) Spec { return Spec{Func: FuncCountDistinct, Field: field} }

type count int

func (c *count) Add(semantics.Value)     { *c++ }
func (c *count) Merge(later Accumulator) { *c += *later.(*count) }
func (c *count) Result() semantics.Value { return semantics.Count(int(*c)) }
func (c *count) Size() int               { return 8 }

// A Set is an Accumulator that needs only the key of each item, which a caller may make under a limit.
type Set interface {
	// AddKey is Add, given the item's AppendKey.
	AddKey(key []byte)
}

type distinct struct{ seen intern.Set }

func (d *distinct) Add(item semantics.Value) {
	var room [128]byte
	key, _ := item.AppendKey(room[:0]) // Admit has checked it
	d.AddKey(key)
}

func (d *distinct) AddKey(key []byte) { d.seen.Add(jsontext.AsString(key)) }

func (d *distinct) Merge(later Accumulator) { d.seen.Merge(&later.(*distinct).seen) }

func (d *distinct) Result() semantics.Value { return semantics.Count(d.seen.Len()) }

func (d *distinct) Size() int { return 192 + d.seen.Size() }

func (c *count) pack(dst []byte) []byte     { return pack.Append(dst, semantics.Int(int64(*c))) }
func (c *count) unpack(from *pack.Unpacker) { *c = count(unpackCount(from)) }

func (d *distinct) pack(dst []byte) []byte {
	d.seen.Settle(1)
	for key := range d.seen.All {
		dst = pack.Append(dst, semantics.String(key))
	}
	return dst
}

func (d *distinct) unpack(from *pack.Unpacker) {
	for from.More() {
		d.seen.Add(from.NextOf(semantics.KindString).Str())
	}
}
