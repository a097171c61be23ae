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

// MeanLength returns that of the strings, rounded up.
func (t *Table) MeanLength() int { return (len(t.bytes) + len(t.ends) - 1) / max(len(t.ends), 1) }

// Reset empties the table, and keeps its memory.
func (t *Table) Reset() {
	clear(t.slots)
	t.ends, t.bytes = t.ends[:0], t.bytes[:0]
}

// Number returns the number of s, and adds s to the table if it is new.
func (t *Table) Number(s string) (number int, isNew bool) { return t.NumberHashed(s, Hash(s)) }

// Hash returns that of a string. A table uses only its top 30 bits, so the low ones can pick among tables.
func Hash(s string) uint64 { return maphash.String(seed, s) }

// Find returns the number of s, if it is in the table. Any goroutine may call it while nothing is added.
func (t *Table) Find(s string) (number int, isFound bool) {
	if len(t.ends) == 0 {
		return 0, false
	}
	_, number = t.probe(s, Hash(s))
	return number, number >= 0
}

// probe returns the slot of a string, and its number, which is -1 if the slot is empty.
func (t *Table) probe(s string, hash uint64) (i uint64, number int) {
	mask := uint64(len(t.slots) - 1)
	for i = t.home(hash); t.slots[i] != 0; i = (i + 1) & mask {
		if slot := t.slots[i]; slot^hash <= numberMask && t.At(int(slot&numberMask)-1) == s {
			return i, int(slot&numberMask) - 1
		}
	}
	return i, -1
}

// NumberHashed is Number, given the Hash.
func (t *Table) NumberHashed(s string, hash uint64) (number int, isNew bool) {
	if 2*len(t.ends) >= len(t.slots) {
		t.resize(max(2*len(t.slots), 8))
	}
	i, number := t.probe(s, hash)
	if number >= 0 {
		return number, false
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

// Reserve makes room for about n strings in all, each of some length.
func (t *Table) Reserve(n, length int) {
	if 2*n > len(t.slots) {
		t.resize(max(1<<bits.Len(uint(2*n)), 8))
	}
	if more := n - len(t.ends); more > 0 {
		t.bytes = slices.Grow(t.bytes, more*length)
	}
}

func (t *Table) resize(slots int) {
	old := t.slots
	t.slots = make([]uint64, slots)
	clear(t.slots) // since a fresh page that is read before it is written faults twice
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
