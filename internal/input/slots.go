package input

import (
	"math/bits"
	"sync"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Slots are the rows that a keyed index had at one moment. A deleted row leaves its slot empty, so that no other moves.
type Slots struct {
	Len    int
	Rows   column.Paged[*Held]
	Filled column.Paged[uint64] // the words of a bitmap

	once   sync.Once
	before []int // for each of those words, how many rows come before it
}

// Held is the row in a slot.
type Held struct {
	Value   semantics.Value
	Element any // a pointer to the Go value that Value is a view of
}

// Empty is in each slot that has no row.
var Empty = new(Held)

// Slice returns the input of the rows.
func (s *Slots) Slice() Slice { return Slice{slots: s, input: &row.Input{Slots: s}} }

// Element returns a pointer to the Go value in a slot.
func (s *Slots) Element(slot int) any { return s.Rows.At(slot).Element }

// RowsBefore returns how many of the slots before one are filled.
func (s *Slots) RowsBefore(slot int) int {
	s.once.Do(func() {
		s.before = make([]int, column.Words(s.Len)+1)
		for word := range column.Words(s.Len) {
			s.before[word+1] = s.before[word] + bits.OnesCount64(s.Filled.At(word))
		}
	})
	word := slot / column.WordSize
	return s.before[word] + bits.OnesCount64(s.Filled.At(word)&column.Between(word, 0, slot))
}
