package column

import "math/bits"

// WordSize is how many rows a word of a bitmap stands for.
const WordSize = 64

// Words returns how many words a bitmap of this many rows needs.
func Words(rows int) int { return (rows + WordSize - 1) / WordSize }

// Between returns the mask, within one word of a bitmap, of the rows in [from, to).
func Between(word, from, to int) uint64 {
	const all = ^uint64(0)
	return all << max(from-word*WordSize, 0) &^ (all << max(to-word*WordSize, 0))
}

// A Bitmap is a set of rows.
type Bitmap []uint64

// BitmapOf returns those of n rows for which has is true.
func BitmapOf(n int, has func(row int) bool) Bitmap {
	b := make(Bitmap, Words(n))
	for row := range n {
		if has(row) {
			b[row/WordSize] |= 1 << (row % WordSize)
		}
	}
	return b
}

// Rows iterates over the set in order.
func (b Bitmap) Rows(yield func(row int) bool) {
	for word, rows := range b {
		for ; rows != 0; rows &= rows - 1 {
			if !yield(word*WordSize + bits.TrailingZeros64(rows)) {
				return
			}
		}
	}
}

// Len returns how many rows are in the set.
func (b Bitmap) Len() (n int) {
	for _, rows := range b {
		n += bits.OnesCount64(rows)
	}
	return n
}

func (b Bitmap) bit(row uint32) uint64 { return b[row/WordSize] >> (row % WordSize) & 1 }

func (b Bitmap) fill(from, to int) {
	for word := from / WordSize; word < Words(to); word++ {
		b[word] |= Between(word, from, to)
	}
}
