package hashagg

import (
	"bytes"
	"encoding/binary"
	"sync"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/semantics"
)

// Groups spill as records whose keys bring the states of one group together, in the order in which they were spilled.
// An aggregate that is Sortable has a record for each item instead, after those, so that no one group need fit in memory.
//
// The key of a record is a hash, the length of the group's key, that key, and then 0 for a state or 1 more than the place
// of the aggregate, with the key of its item. Its number is that of the group's first entry.
//
// The payload of a state is the values that the key does not spell, whether it is of one row, and then its items or its accumulators.

const keyHeader = 8

// A spiller writes groups as records, for one goroutine.
type spiller struct {
	step       *check.Step
	to         func(key []byte, number int64, payload []byte) error
	key, state []byte
	payload    []byte
	room       int // of the sorter
	local      pack.Local
}

const overInGroup row.OverBudget = "the lists of one group, which come out as one row; filter before them, or group by more values"

// fit fails if what cannot spill of a group is too large. It is copied several times on its way to the disk and back.
func fit(accumulators []aggregate.Accumulator, room int) error {
	const leastRoom = 4 << 20
	size := 0
	for _, a := range accumulators {
		if _, isSortable := a.(aggregate.Sortable); a != nil && !isSortable {
			size += a.Size()
		}
	}
	if size > max(room/2, leastRoom) {
		return overInGroup
	}
	return nil
}

func (s *spiller) setKey(key string, hash uint32) {
	s.key = binary.BigEndian.AppendUint32(s.key[:0], hash)
	s.key = append(binary.BigEndian.AppendUint32(s.key, uint32(len(key))), key...)
}

// spillEntries writes each as it is. That is for a step with no Sortable.
func (s *spiller) spillEntries(c *chunk, entries []byte) (err error) {
	for len(entries) > 0 && err == nil {
		e, rest := cutEntry(entries)
		if e.isGroup() {
			var g Group
			g, entries = c.cutGroup(rest)
			err = s.spill(e.key, c.numberOf(e), g)
			continue
		}
		from := s.local.Read(rest)
		skipUnspelled(e.key, &from)
		items := from.Rest()
		for i := range s.step.Aggregates {
			nextItem(&s.step.Aggregates[i], &from)
		}
		entries = from.Rest()
		s.payload = pack.Append(append(s.payload[:0], rest[:len(rest)-len(items)]...), semantics.Bool(true))
		s.payload = append(s.payload, items[:len(items)-len(entries)]...)
		s.setKey(e.key, e.hash)
		s.key = binary.BigEndian.AppendUint32(s.key, 0)
		err = s.to(s.key, c.numberOf(e), s.payload)
	}
	return err
}

func (s *spiller) spill(key string, first int64, g Group) error {
	if err := fit(g.Accumulators, s.room); err != nil {
		return err
	}
	s.setKey(key, uint32(intern.Hash(key)>>32))
	own := len(s.key)
	header := pack.Append(packUnspelled(s.payload[:0], key, g.Keys), semantics.Bool(false))
	for i, a := range g.Accumulators {
		sortable, isSortable := a.(aggregate.Sortable)
		if !isSortable {
			s.state = s.step.Aggregates[i].Encode(s.state[:0], a)
			header = pack.Append(header, semantics.String(jsontext.AsString(s.state)))
			continue
		}
		items := 0
		for itemKey, item := range sortable.Items {
			s.key = append(binary.BigEndian.AppendUint32(s.key[:own], uint32(i+1)), itemKey...)
			s.state = pack.Append(s.state[:0], item)
			if err := s.to(s.key, first, s.state); err != nil {
				return err
			}
			items++
		}
		header = pack.Append(header, semantics.Int(int64(items)))
	}
	s.payload = header
	return s.to(binary.BigEndian.AppendUint32(s.key[:own], 0), first, header)
}

// mostRecordBytes is how much the records of a spill may take in memory, given what the groups do. An item can take several times more as a record.
func mostRecordBytes(size int) int { return max(size/2, 1<<20) }

// Spill moves the groups to disk.
func (t *Table) Spill(to *extsort.Sorter) error {
	most := mostRecordBytes(t.AccumulatorSize())
	s := spiller{step: t.step, room: to.Room, to: func(key []byte, number int64, payload []byte) error {
		to.Add(key, number, payload)
		if to.Size() > most {
			return to.Spill()
		}
		return nil
	}}
	for i := range t.Len() {
		if err := s.spill(t.keys.At(i), int64(i), t.Group(i)); err != nil {
			return err
		}
	}
	t.Reset()
	return to.Spill()
}

// Spill moves the groups to disk.
func (p *Partitioned) Spill(to *extsort.Sorter) error {
	const blockSize = 256 << 10
	var lock sync.Mutex
	most := mostRecordBytes(p.Size())
	flush := func(b *extsort.Block) error {
		copied := b.Copy()
		b.Reset()
		lock.Lock()
		defer lock.Unlock()
		to.Take(copied, 0)
		if to.Size() > most {
			return to.Spill()
		}
		return nil
	}
	writers := make([]struct {
		spiller
		block extsort.Block
		_     mem.Padding
	}, p.workers)
	for i := range writers {
		block := &writers[i].block
		writers[i].spiller = spiller{step: p.step, room: to.Room, to: func(key []byte, number int64, payload []byte) error {
			block.Add(key, number, payload)
			if block.Size() > blockSize {
				return flush(block)
			}
			return nil
		}}
	}
	visit := func(worker int, key string, first int64, g Group) error { return writers[worker].spill(key, first, g) }
	var err error
	if p.step.Grows() || p.Growth() < p.waitingSize {
		err = p.Each(visit)
	} else { // aggregating the entries would save nothing
		err = schedule.Each(p.workers, partitions, func(worker, i int) error {
			err := p.parts[i].each(p.step, worker, visit)
			for n := 0; i > 0 && n < len(p.waiting) && err == nil; n++ {
				err = writers[worker].spillEntries(p.waiting[n], p.waiting[n].entriesOf(i))
			}
			return err
		})
	}
	p.clear()
	for i := 0; i < len(writers) && err == nil; i++ {
		err = flush(&writers[i].block)
	}
	if err != nil {
		return err
	}
	return to.Spill()
}

// UseOneCore is for groups so large that there is no room for a copy on each core.
func (p *Partitioned) UseOneCore() { p.workers = 1 }

// groupOf returns the start of a record's key, which says whose it is.
func groupOf(key []byte) []byte { return key[:keyHeader+binary.BigEndian.Uint32(key[4:])] }

// OfOneGroup reports whether the records with two keys are.
func OfOneGroup(key, other []byte) bool { return bytes.HasPrefix(other, groupOf(key)) }
