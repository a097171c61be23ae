package extsort

import (
	"errors"
	"sync/atomic"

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
