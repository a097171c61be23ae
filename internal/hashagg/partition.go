package hashagg

import (
	"encoding/binary"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A partition is the groups whose keys have some bits of their hash in common, in the order first seen.
// Nearly all of it is bytes and numbers, in which the garbage collector has nothing to follow.
type partition struct {
	keys   intern.Table
	firsts []int64 // the number of each group's first entry
	// The values of a key are packed, unless it is its own, or they are among those that are kept as they are.
	packed []byte
	ends   []int
	kept   map[int][]semantics.Value

	states []mem.Slab[aggregate.Accumulator] // for each aggregate
	size   int

	_ mem.Padding
}

func newPartition(step *check.Step) *partition {
	p := &partition{states: make([]mem.Slab[aggregate.Accumulator], len(step.Aggregates))}
	for i, a := range step.Aggregates {
		p.states[i] = mem.NewSlab(a.New(a.Percent))
	}
	return p
}

func isOwnKey(key string) bool { return key[0] != 0 }

// add aggregates the entries that a chunk has for the partition.
func (p *partition) add(step *check.Step, c *chunk, entries []byte) {
	var local pack.Local
	for len(entries) > 0 {
		hash := uint64(binary.LittleEndian.Uint32(entries)) << 32
		place, n := binary.Uvarint(entries[4:])
		length, m := binary.Uvarint(entries[4+n:])
		key := jsontext.AsString(entries[4+n+m:][:length])
		entries = entries[4+n+m+len(key):]
		group, isNew := p.keys.NumberHashed(key, hash)
		if isNew {
			p.addGroup(key, c.base+int64(place/2))
		}
		if place%2 == 1 {
			number, size := binary.Uvarint(entries)
			p.merge(group, isNew, c.groups[number])
			entries = entries[size:]
			continue
		}
		from := local.Read(entries)
		for i := 0; i < len(step.Fields) && !isOwnKey(key); i++ {
			from.Next()
		}
		if values := entries[:len(entries)-len(from.Rest())]; isNew && len(values) > 0 {
			p.packed = append(mem.Grow(p.packed, len(values)), values...)
			p.ends[group] = len(p.packed)
			p.size += len(values)
		}
		for i := range step.Aggregates {
			if step.Aggregates[i].Of == nil {
				p.states[i].At(group).Add(semantics.Bool(true))
			} else if item := from.Next(); !item.IsNull() {
				p.size += add(p.states[i].At(group), item)
			}
		}
		entries = from.Rest()
	}
}

func (p *partition) addGroup(key string, first int64) {
	p.firsts = append(mem.Grow(p.firsts, 1), first)
	p.ends = append(mem.Grow(p.ends, 1), len(p.packed))
	p.size += row.MapEntrySize + 16 + len(key)
	for i := range p.states {
		p.states[i].Add()
		p.size += p.states[i].At(len(p.firsts) - 1).Size()
	}
}

func (p *partition) merge(group int, isNew bool, later Group) {
	for i, a := range later.Accumulators {
		p.size += merge(p.states[i].At(group), a)
	}
	if !isNew || isOwnKey(p.keys.At(group)) {
		return
	}
	if p.kept == nil {
		p.kept = map[int][]semantics.Value{}
	}
	p.kept[group] = later.Keys
	size, _ := semantics.List(later.Keys).Size() // a key has no fault
	p.size += row.MapEntrySize + size
}

// view makes g one of the groups, in g's own memory.
func (p *partition) view(g *Group, group int) {
	g.Keys, g.Accumulators = g.Keys[:0], g.Accumulators[:0]
	start := 0
	if group > 0 {
		start = p.ends[group-1]
	}
	switch key := p.keys.At(group); {
	case isOwnKey(key):
		g.Keys = append(g.Keys, semantics.BorrowedString(key))
	case start == p.ends[group]:
		g.Keys = append(g.Keys, p.kept[group]...)
	default:
		var local pack.Local
		for from := local.Read(p.packed[start:p.ends[group]]); from.More(); {
			g.Keys = append(g.Keys, from.Next())
		}
	}
	for i := range p.states {
		g.Accumulators = append(g.Accumulators, p.states[i].At(group))
	}
}
