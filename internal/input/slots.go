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
	Len      int
	Values   column.Paged[semantics.Value]
	Elements column.Paged[any]    // for each value, a pointer to the Go value that it is a view of
	Filled   column.Paged[uint64] // the words of a bitmap

	once   sync.Once
	before []int // for each of those words, how many rows come before it
}

// Slice returns the input of the rows.
func (s *Slots) Slice() Slice { return Slice{slots: s, input: &row.Input{Slots: s}} }

// Element returns a pointer to the Go value in a slot.
func (s *Slots) Element(slot int) any { return s.Elements.At(slot) }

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
