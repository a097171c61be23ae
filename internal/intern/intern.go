// Package intern numbers distinct strings in the order first seen. Unlike a
// map, it allocates nothing for each, and gives the garbage collector nothing to follow.
package intern

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"unsafe"
)

// A Table holds a copy of each string. The zero Table is empty.
type Table struct {
	slots []uint64 // open addressing; each slot has the top bits of a hash, and the string's number plus 1
	ends  []int
	bytes []byte
}

const numberMask = 1<<34 - 1

// seed is secret, so that no input can be made to collide.
var seed = maphash.MakeSeed()

// Len returns how many strings there are.
func (t *Table) Len() int { return len(t.ends) }

// Size returns roughly how many bytes the table takes.
func (t *Table) Size() int { return 32*len(t.ends) + len(t.bytes) }

// At returns the string that has the given number. It is valid until Reset.
func (t *Table) At(number int) string {
	start := 0
	if number > 0 {
		start = t.ends[number-1]
	}
	text := t.bytes[start:t.ends[number]]
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// Reset empties the table, and keeps its memory.
func (t *Table) Reset() {
	clear(t.slots)
	t.ends, t.bytes = t.ends[:0], t.bytes[:0]
}

// Number returns the number of s, and adds s to the table if it is new.
func (t *Table) Number(s string) (number int, isNew bool) {
	if 2*len(t.ends) >= len(t.slots) {
		t.grow()
	}
	hash, mask := maphash.String(seed, s), uint64(len(t.slots)-1)
	i := t.home(hash)
	for ; t.slots[i] != 0; i = (i + 1) & mask {
		if slot := t.slots[i]; slot^hash <= numberMask && t.At(int(slot&numberMask)-1) == s {
			return int(slot&numberMask) - 1, false
		}
	}
	if len(t.bytes)+len(s) > cap(t.bytes) {
		t.bytes = slices.Grow(t.bytes, len(t.bytes)+len(s))
	}
	t.bytes = append(t.bytes, s...)
	t.ends = append(t.ends, len(t.bytes))
	t.slots[i] = hash&^numberMask | uint64(len(t.ends))
	return len(t.ends) - 1, true
}

// home returns the first slot to probe. It uses only the bits that a slot stores, so that growing rehashes nothing.
func (t *Table) home(hash uint64) uint64 {
	i, _ := bits.Mul64(hash&^numberMask, uint64(len(t.slots)))
	return i
}

func (t *Table) grow() {
	old := t.slots
	t.slots = make([]uint64, max(2*len(old), 8))
	t.ends = slices.Grow(t.ends, len(t.slots)/2-len(t.ends))
	for _, slot := range old {
		if slot != 0 {
			i := t.home(slot)
			for t.slots[i] != 0 {
				i = (i + 1) & uint64(len(t.slots)-1)
			}
			t.slots[i] = slot
		}
	}
}
