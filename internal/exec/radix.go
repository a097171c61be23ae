package exec

import (
	"encoding/binary"
	"slices"
	"sync/atomic"
)

// A keyList holds sort keys end to end. None is the start of another.
type keyList struct {
	bytes []byte
	ends  []int
}

func (l *keyList) at(i int) []byte {
	if i == 0 {
		return l.bytes[:l.ends[0]]
	}
	return l.bytes[l.ends[i-1]:l.ends[i]]
}

func (l *keyList) emptied() keyList { return keyList{l.bytes[:0], l.ends[:0]} }

// A ranked stands for a key by eight of its bytes.
type ranked struct {
	word  uint64
	index int
}

// A keySorter sorts keys as integers: by their first eight bytes, then each
// run of ties by the next eight. It is stable.
type keySorter struct {
	keys         keyList
	order, spare []ranked
	halted       *atomic.Bool // once set, the order is left unfinished
}

// sort returns the keys' indexes in order, valid until the next call.
func (s *keySorter) sort(keys keyList) []ranked {
	n := len(keys.ends)
	s.keys, s.order, s.spare = keys, slices.Grow(s.order[:0], n)[:n], slices.Grow(s.spare[:0], n)[:n]
	for i := range s.order {
		s.order[i].index = i
	}
	s.sortTies(s.order, 0)
	s.keys = keyList{}
	return s.order
}

// sortTies sorts keys whose bytes before depth are the same.
func (s *keySorter) sortTies(ties []ranked, depth int) {
	var varying uint64
	for ; varying == 0; depth += 8 {
		if len(ties) < 2 || len(s.keys.at(ties[0].index)) <= depth || s.halted.Load() {
			return
		}
		for i := range ties {
			ties[i].word = wordAt(s.keys.at(ties[i].index), depth)
			varying |= ties[i].word ^ ties[0].word
		}
	}
	if len(ties) <= 48 {
		insertionSort(ties)
	} else {
		radixSort(ties, s.spare[:len(ties)], varying)
	}
	for start, i := 0, 1; i <= len(ties); i++ {
		if i == len(ties) || ties[i].word != ties[start].word {
			if i-start > 1 {
				s.sortTies(ties[start:i], depth)
			}
			start = i
		}
	}
}

func wordAt(key []byte, at int) uint64 {
	if at+8 <= len(key) {
		return binary.BigEndian.Uint64(key[at:])
	}
	if len(key) >= 8 {
		return binary.BigEndian.Uint64(key[len(key)-8:]) << (8 * (at + 8 - len(key)))
	}
	var padded [8]byte
	copy(padded[:], key)
	return binary.BigEndian.Uint64(padded[:])
}

func insertionSort(s []ranked) {
	for i := 1; i < len(s); i++ {
		moving, j := s[i], i
		for ; j > 0 && s[j-1].word > moving.word; j-- {
			s[j] = s[j-1]
		}
		s[j] = moving
	}
}

// radixSort makes a pass for each byte of the words that varies, the lowest first.
func radixSort(s, spare []ranked, varying uint64) {
	from, to := s, spare
	for shift := uint(0); shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var places [256]int
		for i := range from {
			places[byte(from[i].word>>shift)]++
		}
		total := 0
		for b, count := range places {
			places[b], total = total, total+count
		}
		for _, r := range from {
			b := byte(r.word >> shift)
			to[places[b]] = r
			places[b]++
		}
		from, to = to, from
	}
	if &from[0] != &s[0] {
		copy(s, from)
	}
}
