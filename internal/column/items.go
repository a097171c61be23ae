package column

import (
	"slices"

	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// Items is what any, all and none test of a path, for all the rows. The items
// are the rows of further columns.
type Items struct {
	Values []semantics.Value
	Bad    Bitmap
	spread
	valueBytes int
}

// Size returns how many bytes the items take.
func (it *Items) Size() int {
	return 8*len(it.Bad) + it.size() + it.valueBytes
}

// An ItemsBuilder makes Items, as a Builder does a Column.
type ItemsBuilder struct {
	values           []semantics.Value
	owners           []uint32
	rows, valueBytes int
}

// Reset forgets the rows.
func (b *ItemsBuilder) Reset() { *b = ItemsBuilder{values: b.values[:0], owners: b.owners[:0]} }

// Add takes what the path gives for the next row.
func (b *ItemsBuilder) Add(result field.Result) {
	for v := range result.Quantified {
		if v.Fault() != nil {
			v = standIns[semantics.KindBad]
		}
		b.values, b.owners = append(mem.Grow(b.values, 1), v.Clone()), append(b.owners, uint32(b.rows))
		b.valueBytes += sizeOf(v)
	}
	b.rows++
}

// Append takes the rows of a builder that come next.
func (b *ItemsBuilder) Append(later *ItemsBuilder) {
	b.values, b.owners = append(mem.Grow(b.values, len(later.values)), later.values...), appendShifted(b.owners, later.owners, b.rows)
	b.rows, b.valueBytes = b.rows+later.rows, b.valueBytes+later.valueBytes
}

// Size returns about what that of the items would be.
func (b *ItemsBuilder) Size() int { return 4*len(b.values) + b.valueBytes }

// Finish returns the Items.
func (b *ItemsBuilder) Finish() Cached {
	bad := BitmapOf(len(b.values), func(i int) bool { return b.values[i].Fault() != nil })
	return &Items{slices.Clone(b.values), bad, newSpread(b.owners, b.rows), b.valueBytes}
}

// A spread says which rows some items belong to. They lie in the order of their rows.
type spread struct {
	owners []uint8  // of each item: its row's place in a word
	starts []uint32 // of each word of rows, and of none after the last: its first item
}

func newSpread(owners []uint32, rows int) spread {
	if len(owners) == 0 {
		return spread{}
	}
	s := spread{make([]uint8, len(owners)), make([]uint32, Words(rows)+1)}
	for i, row := range owners {
		s.owners[i] = uint8(row % WordSize)
		s.starts[row/WordSize+1]++
	}
	for word := range Words(rows) {
		s.starts[word+1] += s.starts[word]
	}
	return s
}

func (s spread) size() int { return len(s.owners) + 4*len(s.starts) }

func appendShifted(dst, rows []uint32, by int) []uint32 {
	dst = mem.Grow(dst, len(rows))
	for _, row := range rows {
		dst = append(dst, row+uint32(by))
	}
	return dst
}
