package column

import (
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// Items holds the values that any, all and none iterate over at one path, for all rows, like the
// child vector of a list column. Fields inside the items are further columns, with one row for each item.
type Items struct {
	Values []semantics.Value
	Bad    Bitmap
	// Version is that of the items as a table of their own, if the rows can change.
	Version *Version
	ownerMap
	valueBytes int

	version *Version // of the rows
	stale   staleRows
}

// Size returns how many bytes the items take.
func (it *Items) Size() int {
	return 8*(len(it.Bad)+len(it.stale.rows)) + it.size() + it.valueBytes + it.Version.size() + it.version.size()
}

// An ItemsBuilder makes Items, as a Builder does a Column.
type ItemsBuilder struct {
	values           []semantics.Value
	owners           []uint32
	rows, valueBytes int
}

// Reset empties the builder, and keeps its memory.
func (b *ItemsBuilder) Reset() { *b = ItemsBuilder{values: b.values[:0], owners: b.owners[:0]} }

// Add appends the items of the next row.
func (b *ItemsBuilder) Add(result field.Result) {
	for v := range result.Quantified {
		if v.Fault() != nil {
			v = placeholders[semantics.KindBad]
		}
		b.addItem(v.Clone())
	}
	b.rows++
}

func (b *ItemsBuilder) addItem(v semantics.Value) {
	b.values = append(mem.Grow(b.values, 1), v)
	b.owners = append(b.owners, uint32(b.rows))
	b.valueBytes += sizeOf(v)
}

// Append adds the rows of another builder after those of b.
func (b *ItemsBuilder) Append(later *ItemsBuilder) {
	b.values = append(mem.Grow(b.values, len(later.values)), later.values...)
	b.owners = appendShifted(b.owners, later.owners, b.rows)
	b.rows += later.rows
	b.valueBytes += later.valueBytes
}

// Size estimates how many bytes the finished items would take.
func (b *ItemsBuilder) Size() int { return 4*len(b.values) + b.valueBytes }

// Finish returns the Items.
func (b *ItemsBuilder) Finish() Cached {
	bad := BitmapOf(len(b.values), func(i int) bool { return b.values[i].Fault() != nil })
	return &Items{Values: slices.Clone(b.values), Bad: bad, ownerMap: newOwnerMap(b.owners, b.rows), valueBytes: b.valueBytes}
}

// An ownerMap says which row each item belongs to. The items are in row order.
type ownerMap struct {
	owners []uint8  // for each item, its row's position within a word
	starts []uint32 // for each word of rows, its first item; then the number of items
}

func newOwnerMap(owners []uint32, rows int) ownerMap {
	if len(owners) == 0 {
		return ownerMap{}
	}
	s := ownerMap{make([]uint8, len(owners)), make([]uint32, Words(rows)+1)}
	for i, row := range owners {
		s.owners[i] = uint8(row % WordSize)
		s.starts[row/WordSize+1]++
	}
	for word := range Words(rows) {
		s.starts[word+1] += s.starts[word]
	}
	return s
}

// span returns where the items of a row begin and end.
func (s ownerMap) span(row int) (from, to int) {
	word := row / WordSize
	if word+1 >= len(s.starts) {
		return 0, 0
	}
	start := int(s.starts[word])
	owners := s.owners[start:s.starts[word+1]]
	from, _ = slices.BinarySearch(owners, uint8(row%WordSize))
	to, _ = slices.BinarySearch(owners, uint8(row%WordSize+1))
	return start + from, start + to
}

func (s ownerMap) size() int { return len(s.owners) + 4*len(s.starts) }

func appendShifted(dst, rows []uint32, by int) []uint32 {
	dst = mem.Grow(dst, len(rows))
	for _, row := range rows {
		dst = append(dst, row+uint32(by))
	}
	return dst
}
