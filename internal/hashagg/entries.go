package hashagg

import (
	"encoding/binary"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// With many groups, few rows of a batch share one, so a table for each batch would only add work. The rows are
// then noted as entries, in a list for each partition of the keys, and each partition is aggregated by itself.

const partitions = 64

// An entry is: the top half of its key's hash, its place in the batch, the key, and then packed values.
// Those are the values that the key does not spell, and an item or none for each aggregate that has a field.
// If the place is odd, the entry instead stands for a group that has been aggregated already, and has its number.

// A chunk is the entries of one batch.
type chunk struct {
	data   []byte
	ends   [partitions]int // of each partition's entries
	groups []Group
	count  int
	base   int64 // how many entries came before it
	size   int
}

// A Recorder notes rows as entries, for one goroutine.
type Recorder struct {
	table  *Table // reads the rows, and aggregates those that have more than scalars
	lists  [partitions][]byte
	groups []Group
	count  int
	size   int

	_ mem.Padding
}

// NewRecorder returns one for the step of t. Any goroutine may call it.
func (t *Table) NewRecorder() *Recorder { return &Recorder{table: t.Empty()} }

// Size returns roughly how many bytes the entries take.
func (rec *Recorder) Size() int { return rec.size }

// Reset forgets the entries.
func (rec *Recorder) Reset() {
	const mostKept = 64 << 10 // or long keys would leave each list large
	for i, list := range rec.lists {
		rec.lists[i] = list[:0]
		if cap(list) > mostKept {
			rec.lists[i] = nil
		}
	}
	rec.groups, rec.count, rec.size = nil, 0, 0
}

// Push is that of a Table.
func (rec *Recorder) Push(r *row.Row) error {
	t, level := rec.table, r.Arena.Level()
	if err := t.readArguments(r); err != nil {
		return err
	}
	isPlain := true
	for i := range t.by {
		v, many := t.by[i].Get(r)
		t.read[i], t.current[i] = field.Result{Value: v, Many: many}, v
		isPlain = isPlain && v.IsScalar() && !v.IsGoValue()
	}
	for i := range t.results {
		isPlain = isPlain && t.results[i].Value.IsScalar() && !t.results[i].Value.IsGoValue()
	}
	var err error
	if isPlain {
		err = rec.addScalars(r)
	} else {
		err = rec.addAggregated(r)
	}
	if err == nil {
		r.Arena.Release(level)
	}
	return err
}

// begin starts an entry, and returns the list that it must be put back in.
func (rec *Recorder) begin(key string, isGroup int) (entry []byte, list *[]byte) {
	hash := intern.Hash(key)
	list = &rec.lists[hash%partitions]
	entry = binary.LittleEndian.AppendUint32(mem.Grow(*list, 64+len(key)), uint32(hash>>32))
	entry = binary.AppendUvarint(entry, uint64(2*rec.count+isGroup))
	rec.count++
	return append(binary.AppendUvarint(entry, uint64(len(key))), key...), list
}

func (rec *Recorder) end(entry []byte, list *[]byte) {
	rec.size += len(entry) - len(*list)
	*list = entry
}

func (rec *Recorder) addScalars(r *row.Row) error {
	t := rec.table
	for i, v := range t.current {
		if t.needsEncoding(v) {
			if err := t.encode(r, i); err != nil {
				return err
			}
		}
	}
	key := t.currentKey()
	entry, list := rec.begin(key, 0)
	entry = packUnspelled(entry, key, t.current)
	for i := range t.results {
		if t.arguments[i].Expr != nil {
			entry = pack.Append(entry, t.results[i].Value)
		}
	}
	rec.end(entry, list)
	return nil
}

func (rec *Recorder) addAggregated(r *row.Row) error {
	t, held := rec.table, r.Held
	t.hasRead = true
	err := t.addRow(r)
	t.hasRead = false
	if err == nil {
		rec.AddGroups(t)
	}
	r.Held = held // the entries are charged for as a whole
	const worthKeeping = 64
	if t.Len() > worthKeeping {
		rec.table = t.Empty() // or every later reset would clear a large table
	}
	rec.table.Reset()
	return err
}

// AddGroups takes over those of a table, which must then be reset.
func (rec *Recorder) AddGroups(t *Table) {
	for i := range t.Len() {
		entry, list := rec.begin(t.keys.At(i), 1)
		rec.end(binary.AppendUvarint(entry, uint64(len(rec.groups))), list)
		g := t.Group(i)
		rec.groups = append(rec.groups, Group{slices.Clone(g.Keys), slices.Clone(g.Accumulators)})
		rec.size += t.KeySize(i) + sizeOf(g.Accumulators)
	}
}

// A Chunk is the entries of a Recorder, ready to be taken.
type Chunk struct{ *chunk }

// Size returns roughly how many bytes the entries take.
func (c Chunk) Size() int {
	if c.chunk == nil {
		return 0
	}
	return c.size
}

// Seal returns the entries, and forgets them.
func (rec *Recorder) Seal() Chunk {
	if rec.count == 0 {
		return Chunk{}
	}
	c := &chunk{data: slices.Concat(rec.lists[:]...), groups: rec.groups, count: rec.count, size: rec.size + mem.SizeOf[chunk]()}
	end := 0
	for i, list := range rec.lists {
		end += len(list)
		c.ends[i] = end
	}
	rec.Reset()
	return Chunk{c}
}

func (c *chunk) entriesOf(partition int) []byte {
	if partition == 0 {
		return c.data[:c.ends[0]]
	}
	return c.data[c.ends[partition-1]:c.ends[partition]]
}

// An entry is the start of one.
type entry struct {
	key   string
	hash  uint32
	place uint64
}

func (e entry) isGroup() bool { return e.place%2 == 1 }

// numberOf returns how many entries came before one.
func (c *chunk) numberOf(e entry) int64 { return c.base + int64(e.place/2) }

func cutEntry(entries []byte) (_ entry, rest []byte) {
	place, n := binary.Uvarint(entries[4:])
	length, m := binary.Uvarint(entries[4+n:])
	key := entries[4+n+m:][:length]
	return entry{jsontext.AsString(key), binary.LittleEndian.Uint32(entries), place}, entries[4+n+m+len(key):]
}

// cutGroup reads the rest of an entry that stands for a group.
func (c *chunk) cutGroup(entries []byte) (_ Group, rest []byte) {
	number, size := binary.Uvarint(entries)
	return c.groups[number], entries[size:]
}

// nextItem reads that of an aggregate from an entry.
func nextItem(of *check.Aggregate, from *pack.Unpacker) semantics.Value {
	if of.Of == nil {
		return semantics.Bool(true)
	}
	return from.Next()
}
