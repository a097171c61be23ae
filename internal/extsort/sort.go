package extsort

import (
	"errors"
	"sync/atomic"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/internal/spill"
)

// A Sorter collects records, and then gives them in order.
type Sorter struct {
	Workers int
	Halted  *atomic.Bool // once it is set, the work ends with ErrHalted
	Space   *spill.Space // for Spill
	Room    int          // in bytes, for reading back what has been spilled

	blocks []Block
	open   Block // comes after those
	size   int   // of blocks
	runs   []run
}

// ErrHalted is the error of work that was cut short.
var ErrHalted = errors.New("the sort was halted")

// Add copies a record.
func (s *Sorter) Add(key []byte, number int64, payload []byte) {
	const blockSize = 256 << 10
	s.open.Add(key, number, payload)
	if len(s.open.data) >= blockSize {
		s.seal()
	}
}

func (s *Sorter) seal() {
	if s.open.count > 0 {
		s.blocks = append(s.blocks, s.open.Copy())
		s.size += s.open.Size()
		s.open.Reset()
	}
}

// Take adds the records of a block, which the caller must not use again, with base added to their numbers.
func (s *Sorter) Take(b Block, base int64) {
	s.seal()
	if b.count > 0 {
		b.base = base
		s.blocks = append(s.blocks, b)
		s.size += b.Size()
	}
}

// Size returns roughly how many bytes of memory the records take.
func (s *Sorter) Size() int { return s.size + s.open.Size() }

// HasSpilled reports whether some records are on disk.
func (s *Sorter) HasSpilled() bool { return len(s.runs) > 0 }

// Close frees the records.
func (s *Sorter) Close() {
	for _, r := range s.runs {
		r.Close()
	}
	s.blocks, s.open, s.size, s.runs = nil, Block{}, 0, nil
}

// A ref is where a record lies: the number of its block, and its offset there.
type ref uint64

const offsetBits = 40

func (s *Sorter) at(r ref) (data []byte, base int64) {
	b := &s.blocks[r>>offsetBits]
	return b.data[r&(1<<offsetBits-1):], b.base
}

// A stretch is the records whose keys lie between two splitters. It is small enough to be sorted in a core's cache.
type stretch struct{ first, firstKeyByte, firstByte int64 }

// sort returns the records that are in memory, in order. If done is not nil, it gets each stretch of them
// once that is sorted, on any goroutine, with the number of bytes in the records before it.
func (s *Sorter) sort(done func(worker int, sorted []ref, bytesBefore int64) error) ([]ref, error) {
	s.seal()
	splitters := s.splitters()
	shares := s.count(splitters)
	// Each share now learns where its records of each stretch go.
	stretches := make([]stretch, splitters.count()+1)
	var next stretch
	for i := range splitters.count() {
		stretches[i] = next
		for _, share := range shares {
			size := share.places[i]
			share.places[i] = next
			next = stretch{next.first + size.first, next.firstKeyByte + size.firstKeyByte, next.firstByte + size.firstByte}
		}
	}
	stretches[len(stretches)-1] = next
	refs, keys := make([]ref, next.first), radix.Keys{Bytes: make([]byte, next.firstKeyByte), Ends: make([]int, next.first)}
	s.scatter(shares, stretches, refs, keys)

	sorters := make([]radix.Sorter, s.Workers)
	return refs, schedule.Each(s.Workers, splitters.count(), func(worker, i int) error {
		from, to := stretches[i], stretches[i+1]
		own, ends := refs[from.first:to.first], keys.Ends[from.first:to.first]
		sorters[worker].Stop = s.Halted
		order := sorters[worker].Sort(radix.Keys{Bytes: keys.Bytes[from.firstKeyByte:], Ends: ends})
		for place := range order {
			order[place].Word = uint64(own[order[place].Index])
		}
		for place := range order {
			own[place] = ref(order[place].Word)
		}
		switch {
		case s.Halted.Load():
			return ErrHalted
		case done != nil:
			return done(worker, own, from.firstByte)
		}
		return nil
	})
}

// A share is some consecutive blocks, which one goroutine deals out to the stretches.
type share struct {
	from, to  int
	stretchOf []uint16 // each record
	places    []stretch
}

// count finds the stretch of each record, and leaves in places how much each share has for each.
func (s *Sorter) count(splitters splitters) []share {
	shares := make([]share, min(len(s.blocks), 4*s.Workers))
	_ = schedule.Each(s.Workers, len(shares), func(_, i int) error { // which cannot fail
		own := share{from: i * len(s.blocks) / len(shares), to: (i + 1) * len(s.blocks) / len(shares), places: make([]stretch, splitters.count())}
		for _, b := range s.blocks[own.from:own.to] {
			own.stretchOf = mem.Grow(own.stretchOf, b.count)
			for rest := b.data; len(rest) > 0; {
				keyStart, keyEnd, size := layoutAt(rest)
				n := splitters.stretchOf(rest[keyStart:keyEnd])
				own.stretchOf = append(own.stretchOf, uint16(n))
				place := &own.places[n]
				*place = stretch{place.first + 1, place.firstKeyByte + int64(keyEnd-keyStart), place.firstByte + int64(size)}
				rest = rest[size:]
			}
		}
		shares[i] = own
		return nil
	})
	return shares
}

// scatter puts each record's ref and key in its stretch. The ends of keys count from the start of that.
func (s *Sorter) scatter(shares []share, stretches []stretch, refs []ref, keys radix.Keys) {
	_ = schedule.Each(s.Workers, len(shares), func(_, i int) error { // which cannot fail
		own := shares[i]
		for block := own.from; block < own.to; block++ {
			data := s.blocks[block].data
			for offset := 0; offset < len(data); own.stretchOf = own.stretchOf[1:] {
				keyStart, keyEnd, size := layoutAt(data[offset:])
				n := own.stretchOf[0]
				place := &own.places[n]
				place.firstKeyByte += int64(copy(keys.Bytes[place.firstKeyByte:], data[offset+keyStart:offset+keyEnd]))
				keys.Ends[place.first] = int(place.firstKeyByte - stretches[n].firstKeyByte)
				refs[place.first] = ref(block)<<offsetBits | ref(offset)
				place.first++
				offset += size
			}
		}
		return nil
	})
}
