package hashagg

import (
	"bytes"
	"encoding/binary"
	"errors"
	"sync"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/intern"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// Groups spill as records whose keys bring the states of one group together, in the order in which they were spilled.
// An aggregate that is Sortable has a record for each item instead, after those, so that no one group need fit in memory.
//
// The key of a record is a hash, the length of the group's key, that key, and then 0 for a state or 1 more than the place
// of the aggregate, with the key of its item. Its number is that of the group's first entry.

const keyHeader = 8

// A spiller writes groups as records, for one goroutine.
type spiller struct {
	step       *check.Step
	to         func(key []byte, number int64, payload []byte) error
	key, state []byte
	payload    []byte
	room       int // of the sorter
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

func (s *spiller) spill(key string, first int64, g Group) error {
	if err := fit(g.Accumulators, s.room); err != nil {
		return err
	}
	s.key = binary.BigEndian.AppendUint32(s.key[:0], uint32(intern.Hash(key)>>32))
	s.key = append(binary.BigEndian.AppendUint32(s.key, uint32(len(key))), key...)
	own := len(s.key)
	header := s.payload[:0]
	for _, v := range g.Keys {
		header = pack.Append(header, v)
	}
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
	err := p.Each(func(worker int, key string, first int64, g Group) error { return writers[worker].spill(key, first, g) })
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

// ErrDamaged is for a temporary file that does not hold what was written to it.
var ErrDamaged = errors.New("a temporary file of the query is damaged")

// Restore merges spilled records, which next gives in order until it returns nil. It calls take with the keys and the
// results of each group, which are valid only during the call, and the number of the group's first entry.
func Restore(step *check.Step, room int, next func() *extsort.Record, take func(first int64, columns []semantics.Value) error) error {
	var local pack.Local
	var own, keys []byte
	empty, g := NewGroup(step), Group{Accumulators: make([]aggregate.Accumulator, len(step.Aggregates))}
	counts, columns := make([]int, len(step.Aggregates)), make([]semantics.Value, 0, len(step.Names))
	for record := next(); record != nil; {
		own, columns = append(own[:0], groupOf(record.Key)...), columns[:0]
		first := record.Number
		clear(g.Accumulators)
		clear(counts)
		for isFirst := true; record != nil && len(record.Key) == len(own)+4 && bytes.HasPrefix(record.Key, own); record, isFirst = next(), false {
			from := local.Read(record.Payload)
			for range step.Fields {
				from.Next()
			}
			if isFirst {
				keys = append(keys[:0], record.Payload[:len(record.Payload)-len(from.Rest())]...)
			}
			if !mergeStates(step, &from, g.Accumulators, counts) {
				return ErrDamaged
			}
			if err := fit(g.Accumulators, room); err != nil {
				return err
			}
		}
		for from := local.Read(keys); from.More(); {
			columns = append(columns, from.Next())
		}
		for i, a := range g.Accumulators {
			if a != nil {
				columns = append(columns, a.Result())
				continue
			}
			isTaken := false
			columns = append(columns, empty.Accumulators[i].(aggregate.Sortable).Sorted(counts[i], func() ([]byte, semantics.Value) {
				if isTaken {
					record = next()
				}
				isTaken = true
				if record == nil { // reading has failed
					return nil, semantics.Int(0)
				}
				from := local.Read(record.Payload)
				return record.Key, from.Next()
			}))
			if isTaken {
				record = next()
			}
		}
		if err := take(first, columns); err != nil {
			return err
		}
	}
	return nil
}

// mergeStates takes the rest of a record. For a Sortable, it adds to the count of items instead.
func mergeStates(step *check.Step, from *pack.Unpacker, into []aggregate.Accumulator, counts []int) (ok bool) {
	for i, a := range step.Aggregates {
		state := from.Next()
		if items, isCount := state.Int64(); isCount {
			counts[i] += int(items)
			continue
		}
		later, err := a.Decode([]byte(state.Str()), a.Percent)
		switch {
		case err != nil:
			return false
		case into[i] == nil:
			into[i] = later
		default:
			into[i].Merge(later)
		}
	}
	return true
}
