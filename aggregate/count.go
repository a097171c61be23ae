package aggregate

import "github.com/winnow/winnow/semantics"

type count int

func (c *count) Add(semantics.Value)     { *c++ }
func (c *count) Merge(later Accumulator) { *c += *later.(*count) }
func (c *count) Result() semantics.Value { return semantics.Count(int(*c)) }
func (c *count) Size() int               { return 8 }

type distinct struct {
	seen     map[string]struct{}
	keyBytes int
}

func (d *distinct) Add(item semantics.Value) {
	var room [128]byte
	key, _ := item.AppendKey(room[:0]) // Admit has checked it
	// Looking first saves making a string of a key that is already there.
	if _, ok := d.seen[string(key)]; !ok {
		d.insert(string(key))
	}
}

func (d *distinct) insert(key string) {
	if d.seen == nil {
		d.seen = map[string]struct{}{}
	}
	before := len(d.seen)
	d.seen[key] = struct{}{}
	d.keyBytes += (len(d.seen) - before) * len(key)
}

func (d *distinct) Merge(later Accumulator) {
	for key := range later.(*distinct).seen {
		d.insert(key)
	}
}

func (d *distinct) Result() semantics.Value { return semantics.Count(len(d.seen)) }

func (d *distinct) Size() int { return 192 + 40*len(d.seen) + d.keyBytes }
