package exec

import (
	"math"
	"sync/atomic"
)

// sort is the sort step.
type sort struct {
	*ranking
	bar  atomic.Pointer[[]byte] // worst, for the workers to see
	run  *run
	next push
}

func (s *sort) pause() error {
	for ; s.kept < s.entries.len; s.kept++ {
		if e := s.entries.at(s.kept); !e.lasting {
			e.value, e.lasting = e.value.Clone(), true
		}
	}
	if bar := s.bar.Load(); s.worst != nil && (bar == nil || &(*bar)[0] != &s.worst[0]) {
		s.bar.Store(new(s.worst))
	}
	return nil
}

func (s *sort) finish() error {
	order := s.sorter.sort(s.keys)
	s.keys = keyList{}
	return s.run.emit(len(order), s.next, func(i int) item { return s.entries.at(order[i].index).item })
}

func (s *sort) share() share { return &sortShare{newRanking(s.ordering), s} }

type sortShare struct {
	*ranking
	whole *sort
}

func (s *sortShare) begin() {
	s.entries.len, s.keys, s.worst = 0, s.keys.emptied(), nil
	if bar := s.whole.bar.Load(); bar != nil {
		s.worst = *bar
	}
}

func (s *sortShare) end() {
	if s.entries.len > s.limit {
		s.trim()
	}
}

func (s *sortShare) ready() int { return 0 }

func (s *sortShare) handOver(upTo, lines int) error {
	if upTo != math.MaxInt {
		return nil
	}
	for i := range s.entries.len {
		if key := s.keys.at(i); s.whole.admits(key) {
			e := *s.entries.at(i)
			e.line += lines
			s.whole.add(append(grown(s.whole.keys.bytes, len(key)), key...), e)
		}
	}
	return nil
}
