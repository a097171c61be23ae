package extsort

import (
	"slices"
	"sync"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/schedule"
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
	stream, err := s.streamFromMemory()
	if err == nil {
		err = s.addRun(stream, 0)
	}
	s.blocks, s.size = nil, 0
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

func (s *Sorter) mergeLast(n int) error {
	last := slices.Clone(s.runs[len(s.runs)-n:])
	err := s.addRun(&Stream{sorter: s, merge: newMerge(last)}, last[0].level+1)
	if err != nil {
		return err
	}
	for _, r := range last {
		r.Close()
	}
	s.runs = slices.Delete(s.runs, len(s.runs)-1-n, len(s.runs)-1)
	return nil
}

// addRun writes a stream to a new file. Each batch knows where it goes, so workers write side by side.
func (s *Sorter) addRun(from *Stream, level int) error {
	file, err := s.Space.Create()
	if err != nil {
		return err
	}
	writers := make([]writer, s.Workers)
	if from.IsShort() {
		writers = writers[:1]
	}
	var lock sync.Mutex
	more := true
	fill := func(b *Batch) bool {
		lock.Lock()
		defer lock.Unlock()
		had := more
		more = more && from.Fill(b)
		return had
	}
	err = schedule.Each(len(writers), len(writers), func(_, i int) (err error) {
		for w := &writers[i]; err == nil && fill(&w.batch); {
			err = w.write(file)
		}
		return err
	})
	added := run{File: file, level: level}
	for i := range writers {
		added.largest = max(added.largest, writers[i].largest)
	}
	s.runs = append(s.runs, added)
	return err
}

type writer struct {
	batch   Batch
	buffer  []byte
	largest int // of the records

	_ mem.Padding
}

func (w *writer) write(to *spill.File) error {
	b := &w.batch
	b.sort()
	if b.Err != nil {
		return b.Err
	}
	w.buffer = slices.Grow(w.buffer[:0], b.size)
	for _, item := range b.order {
		record := b.data[b.starts[item.Index]:b.starts[item.Index+1]]
		w.buffer = append(w.buffer, record...)
		w.largest = max(w.largest, len(record))
	}
	return to.WriteAt(w.buffer, b.offset)
}
