package exec

import (
	"bytes"
	"math"
	"sync/atomic"

	"github.com/winnow/winnow/internal/radix"
)

// sort is the sort step.
type sort struct {
	*ranking
	bar  atomic.Pointer[[]byte] // worst, for the workers to see
	run  *run
	next push
}

func (s *sort) pause() error {
	s.detach()
	if bar := s.bar.Load(); s.worst != nil && (bar == nil || !bytes.Equal(*bar, s.worst)) {
		s.bar.Store(new(s.worst))
	}
	return nil
}

func (s *sort) finish() error {
	order := s.sorter.Sort(s.keys)
	s.keys = radix.Keys{}
	defer func() { s.run.row.held, s.ranking = s.run.row.held-int64(s.size), nil }()
	return s.run.emit(len(order), func(i int, r *row) error {
		e := s.entries.at(order[i].Index)
		if r.set(e.item); e.bad != nil {
			return e.bad
		}
		return s.next(r)
	})
}

func (s *sort) share() share { return &sortShare{newRanking(s.ordering, &s.run.halted), s} }

type sortShare struct {
	*ranking
	whole *sort
}

func (s *sortShare) begin() {
	s.entries.len, s.size, s.kept, s.keys, s.worst = 0, 0, 0, s.keys.Emptied(), nil
	if bar := s.whole.bar.Load(); bar != nil {
		s.worst = *bar
	}
}

func (s *sortShare) end() {
	if s.entries.len > s.limit {
		s.trim()
	}
	s.detach()
}

func (s *sortShare) ready() int { return 0 }

func (s *sortShare) handOver(upTo, lines int) error {
	if upTo != math.MaxInt {
		return nil
	}
	for i := range s.entries.len {
		if key := s.keys.At(i); s.whole.admits(key) {
			e := *s.entries.at(i)
			e.line += lines
			if err := s.whole.add(&s.whole.run.row, append(grown(s.whole.keys.Bytes, len(key)), key...), e); err != nil {
				return err
			}
		}
	}
	return nil
}
