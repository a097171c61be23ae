package operator

import (
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// pickedRows is some rows of a slice, in another order. It reads them 64 at a time, so that their cache misses overlap.
type pickedRows struct {
	from   *input.Slice
	order  []radix.Item
	values semantics.Batch
}

// set makes r the ith row. It must be called for each i in turn.
func (p *pickedRows) set(r *row.Row, i int) {
	if i%len(p.values) == 0 {
		for j, item := range p.order[i:min(i+len(p.values), len(p.order))] {
			p.values[j] = p.from.At(item.Index)
		}
	}
	r.SetLasting(p.values[i%len(p.values)], p.from.Input(), p.order[i].Index+1)
}
