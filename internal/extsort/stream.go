package extsort

import "github.com/winnow/winnow/internal/mem"

// A Stream gives the records of a Sorter in order, a batch at a time.
type Stream struct {
	// Together, unless it is nil, reports whether two records with these keys must be in one batch. It is asked only once some have been spilled.
	Together func(key, next []byte) bool

	sorter *Sorter
	left   []ref  // if they are all in memory
	merge  *merge // if not
	isDue  bool   // the record of merge has not been given
	given  int
}

// Stream sorts the records. None may be added afterwards.
func (s *Sorter) Stream() (*Stream, error) {
	if !s.HasSpilled() {
		sorted, err := s.sort(nil)
		return &Stream{sorter: s, left: sorted}, err
	}
	if err := s.Spill(); err != nil {
		return nil, err
	}
	if err := s.narrow(); err != nil {
		return nil, err
	}
	m := newMerge(s.runs)
	return &Stream{sorter: s, merge: m, isDue: m.next()}, nil
}

// IsShort reports whether the records are too few for workers to pay, or too large for each to have some.
func (s *Stream) IsShort() bool {
	return s.merge == nil && len(s.left) < 4*batchRecords || s.sorter.largest() > batchBytes
}

// A Batch is some consecutive records, which any one goroutine may read.
type Batch struct {
	Before int   // how many records come before them
	Err    error // that came after them

	sorter *Sorter
	refs   []ref
	data   []byte // instead
}

const batchRecords, batchBytes = 2048, 256 << 10

// Fill gives a batch the next records, and reports whether more may follow.
func (s *Stream) Fill(b *Batch) (more bool) {
	*b = Batch{Before: s.given, sorter: s.sorter, data: b.data[:0]}
	if s.merge == nil {
		average := s.sorter.size/(s.given+len(s.left)+1) + 1
		n := min(len(s.left), batchRecords, batchBytes/average+1)
		b.refs, s.left = s.left[:n], s.left[n:]
		s.given += n
		return len(s.left) > 0
	}
	var last []byte
	for s.isDue && (len(b.data) < batchBytes || s.Together != nil && s.Together(last, s.merge.record.Key)) {
		start := len(b.data)
		b.data = append(mem.Grow(b.data, len(s.merge.bytes)), s.merge.bytes...)
		keyStart, keyEnd, _ := layoutAt(s.merge.bytes)
		last = b.data[start+keyStart : start+keyEnd]
		s.given++
		s.isDue = s.merge.next()
	}
	b.Err = s.merge.err
	return s.isDue
}

// Records iterates over the batch. They are valid until it is filled again.
func (b *Batch) Records(yield func(Record) bool) {
	if b.refs != nil {
		b.sorter.records(b.refs)(yield)
		return
	}
	for rest := b.data; len(rest) > 0; {
		record, size := recordAt(rest)
		if !yield(record) {
			return
		}
		rest = rest[size:]
	}
}
