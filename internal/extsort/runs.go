package extsort

import (
	"bytes"
	"cmp"
	"iter"
	"runtime"
	"slices"

	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/spill"
)

// A run is a file of records in order. Its level is how often they have been merged.
type run struct {
	*spill.File
	level   int
	largest int // of its records
}

const (
	bufferSize = 64 << 10
	// mostRuns of one level are merged into one, which bounds the open files and their buffers.
	mostRuns = 32
	// leastRoom is what those buffers may always take.
	leastRoom = 2 * mostRuns * bufferSize
)

// largest returns the size of the largest record on disk.
func (s *Sorter) largest() (size int) {
	for _, r := range s.runs {
		size = max(size, r.largest)
	}
	return size
}

// fanIn returns how many runs can be read at once. The buffer of each has room for two records.
func (s *Sorter) fanIn() int { return max(max(s.Room, leastRoom)/(2*max(s.largest(), 1)), 2) }

// Spill moves the records that are in memory to a file.
func (s *Sorter) Spill() error {
	if s.Size() == 0 {
		return nil
	}
	file, err := s.Space.Create()
	if err != nil {
		return err
	}
	s.runs = append(s.runs, run{File: file})
	writers := make([]writer, s.Workers)
	_, err = s.sort(func(worker int, sorted []ref, bytesBefore int64) error {
		w := &writers[worker]
		w.file, w.offset = file, bytesBefore
		for r := range s.records(sorted) {
			if err := w.write(r); err != nil {
				return err
			}
		}
		return w.flush()
	})
	s.blocks, s.size = nil, 0
	for _, w := range writers {
		s.runs[len(s.runs)-1].largest = max(s.runs[len(s.runs)-1].largest, w.largest)
	}
	for n := min(s.fanIn(), mostRuns); err == nil && len(s.runs) >= n && s.runs[len(s.runs)-n].level <= s.runs[len(s.runs)-1].level; {
		err = s.mergeLast(n)
	}
	return err
}

// narrow merges runs until the rest can be read at once.
func (s *Sorter) narrow() (err error) {
	for n := s.fanIn(); err == nil && len(s.runs) > n; {
		err = s.mergeLast(min(n, len(s.runs)-n+1))
	}
	return err
}

// records iterates over some that are in memory.
func (s *Sorter) records(refs []ref) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		const ahead = 32
		for some := range slices.Chunk(refs, ahead) {
			// They lie anywhere, so this has the processor wait for them all at once.
			var touched byte
			for _, r := range some {
				data, _ := s.at(r)
				touched |= data[0] | data[min(63, len(data)-1)]
			}
			runtime.KeepAlive(touched)
			for _, r := range some {
				data, base := s.at(r)
				record, _ := recordAt(data)
				record.Number += base
				if !yield(record) {
					return
				}
			}
		}
	}
}

func (s *Sorter) mergeLast(n int) error {
	last := slices.Clone(s.runs[len(s.runs)-n:])
	file, err := s.Space.Create()
	if err != nil {
		return err
	}
	m, w := newMerge(last), writer{file: file}
	for m.next() && err == nil {
		err = w.write(m.record)
		if s.Halted.Load() {
			err = ErrHalted
		}
	}
	for _, r := range last {
		r.Close()
	}
	s.runs = append(s.runs[:len(s.runs)-n], run{file, last[0].level + 1, w.largest})
	return cmp.Or(err, m.err, w.flush())
}

type writer struct {
	file    *spill.File
	offset  int64
	buffer  []byte
	largest int // of the keys and payloads
}

func (w *writer) write(r Record) error {
	w.largest = max(w.largest, len(r.Key)+len(r.Payload))
	w.buffer = appendRecord(w.buffer, r.Key, r.Number, r.Payload)
	if len(w.buffer) < 4*bufferSize {
		return nil
	}
	return w.flush()
}

func (w *writer) flush() error {
	err := w.file.WriteAt(w.buffer, w.offset)
	w.offset += int64(len(w.buffer))
	w.buffer = w.buffer[:0]
	return err
}

// A reader goes through a run.
type reader struct {
	file   *spill.File
	offset int64 // of what has not been read
	buffer []byte
	rest   []byte // from the record at hand on
	size   int    // of that
	key    []byte
	words  [2]uint64 // the start of key
	place  int       // among the runs, which breaks ties
}

// advance moves to the next record, and reports whether there is one.
func (r *reader) advance() (bool, error) {
	r.rest = r.rest[r.size:]
	for {
		keyStart, keyEnd, size := layoutAt(r.rest)
		if size > 0 && size <= len(r.rest) {
			r.key, r.size = r.rest[keyStart:keyEnd], size
			r.words = [2]uint64{radix.WordAt(r.key, 0), radix.WordAt(r.key, min(8, len(r.key)))}
			return true, nil
		}
		more := int(min(int64(max(size, bufferSize)), r.file.Size()-r.offset))
		if more == 0 {
			return false, nil
		}
		r.buffer = append(r.buffer[:0], r.rest...)
		r.rest = slices.Grow(r.buffer, more)[:len(r.buffer)+more]
		if err := r.file.ReadAt(r.rest[len(r.buffer):], r.offset); err != nil {
			return false, err
		}
		r.buffer, r.offset = r.rest, r.offset+int64(more)
	}
}

func (r *reader) isBefore(other *reader) bool {
	switch {
	case r.words[0] != other.words[0]:
		return r.words[0] < other.words[0]
	case r.words[1] != other.words[1]:
		return r.words[1] < other.words[1]
	}
	return cmp.Or(bytes.Compare(r.key, other.key), r.place-other.place) < 0
}

// A merge gives the records of several runs in order.
type merge struct {
	heap   []*reader // the least first, which has the record at hand
	record Record
	bytes  []byte // of that
	err    error
	begun  bool
}

func newMerge(runs []run) *merge {
	m := new(merge)
	for place, run := range runs {
		r := &reader{file: run.File, place: place}
		hasRecord, err := r.advance()
		m.err = cmp.Or(m.err, err)
		if hasRecord {
			m.heap = append(m.heap, r)
		}
	}
	for i := len(m.heap) / 2; i >= 0; i-- {
		m.sink(i)
	}
	return m
}

// next moves to the next record, which is valid until the next call. It is false at the end, and after an error.
func (m *merge) next() bool {
	if m.begun && len(m.heap) > 0 && m.err == nil {
		var hasRecord bool
		if hasRecord, m.err = m.heap[0].advance(); !hasRecord {
			m.heap[0] = m.heap[len(m.heap)-1]
			m.heap = m.heap[:len(m.heap)-1]
		}
		m.sink(0)
	}
	m.begun = true
	if len(m.heap) == 0 || m.err != nil {
		return false
	}
	m.bytes = m.heap[0].rest[:m.heap[0].size]
	m.record, _ = recordAt(m.bytes)
	return true
}

func (m *merge) sink(i int) {
	for child := 2*i + 1; child < len(m.heap); i, child = child, 2*child+1 {
		if child+1 < len(m.heap) && m.heap[child+1].isBefore(m.heap[child]) {
			child++
		}
		if m.heap[i].isBefore(m.heap[child]) {
			return
		}
		m.heap[i], m.heap[child] = m.heap[child], m.heap[i]
	}
}
