package aggregate

import (
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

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

type distinct struct{ seen intern.Table }

func (d *distinct) Add(item semantics.Value) {
	var room [128]byte
	key, _ := item.AppendKey(room[:0]) // Admit has checked it
	d.AddKey(key)
}

func (d *distinct) AddKey(key []byte) { d.seen.Number(jsontext.AsString(key)) }

func (d *distinct) Merge(later Accumulator) {
	other := &later.(*distinct).seen
	for i := range other.Len() {
		d.seen.Number(other.At(i))
	}
}

func (d *distinct) Result() semantics.Value { return semantics.Count(d.seen.Len()) }

func (d *distinct) Size() int { return 192 + d.seen.Size() }
