package hashagg

import (
	"maps"
	"runtime"
	"slices"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/intern"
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
	// The values that a key does not spell are packed, unless they are among those that are kept as they are.
	packed []byte
	ends   []int // as far as the last group that has some
	kept   map[int][]semantics.Value
	local  pack.Local // which never changes

	states    []mem.Slab[aggregate.Accumulator] // for each aggregate
	size      int
	groupSize int // without its key and items

	_ mem.Padding
}

func newPartition(step *check.Step) *partition {
	p := &partition{states: make([]mem.Slab[aggregate.Accumulator], len(step.Aggregates)), groupSize: row.MapEntrySize + 16}
	for i, a := range step.Aggregates {
		empty := a.New(a.Percent)
		p.states[i] = mem.NewSlab(empty)
		p.groupSize += empty.Size()
	}
	return p
}

// addAll aggregates the entries that some chunks have for a partition.
func (p *partition) addAll(step *check.Step, chunks []*chunk, number int) {
	const atOnce = 8
	for some := range slices.Chunk(chunks, atOnce) {
		// Each chunk has only a few, so this has the processor wait for those of several at once.
		var touched byte
		for _, c := range some {
			for entries, i := c.entriesOf(number), 0; i < min(len(entries), 1024); i += 64 {
				touched |= entries[i]
			}
		}
		runtime.KeepAlive(touched)
		for _, c := range some {
			p.add(step, c, c.entriesOf(number))
		}
	}
}

// add aggregates the entries that a chunk has for the partition.
func (p *partition) add(step *check.Step, c *chunk, entries []byte) {
	for len(entries) > 0 {
		e, rest := cutEntry(entries)
		group, isNew := p.keys.NumberHashed(e.key, uint64(e.hash)<<32)
		if isNew {
			p.addGroup(e.key, c.numberOf(e))
		}
		if e.isGroup() {
			var later Group
			later, entries = c.cutGroup(rest)
			p.merge(group, isNew, later)
			continue
		}
		from := p.local.Read(rest)
		skipUnspelled(e.key, &from)
		if values := rest[:len(rest)-len(from.Rest())]; isNew && len(values) > 0 {
			p.addPacked(group, values)
		}
		for i := range step.Aggregates {
			if item := nextItem(&step.Aggregates[i], &from); !item.IsNull() {
				p.size += add(p.states[i].At(group), item)
			}
		}
		entries = from.Rest()
	}
}

func (p *partition) addGroup(key string, first int64) {
	p.firsts = append(mem.Grow(p.firsts, 1), first)
	p.size += p.groupSize + len(key)
	for i := range p.states {
		p.states[i].Add()
	}
}

func (p *partition) addPacked(group int, values []byte) {
	for len(p.ends) <= group {
		p.ends = append(mem.Grow(p.ends, 1), len(p.packed))
	}
	p.packed = append(mem.Grow(p.packed, len(values)), values...)
	p.ends[group] = len(p.packed)
	p.size += len(values)
}

func (p *partition) packedOf(group int) []byte {
	switch {
	case group >= len(p.ends):
		return nil
	case group == 0:
		return p.packed[:p.ends[0]]
	}
	return p.packed[p.ends[group-1]:p.ends[group]]
}

// reserve makes room for about as many groups as another partition has. That saves growing by steps, each into fresh memory.
func (p *partition) reserve(like *partition) {
	const leastWorth, longKey = 1024, 64
	if n := len(like.firsts); n > max(leastWorth, 2*len(p.firsts)) {
		n += n / 16
		p.keys.Reserve(n, min(like.keys.MeanLength(), longKey))
		p.firsts = slices.Grow(p.firsts, n-len(p.firsts))
	}
}

// become makes p a copy of another partition, in p's own memory.
func (p *partition) become(other *partition) {
	p.keys.Reset()
	p.firsts, p.kept = p.firsts[:0], maps.Clone(other.kept)
	p.packed, p.ends = append(p.packed[:0], other.packed...), append(p.ends[:0], other.ends...)
	for i := range p.states {
		p.states[i].Reset()
	}
	for group, first := range other.firsts {
		p.keys.Number(other.keys.At(group))
		p.addGroup("", first)
		for i := range p.states {
			p.states[i].At(group).Merge(other.states[i].At(group))
		}
	}
	p.size = other.size
}

func (p *partition) merge(group int, isNew bool, later Group) {
	for i, a := range later.Accumulators {
		p.size += merge(p.states[i].At(group), a)
	}
	if !isNew || isOwnKey(p.keys.At(group)) || !slices.ContainsFunc(later.Keys, isUnspelled) {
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
	if kept, isKept := p.kept[group]; isKept {
		g.Keys = append(g.Keys, kept...)
	} else {
		from := p.local.Read(p.packedOf(group))
		g.Keys = appendValues(g.Keys, p.keys.At(group), &from)
	}
	for i := range p.states {
		g.Accumulators = append(g.Accumulators, p.states[i].At(group))
	}
}

func (p *partition) each(step *check.Step, worker int, visit visitor) error {
	g := Group{mem.Padded[semantics.Value](len(step.Fields)), mem.Padded[aggregate.Accumulator](len(p.states))}
	for group, first := range p.firsts {
		p.view(&g, group)
		if err := visit(worker, p.keys.At(group), first, g); err != nil {
			return err
		}
	}
	return nil
}
