package intern

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/schedule"
)

// A Set counts distinct strings. While they are few or repeat often, they are in a table. Otherwise they are only
// listed, and the repeats are found later, on all cores and in pieces that fit a cache. The zero Set is empty.
type Set struct {
	table      Table
	hasRepeats bool // so the table may be larger
	*listed         // nil while the table is in use
}

// Each entry of a list is the top half of a string's hash, its length and itself.
type listed struct {
	lists    [][]byte // which never change, so sets can share them
	open     []byte
	entries  int
	weight   int // of those
	size     int
	distinct int // among the entries, or 0 if that is not known
	settleAt int // a weight
}

// weightOf counts a long string as many entries, so that its repeats do not wait as long as those of a short one.
func weightOf(text string) int { return 1 + len(text)/64 }

const (
	mostInTable, mostRepeatedInTable = 64, 16 << 10
	listSize                         = 32 << 10
)

// Add takes a copy of a string.
func (s *Set) Add(text string) {
	if s.listed != nil {
		s.put(text)
		s.settleIfFull()
		return
	}
	s.table.Number(text)
	if n := s.table.Len(); n > mostRepeatedInTable || n > mostInTable && !s.hasRepeats {
		s.startListing()
	}
}

func (s *Set) startListing() {
	s.listed = new(listed)
	for i := range s.table.Len() {
		s.put(s.table.At(i))
	}
	s.settleAt = 2 * s.weight
	s.table = Table{}
}

func (l *listed) put(text string) {
	if needed := 16 + len(text); len(l.open)+needed > cap(l.open) {
		l.close(make([]byte, 0, max(needed, min(max(l.size/2, mostInTable*needed), listSize))))
	}
	l.open = appendEntry(l.open, uint32(Hash(text)>>32), text)
	l.entries++
	l.weight += weightOf(text)
	l.distinct = 0
}

// close replaces the open list.
func (l *listed) close(next []byte) {
	if len(l.open) > 0 {
		l.lists = append(l.lists, l.open)
	}
	l.open = next
	l.size += cap(next)
}

func appendEntry(list []byte, hash uint32, text string) []byte {
	return append(binary.AppendUvarint(binary.LittleEndian.AppendUint32(list, hash), uint64(len(text))), text...)
}

// textAt returns the string of the entry at an offset, and the offset of the next.
func textAt(list []byte, offset int) (_ string, next int) {
	length, size := binary.Uvarint(list[offset+4:])
	text := list[offset+4+size:][:length]
	return unsafe.String(unsafe.SliceData(text), len(text)), offset + 4 + size + len(text)
}

// Merge adds the strings of another set, which stays as it is.
func (s *Set) Merge(other *Set) {
	if other.listed == nil || s.listed == nil && s.hasRepeats {
		for text := range other.All {
			s.Add(text)
		}
		return
	}
	if s.listed == nil {
		s.startListing()
	}
	s.lists = append(append(s.lists, other.lists...), other.open)
	s.entries += other.entries
	s.weight += other.weight
	s.size += other.size
	s.distinct = 0
	s.settleIfFull()
}

// IsWorthSettling reports whether so much is listed that Add would soon settle it, on one goroutine.
func (s *Set) IsWorthSettling() bool { return s.listed != nil && s.weight > s.settleAt }

func (s *Set) settleIfFull() {
	if s.weight > s.settleAt+s.settleAt/2 {
		s.Settle(1)
	}
}

// Settle finds the repeats, on up to so many goroutines, and drops them if they are many.
func (s *Set) Settle(workers int) {
	if s.listed == nil || s.distinct > 0 {
		return
	}
	s.close(nil)
	const partLength, mostParts = 8 << 10, 1 << 10
	parts := s.partition(min(1<<bits.Len(uint(s.entries/partLength)), mostParts), workers)
	tables, dropped := make([][]entryRef, workers), make([]int, len(parts))
	_ = schedule.Each(workers, len(parts), func(worker, i int) error { // which cannot fail
		tables[worker], dropped[i] = s.dropRepeats(parts[i], tables[worker])
		return nil
	})
	repeats := 0
	for i, part := range parts {
		s.distinct += part.len()
		repeats += dropped[i]
	}
	if repeats < s.weight/8 {
		s.settleAt = 4 * s.weight
		return
	}
	s.keepOnly(parts, workers)
	s.settleAt = 2 * s.weight
	if s.entries <= mostRepeatedInTable/2 {
		few := Set{hasRepeats: true}
		few.Merge(s)
		*s = few
	}
}

// An entryRef is where an entry lies. Lists count from 1, so the zero value is none.
type entryRef struct{ hash, list, offset uint32 }

func (l *listed) text(r entryRef) string {
	text, _ := textAt(l.lists[r.list-1], int(r.offset))
	return text
}

// A part is the entries whose hashes end in the same bits, as each goroutine has found them.
type part [][]entryRef

func (p part) len() (n int) {
	for _, refs := range p {
		n += len(refs)
	}
	return n
}

// partition splits the entries into n parts, which must be a power of two.
func (l *listed) partition(n, workers int) []part {
	shares := min(workers, n)
	parts := make([]part, n)
	for i := range parts {
		parts[i] = make(part, shares)
	}
	_ = schedule.Each(workers, shares, func(_, share int) error { // which cannot fail
		own, expected := make([][]entryRef, n), l.entries/n/shares
		for i := range own {
			own[i] = make([]entryRef, 0, expected+expected/8)
		}
		for number := share; number < len(l.lists); number += shares {
			for list, offset := l.lists[number], 0; offset < len(list); _, offset = textAt(list, offset) {
				hash := binary.LittleEndian.Uint32(list[offset:])
				refs := &own[hash&uint32(n-1)]
				*refs = append(*refs, entryRef{hash, uint32(number + 1), uint32(offset)})
			}
		}
		for i := range own {
			parts[i][share] = own[i]
		}
		return nil
	})
	return parts
}

// dropRepeats leaves one of each string in a part. It returns the memory of its table, to be used again, and the weight of the repeats.
func (l *listed) dropRepeats(p part, table []entryRef) (_ []entryRef, dropped int) {
	size := 3*p.len() + 1
	table = mem.Grow(table[:0], size)[:size]
	clear(table)
	for share, refs := range p {
		kept := refs[:0]
		for _, r := range refs {
			i := int(uint64(r.hash) * uint64(size) >> 32)
			for table[i].list != 0 && (table[i].hash != r.hash || l.text(table[i]) != l.text(r)) {
				if i++; i == size {
					i = 0
				}
			}
			if table[i].list == 0 {
				table[i] = r
				kept = append(kept, r)
			} else {
				dropped += weightOf(l.text(r))
			}
		}
		p[share] = kept
	}
	return table, dropped
}

// keepOnly replaces the lists with copies of some entries.
func (l *listed) keepOnly(parts []part, workers int) {
	copies := make([]listed, len(parts))
	_ = schedule.Each(workers, len(parts), func(_, i int) error { // which cannot fail
		var own listed
		for _, refs := range parts[i] {
			for _, r := range refs {
				own.put(l.text(r))
			}
		}
		own.close(nil)
		copies[i] = own
		return nil
	})
	l.lists, l.entries, l.weight, l.size = nil, l.distinct, 0, 0
	for _, c := range copies {
		l.lists = append(l.lists, c.lists...)
		l.weight += c.weight
		l.size += c.size
	}
}

// Len returns how many strings there are.
func (s *Set) Len() int {
	s.Settle(1)
	if s.listed == nil {
		return s.table.Len()
	}
	return s.distinct
}

// Size returns roughly how many bytes the set takes, while it settles.
func (s *Set) Size() int {
	if s.listed == nil {
		return s.table.Size()
	}
	return s.size + 16*s.entries
}

// All iterates over the strings, in no order that can be relied on. Some may come more than once.
func (s *Set) All(yield func(string) bool) {
	for i := range s.table.Len() {
		if !yield(s.table.At(i)) {
			return
		}
	}
	if s.listed == nil {
		return
	}
	for _, list := range append(s.lists[:len(s.lists):len(s.lists)], s.open) {
		for offset := 0; offset < len(list); {
			var text string
			if text, offset = textAt(list, offset); !yield(text) {
				return
			}
		}
	}
}
