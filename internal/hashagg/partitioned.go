package hashagg

import (
	"iter"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/radix"
	"github.com/winnow/winnow/internal/schedule"
)

// Partitioned is the state of a stats step with many groups. Its partitions are aggregated on all cores.
type Partitioned struct {
	step    *check.Step
	workers int
	parts   [partitions]*partition
	size    int // of those

	waiting     []*chunk
	waitingSize int
	entries     int64 // so far
}

// NewPartitioned returns an empty one.
func NewPartitioned(step *check.Step, workers int) *Partitioned {
	p := &Partitioned{step: step, workers: workers}
	p.clear()
	return p
}

func (p *Partitioned) clear() {
	for i := range p.parts {
		p.parts[i] = newPartition(p.step)
	}
	p.size = 0
}

// Size returns roughly how many bytes the groups take, and the entries that wait for them.
func (p *Partitioned) Size() int { return p.size + p.waitingSize }

// Take adds entries, which come after those so far. They wait until there are enough to be worth a pass over the partitions.
func (p *Partitioned) Take(c Chunk) {
	const leastWaiting, waitingPart = 2 << 20, 4
	if c.chunk == nil {
		return
	}
	c.base = p.entries
	p.entries += int64(c.count)
	p.waiting = append(p.waiting, c.chunk)
	p.waitingSize += c.size
	if p.waitingSize > max(leastWaiting, p.size/waitingPart) {
		p.Settle()
	}
}

// Settle aggregates the entries that are waiting.
func (p *Partitioned) Settle() {
	const worthSharing = 64 << 10
	_ = schedule.Each(min(p.workers, p.waitingSize/worthSharing), partitions, func(_, i int) error { // which cannot fail
		for _, c := range p.waiting {
			p.parts[i].add(p.step, c, c.entriesOf(i))
		}
		return nil
	})
	clear(p.waiting)
	p.waiting, p.waitingSize, p.size = p.waiting[:0], 0, 0
	for _, part := range p.parts {
		p.size += part.size
	}
}

// Len returns how many groups there are, once the entries have been settled.
func (p *Partitioned) Len() (n int) {
	for _, part := range p.parts {
		n += len(part.firsts)
	}
	return n
}

// A Span is some groups that were first seen one after another.
type Span struct {
	from, to     int64 // numbers of entries
	order, spare []radix.Item
	group        Group
}

// Spans returns the function that gives a span the next groups, and reports whether more may follow.
func (p *Partitioned) Spans() func(*Span) (more bool) {
	// Any one partition is a sample of them all.
	const each = 2048 / partitions
	marks, next := p.parts[0].firsts, int64(0)
	return func(s *Span) bool {
		s.from, s.to = next, math.MaxInt64
		marks = marks[min(each, len(marks)):]
		if len(marks) > 0 {
			s.to = marks[0]
		}
		next = s.to
		return len(marks) > 0
	}
}

// Groups iterates over those of a span in order, each with its place among them all. A group is valid until the next.
func (p *Partitioned) Groups(s *Span) iter.Seq2[int, Group] {
	return func(yield func(int, Group) bool) {
		before := 0
		s.order = s.order[:0]
		for i, part := range p.parts {
			start, _ := slices.BinarySearch(part.firsts, s.from)
			before += start
			for group := start; group < len(part.firsts) && part.firsts[group] < s.to; group++ {
				s.order = append(s.order, radix.Item{Word: uint64(part.firsts[group] - s.from), Index: group*partitions + i})
			}
		}
		s.spare = slices.Grow(s.spare[:0], len(s.order))
		radix.ByWord(s.order, s.spare)
		for i, item := range s.order {
			p.parts[item.Index%partitions].view(&s.group, item.Index/partitions)
			if !yield(before+i, s.group) {
				return
			}
		}
	}
}
