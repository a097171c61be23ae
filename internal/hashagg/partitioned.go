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
//
// An entry takes less memory than a group, so entries wait for as long as most of them would make one.
// The first partition is a sample that tells: it takes its entries at once.
type Partitioned struct {
	step    *check.Step
	workers int
	isEager bool // few entries may wait, so that Size is never far off
	parts   [partitions]*partition
	size    int // of those after the first
	sampled int // the groups that the first had when all were settled

	waiting     []*chunk
	waitingSize int
	entries     int64 // so far
}

// NewPartitioned returns an empty one. It must be eager if a run fails by its Size, which would else depend on the sample.
func NewPartitioned(step *check.Step, workers int, isEager bool) *Partitioned {
	p := &Partitioned{step: step, workers: workers, isEager: isEager}
	p.clear()
	return p
}

func (p *Partitioned) clear() {
	for i := range p.parts {
		p.parts[i] = newPartition(p.step)
	}
	p.waiting, p.waitingSize, p.size, p.sampled = nil, 0, 0, 0
}

// Size returns roughly how many bytes the groups take, and the entries that wait for them.
func (p *Partitioned) Size() int { return p.parts[0].size + p.size + p.waitingSize }

// Growth estimates how many bytes more Settle would take, before it frees the entries.
func (p *Partitioned) Growth() int {
	if p.isEager {
		return 0
	}
	sample := p.parts[0]
	const longKey = 1 << 10 // one that is longer may be the only such
	return (len(sample.firsts) - p.sampled) * partitions * (sample.groupSize + min(sample.keys.MeanLength(), longKey))
}

// Entries returns how many there have been. Each group is known by the number of its first.
func (p *Partitioned) Entries() int64 { return p.entries }

// Take adds entries, which come after those so far.
func (p *Partitioned) Take(c Chunk) {
	if c.chunk == nil {
		return
	}
	c.base = p.entries
	p.entries += int64(c.count)
	p.parts[0].add(p.step, c.chunk, c.entriesOf(0))
	p.waiting = append(p.waiting, c.chunk)
	p.waitingSize += c.size
}

// IsWorthSettling reports whether there are enough entries for a pass over the partitions, which would free memory.
func (p *Partitioned) IsWorthSettling() bool {
	const leastWaiting, waitingPart = 2 << 20, 4
	return p.waitingSize > max(leastWaiting, p.size/waitingPart, p.Growth())
}

// Settle aggregates the entries that are waiting.
func (p *Partitioned) Settle() {
	const worthSharing = 64 << 10
	_ = schedule.Each(min(p.workers, p.waitingSize/worthSharing), partitions-1, func(_, i int) error { // which cannot fail
		p.parts[i+1].reserve(p.parts[0])
		p.parts[i+1].addAll(p.step, p.waiting, i+1)
		return nil
	})
	clear(p.waiting)
	p.waiting, p.waitingSize, p.size, p.sampled = p.waiting[:0], 0, 0, len(p.parts[0].firsts)
	for _, part := range p.parts[1:] {
		p.size += part.size
	}
}

// A visitor gets a group with its key, and the number of its first entry. They are valid only during the call.
type visitor func(worker int, key string, first int64, g Group) error

// Each visits all the groups on all cores, in no order. Where most are still entries, it aggregates
// one partition after another in the same memory, which stays in the cache.
func (p *Partitioned) Each(visit visitor) error {
	if p.waitingSize < p.size {
		p.Settle()
	}
	scratch := make([]*partition, p.workers)
	return schedule.Each(p.workers, partitions, func(worker, i int) error {
		part := p.parts[i]
		if i > 0 && len(p.waiting) > 0 {
			if scratch[worker] == nil {
				scratch[worker] = newPartition(p.step)
				scratch[worker].reserve(p.parts[0])
			}
			scratch[worker].become(part)
			part = scratch[worker]
			part.addAll(p.step, p.waiting, i)
		}
		return part.each(p.step, worker, visit)
	})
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
