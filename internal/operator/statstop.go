package operator

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/topk"
	"github.com/winnow/winnow/semantics"
)

// Putting many groups back in the order first seen costs more than making them. Where a sort takes only the first few,
// a top k over the groups in any order rules the rest out. Those that are left go on as usual, and are sorted again.

type topOfGroups struct {
	newKeyer func() Keyer
	limit    int
}

// A sieve keeps the best of the groups that one goroutine sees. It fails at a bad row, which must be reported in its turn.
type sieve struct {
	groupSender
	keyer  Keyer
	row    row.Row
	best   topk.Rows // the Line of each is 1 more than the number of its first entry
	firsts []uint64  // has a bit for each such number, which gives a group its place
	key    []byte

	_ mem.Padding
}

// maySift reports whether sieves would pay, and not take too much memory.
func (s *stats) maySift() bool {
	const mostRows, entriesPerRow = 10_000, 16
	if s.top == nil || s.many == nil {
		return false
	}
	entries := s.many.Entries()
	room := int64(max(s.many.Size(), s.run.SpillAt) / s.run.WorkerCount())
	return int64(s.top.limit) <= min(mostRows, entries/entriesPerRow) && entries <= min(room, math.MaxInt)
}

func (s *stats) newSieve() *sieve {
	made := &sieve{
		groupSender: newSender(s.step),
		keyer:       s.top.newKeyer(),
		row:         row.New(row.BatchBytes, &s.run.Halted, s.run.Now),
		best:        topk.New(s.top.limit, &s.run.Halted),
		firsts:      make([]uint64, s.many.Entries()/64+1),
		key:         mem.Padded[byte](0),
	}
	made.row.Arena.Largest = s.run.Row.Arena.Largest
	return made
}

func (*sieve) endBatch() error { return nil }

func (s *sieve) add(first int64, columns []semantics.Value) error {
	s.firsts[first/64] |= 1 << (first % 64)
	s.row.Arena.Release(arena.Level{})
	if bad := s.set(&s.row, int(first), columns); bad != nil {
		return bad
	}
	key, kept, err := s.keyer.AppendKey(&s.row, s.key[:0])
	if err != nil || !kept {
		return err
	}
	s.key = binary.BigEndian.AppendUint64(key, uint64(first)) // which breaks ties
	if s.row.IsHalted() {
		return row.ErrHalted
	}
	if !s.best.Admits(s.key) {
		return nil
	}
	s.best.Offer(s.key, topk.Entry{Item: s.row.Item})
	s.best.Detach()
	return s.row.Afford(s.best.Size(), row.OverInBatch)
}

// siftInMemory returns the rows that the sort may take, if it can tell.
func (s *stats) siftInMemory() (best []row.Item, ok bool) {
	if !s.maySift() {
		return nil, false
	}
	sieves := make([]*sieve, s.run.WorkerCount())
	for i := range sieves {
		sieves[i] = s.newSieve()
	}
	err := s.many.Each(func(worker int, _ string, first int64, g hashagg.Group) error {
		own := sieves[worker]
		own.columns = g.AppendColumns(own.columns[:0])
		return own.add(first, own.columns)
	})
	return bestOf(sieves), err == nil
}

// siftSpilled is siftInMemory for groups that are on disk.
func (s *stats) siftSpilled() (best []row.Item, ok bool) {
	if !s.maySift() {
		return nil, false
	}
	var sieves []*sieve
	var lock sync.Mutex
	err := s.restore(func() resultSink {
		lock.Lock()
		defer lock.Unlock()
		sieves = append(sieves, s.newSieve())
		return sieves[len(sieves)-1]
	})
	if err != nil {
		return nil, false
	}
	return bestOf(sieves), true
}

// bestOf returns the rows that some sieves have kept, in the order first seen and with their places in that.
func bestOf(sieves []*sieve) (best []row.Item) {
	all := sieves[0]
	for _, other := range sieves[1:] {
		all.best.Merge(&other.best, 0)
		for word, firsts := range other.firsts {
			all.firsts[word] |= firsts
		}
	}
	for e := range all.best.Best {
		best = append(best, e.Item)
	}
	slices.SortFunc(best, func(a, b row.Item) int { return cmp.Compare(a.Line, b.Line) })
	before, word := 0, 0
	for i := range best {
		first := best[i].Line - 1
		for ; word < first/64; word++ {
			before += bits.OnesCount64(all.firsts[word])
		}
		best[i].Line = before + bits.OnesCount64(all.firsts[word]<<(63-first%64))
	}
	return best
}

func (s *stats) emitBest(best []row.Item) error {
	return s.run.Emit(len(best), func(i int, r *row.Row) error {
		r.Set(best[i])
		return s.Next(r)
	})
}
