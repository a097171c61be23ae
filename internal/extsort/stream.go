package extsort

import (
	"slices"
	"sync/atomic"

	"github.com/winnow/winnow/internal/radix"
)

// A Stream gives the records of a Sorter in order, a batch at a time. It only picks the records of each, and leaves sorting them to whoever reads it.
type Stream struct {
	// Together, unless it is nil, reports whether two records with these keys must be in one batch. It is asked only once some have been spilled.
	Together func(key, next []byte) bool

	sorter     *Sorter
	inMemory   *stretches
	merge      *merge // instead
	given      int
	givenBytes int64
}

// Stream is for when all the records have been added. It may be called again only if some have been spilled.
func (s *Sorter) Stream() (*Stream, error) {
	if !s.HasSpilled() {
		return s.streamFromMemory()
	}
	if err := s.Spill(); err != nil {
		return nil, err
	}
	if err := s.narrow(); err != nil {
		return nil, err
	}
	return &Stream{sorter: s, merge: newMerge(s.runs)}, nil
}

func (s *Sorter) streamFromMemory() (*Stream, error) {
	all, err := s.split()
	return &Stream{sorter: s, inMemory: all}, err
}

// IsShort reports whether the records are too few for workers to pay, or too large for each to have some.
func (s *Stream) IsShort() bool {
	if s.merge != nil {
		return s.sorter.largest() > batchBytes
	}
	return len(s.inMemory.counts) == 1
}

// A Batch is some consecutive records, which any one goroutine may read.
type Batch struct {
	Before int   // how many records come before them
	Err    error // that came after them, or in their place

	offset      int64 // how many bytes come before them
	count, size int
	from        *stretches // unless they are in data already
	stretch     int
	halted      *atomic.Bool

	data     []byte
	isSorted bool
	order    []radix.Item // once they are
	starts   []int
	keys     radix.Keys
	sorter   radix.Sorter
}

const batchBytes = 256 << 10

// Fill gives a batch the next records, and reports whether more may follow.
func (s *Stream) Fill(b *Batch) (more bool) {
	b.Before, b.offset, b.halted = s.given, s.givenBytes, s.sorter.Halted
	b.Err, b.count, b.size, b.from, b.data, b.isSorted = nil, 0, 0, nil, b.data[:0], false
	if s.merge != nil {
		more = s.merge.fill(b, s.Together)
	} else {
		more = s.inMemory.fill(b)
	}
	s.given += b.count
	s.givenBytes += int64(b.size)
	return more
}

func (b *Batch) sort() {
	if b.isSorted {
		return
	}
	if b.from != nil {
		b.data = b.from.gather(slices.Grow(b.data, b.size), b.stretch)
	}
	b.starts = slices.Grow(b.starts[:0], b.count+1)
	b.keys = radix.Keys{Bytes: b.data, Starts: slices.Grow(b.keys.Starts[:0], b.count), Ends: slices.Grow(b.keys.Ends[:0], b.count)}
	for start := 0; start < len(b.data); {
		keyStart, keyEnd, size := layoutAt(b.data[start:])
		b.keys.Starts = append(b.keys.Starts, start+keyStart)
		b.keys.Ends = append(b.keys.Ends, start+keyEnd)
		b.starts = append(b.starts, start)
		start += size
	}
	b.starts = append(b.starts, len(b.data))
	b.sorter.Stop = b.halted
	b.order, b.isSorted = b.sorter.Sort(b.keys), true
	if b.halted.Load() {
		b.order, b.Err = nil, ErrHalted
	}
}

// Records iterates over the batch. They are valid until it is filled again.
func (b *Batch) Records(yield func(Record) bool) {
	b.sort()
	for _, item := range b.order {
		record, _ := recordAt(b.data[b.starts[item.Index]:])
		if !yield(record) {
			return
		}
	}
}
