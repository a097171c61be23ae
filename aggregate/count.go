package aggregate

import (
	"maps"

	"github.com/winnow/winnow/semantics"
)

type count int

func (c *count) Add(semantics.Value)     { *c++ }
func (c *count) Merge(later Accumulator) { *c += *later.(*count) }
func (c *count) Result() semantics.Value { return semantics.Count(int(*c)) }

type distinct struct {
	seen map[string]struct{}
}

func (d *distinct) Add(item semantics.Value) {
	var room [128]byte
	key, _ := item.AppendKey(room[:0]) // Admit has checked it
	if d.seen == nil {
		d.seen = map[string]struct{}{}
	}
	// Looking first saves making a string of a key that is already there.
	if _, ok := d.seen[string(key)]; !ok {
		d.seen[string(key)] = struct{}{}
	}
}

func (d *distinct) Merge(later Accumulator) {
	if d.seen == nil {
		d.seen = map[string]struct{}{}
	}
	maps.Copy(d.seen, later.(*distinct).seen)
}

func (d *distinct) Result() semantics.Value { return semantics.Count(len(d.seen)) }
