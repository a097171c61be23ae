package intern

import (
	"encoding/binary"
	"unsafe"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/schedule"
)

// A Set counts distinct strings. Once it is large, it is split by hash into tables that each fit a
// core's cache, and what is added waits in a list for each. The zero Set is empty.
type Set struct {
	small   Table
	parts   *[setParts]setPart
	waiting int // bytes in the lists
	size    int // of the tables in parts
}

const setParts = 128

type setPart struct {
	Table
	waiting []byte // for each string: the top half of its hash, its length and itself
}

const (
	mostSmall = 16 << 10 // strings
	// The lists may take so many bytes, or a part of what the tables do.
	leastWaiting, waitingPart = 1 << 20, 4
)

// Add takes a copy of a string.
func (s *Set) Add(text string) {
	if s.parts != nil {
		s.put(text, Hash(text))
		s.settleIfFull()
		return
	}
	s.small.Number(text)
	if s.small.Len() > mostSmall {
		small := s.small
		s.small, s.parts = Table{}, new([setParts]setPart)
		s.putAll(&small)
	}
}

// Merge adds the strings of another set, which stays as it is.
func (s *Set) Merge(other *Set) {
	if s.parts != nil && other.parts == nil {
		s.putAll(&other.small)
		s.settleIfFull()
		return
	}
	for text := range other.All {
		s.Add(text)
	}
}

func (s *Set) putAll(t *Table) {
	for i := range t.Len() {
		s.put(t.At(i), Hash(t.At(i)))
	}
}

func (s *Set) put(text string, hash uint64) {
	list := &s.parts[hash%setParts].waiting
	before := len(*list)
	*list = binary.LittleEndian.AppendUint32(mem.Grow(*list, 16+len(text)), uint32(hash>>32))
	*list = append(binary.AppendUvarint(*list, uint64(len(text))), text...)
	s.waiting += len(*list) - before
}

// IsWorthSettling reports whether so much is waiting that Add would soon settle it, on one goroutine.
func (s *Set) IsWorthSettling() bool { return 2*s.waiting > s.mostWaiting() }

func (s *Set) mostWaiting() int { return 2 * max(leastWaiting, s.size/waitingPart) }

func (s *Set) settleIfFull() {
	if s.waiting > s.mostWaiting() {
		s.Settle(1)
	}
}

// Settle moves what is waiting into the tables, on up to so many goroutines.
func (s *Set) Settle(workers int) {
	if s.waiting == 0 {
		return
	}
	_ = schedule.Each(workers, setParts, func(_, i int) error { // which cannot fail
		p := &s.parts[i]
		for rest := p.waiting; len(rest) > 0; {
			length, size := binary.Uvarint(rest[4:])
			text := rest[4+size:][:length]
			p.NumberHashed(unsafe.String(unsafe.SliceData(text), len(text)), uint64(binary.LittleEndian.Uint32(rest))<<32)
			rest = rest[4+size+len(text):]
		}
		p.waiting = p.waiting[:0]
		return nil
	})
	s.waiting, s.size = 0, 0
	for i := range s.parts {
		s.size += s.parts[i].Size()
	}
}

// Len returns how many strings there are.
func (s *Set) Len() int {
	n := s.small.Len()
	s.Settle(1)
	for i := 0; s.parts != nil && i < setParts; i++ {
		n += s.parts[i].Len()
	}
	return n
}

// Size returns roughly how many bytes the set takes.
func (s *Set) Size() int { return s.small.Size() + s.size + s.waiting }

// All iterates over the strings, in no order that can be relied on.
func (s *Set) All(yield func(string) bool) {
	each := func(t *Table) bool {
		for i := range t.Len() {
			if !yield(t.At(i)) {
				return false
			}
		}
		return true
	}
	s.Settle(1)
	for i, goOn := 0, each(&s.small); goOn && s.parts != nil && i < setParts; i++ {
		goOn = each(&s.parts[i].Table)
	}
}
