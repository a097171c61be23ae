package extsort

import (
	"slices"
	"sort"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/schedule"
)

// A stretch is the records between two splitters, which are few enough to be sorted in a core's cache. Fetching them
// one by one from all over memory would cost more than that sort. So each segment first puts its own side by side.

// A segment is some consecutive blocks, whose memory it uses as if that were one piece.
type segment struct {
	blocks   []Block
	starts   []int // of each block
	size     int
	position int   // of its first record
	ends     []int // of its records in each stretch
}

// stretches is the records that are in memory.
type stretches struct {
	segments []segment
	counts   []int // of the records in each
	taken    int
}

func segmentsOf(blocks []Block, stretches int) (all []segment) {
	const pieceSize = 1 << 10 // of a stretch in a segment
	for position := 0; len(blocks) > 0; {
		s := segment{position: position}
		for len(s.starts) < len(blocks) && (s.size < stretches*pieceSize || stretches == 1) {
			s.starts = append(s.starts, s.size)
			s.size += len(blocks[len(s.starts)-1].data)
		}
		s.blocks, blocks = blocks[:len(s.starts)], blocks[len(s.starts):]
		position += s.size
		all = append(all, s)
	}
	return all
}

// An arranger has the memory of one goroutine.
type arranger struct {
	stretchOf []uint16 // each record of a segment
	moved     []byte
	counts    []int

	_ mem.Padding
}

// split leaves the blocks fit only for gather.
func (s *Sorter) split() (*stretches, error) {
	s.seal()
	cuts := newSplitters(s.blocks)
	all := &stretches{segments: segmentsOf(s.blocks, cuts.count()), counts: make([]int, cuts.count())}
	arrangers := make([]arranger, min(s.Workers, len(all.segments)))
	err := schedule.Each(s.Workers, len(all.segments), func(worker, i int) error {
		if s.Halted.Load() {
			return ErrHalted
		}
		arrangers[worker].arrange(&all.segments[i], &cuts)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, a := range arrangers {
		for i, count := range a.counts {
			all.counts[i] += count
		}
	}
	return all, nil
}

// arrange puts the records of a segment in the order of their stretches.
func (a *arranger) arrange(s *segment, cuts *splitters) {
	if a.counts == nil {
		a.counts = mem.Padded[int](cuts.count())
	}
	for i := range s.blocks {
		s.blocks[i].rebase()
	}
	if cuts.count() == 1 {
		s.ends = []int{s.size}
		for _, b := range s.blocks {
			a.counts[0] += b.count
		}
		return
	}
	s.ends = a.startsOfStretches(s, cuts)
	a.moved = slices.Grow(a.moved[:0], s.size)[:s.size]
	stretchOf := a.stretchOf
	for _, b := range s.blocks {
		for rest := b.data; len(rest) > 0; stretchOf = stretchOf[1:] {
			_, _, size := layoutAt(rest)
			s.ends[stretchOf[0]] += copy(a.moved[s.ends[stretchOf[0]]:], rest[:size])
			rest = rest[size:]
		}
	}
	for i, b := range s.blocks {
		copy(b.data, a.moved[s.starts[i]:])
	}
}

// startsOfStretches also notes the stretch of each record.
func (a *arranger) startsOfStretches(s *segment, cuts *splitters) []int {
	sizes, position := make([]int, cuts.count()), s.position
	a.stretchOf = a.stretchOf[:0]
	for _, b := range s.blocks {
		for rest := b.data; len(rest) > 0; {
			keyStart, keyEnd, size := layoutAt(rest)
			n := cuts.stretchOf(splitter{rest[keyStart:keyEnd], position})
			a.stretchOf = append(a.stretchOf, uint16(n))
			a.counts[n]++
			sizes[n] += size
			position += size
			rest = rest[size:]
		}
	}
	start := 0
	for i, size := range sizes {
		sizes[i], start = start, start+size
	}
	return sizes
}

// rangeOf returns where the records of a stretch lie.
func (s *segment) rangeOf(stretch int) (from, to int) {
	if stretch > 0 {
		from = s.ends[stretch-1]
	}
	return from, s.ends[stretch]
}

// gather appends the records of a stretch, in the order in which they were added. Any goroutine may call it.
func (all *stretches) gather(dst []byte, stretch int) []byte {
	for i := range all.segments {
		s := &all.segments[i]
		from, to := s.rangeOf(stretch)
		for block := sort.SearchInts(s.starts, from+1) - 1; from < to; block++ {
			piece := s.blocks[block].data[from-s.starts[block]:]
			piece = piece[:min(len(piece), to-from)]
			dst = append(mem.Grow(dst, len(piece)), piece...)
			from += len(piece)
		}
	}
	return dst
}

func (all *stretches) fill(b *Batch) (more bool) {
	b.from, b.stretch, b.count = all, all.taken, all.counts[all.taken]
	for i := range all.segments {
		from, to := all.segments[i].rangeOf(all.taken)
		b.size += to - from
	}
	all.taken++
	return all.taken < len(all.counts)
}
