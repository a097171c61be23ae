// Package radix sorts strings of bytes as integers. Every sort is stable.
package radix

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
)

// Keys holds sort keys: end to end, unless they have Starts. No key may be a proper prefix of another.
type Keys struct {
	Bytes        []byte
	Starts, Ends []int
}

// At returns the ith key.
func (k *Keys) At(i int) []byte {
	switch {
	case k.Starts != nil:
		return k.Bytes[k.Starts[i]:k.Ends[i]]
	case i == 0:
		return k.Bytes[:k.Ends[0]]
	}
	return k.Bytes[k.Ends[i-1]:k.Ends[i]]
}

// Emptied returns an empty Keys that reuses the memory of k.
func (k *Keys) Emptied() Keys { return Keys{Bytes: k.Bytes[:0], Ends: k.Ends[:0]} }

// An Item pairs the index of something to be sorted with the integer to sort it by.
type Item struct {
	Word  uint64
	Index int
}

// A Sorter sorts keys by their first eight bytes, then each run of ties by the next eight.
type Sorter struct {
	Stop *atomic.Bool // once set, the order is left unfinished

	keys         Keys
	order, spare []Item
}

// Sort returns the keys' indexes in order, valid until the next call.
func (s *Sorter) Sort(keys Keys) []Item {
	n := len(keys.Ends)
	s.keys = keys
	s.order, s.spare = slices.Grow(s.order[:0], n)[:n], slices.Grow(s.spare[:0], n)[:n]
	for i := range s.order {
		s.order[i].Index = i
	}
	s.sortTies(s.order, 0)
	s.keys = Keys{}
	return s.order
}

// sortTies sorts keys whose bytes before depth are the same.
func (s *Sorter) sortTies(ties []Item, depth int) {
	for varies := false; !varies; depth += 8 {
		if len(ties) < 2 || len(s.keys.At(ties[0].Index)) <= depth || s.Stop.Load() {
			return
		}
		for i := range ties {
			ties[i].Word = WordAt(s.keys.At(ties[i].Index), depth)
		}
		varies = ByWord(ties, s.spare)
	}
	for start, i := 0, 1; i <= len(ties); i++ {
		if i == len(ties) || ties[i].Word != ties[start].Word {
			if i-start > 1 {
				s.sortTies(ties[start:i], depth)
			}
			start = i
		}
	}
}

// WordAt returns the eight bytes of a key from a place on, padded with zeros.
func WordAt(key []byte, at int) uint64 {
	if at+8 <= len(key) {
		return binary.BigEndian.Uint64(key[at:])
	}
	if len(key) >= 8 {
		return binary.BigEndian.Uint64(key[len(key)-8:]) << (8 * (at + 8 - len(key)))
	}
	var padded [8]byte
	copy(padded[:], key[at:])
	return binary.BigEndian.Uint64(padded[:])
}

// ByWord sorts items by Word, using spare, which must be as long, as scratch space. It reports whether any words differ.
func ByWord(items, spare []Item) (varies bool) {
	var varying uint64
	for i := range items {
		varying |= items[i].Word ^ items[0].Word
	}
	if len(items) <= 48 {
		insertionSort(items)
	} else {
		byBytes(items, spare[:len(items)], varying)
	}
	return varying != 0
}

func insertionSort(s []Item) {
	for i := 1; i < len(s); i++ {
		moving, j := s[i], i
		for ; j > 0 && s[j-1].Word > moving.Word; j-- {
			s[j] = s[j-1]
		}
		s[j] = moving
	}
}

// byBytes is an LSD radix sort that skips the bytes in which all the words agree.
func byBytes(s, spare []Item, varying uint64) {
	from, to := s, spare
	for shift := uint(0); shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var places [256]int
		for i := range from {
			places[byte(from[i].Word>>shift)]++
		}
		total := 0
		for b, count := range places {
			places[b], total = total, total+count
		}
		for _, item := range from {
			b := byte(item.Word >> shift)
			to[places[b]] = item
			places[b]++
		}
		from, to = to, from
	}
	if &from[0] != &s[0] {
		copy(s, from)
	}
}
