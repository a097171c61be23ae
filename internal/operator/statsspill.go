package operator

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/semantics"
)

// emitSpilled merges the spilled states of each group, sorts the results by when their groups were first seen, and sends them on.
func (s *stats) emitSpilled() error {
	if err := cmp.Or(s.spill(), s.charge(0)); err != nil {
		return err
	}
	if best, ok := s.siftSpilled(); ok {
		return s.emitBest(best)
	}
	results := newPackedRows(s.run)
	results.store.Aside, results.ofGroups = nil, s.step
	defer results.close()
	err := s.restore(func() resultSink {
		return &resultBlock{groupSender: newSender(s.step), results: results, unread: s.unread, encoder: results.store.NewEncoder()}
	})
	s.spilled.Close()
	if err != nil {
		return err
	}
	return results.emit()
}

// A resultSink takes the results of the groups in one batch after another.
type resultSink interface {
	// add is called on any goroutine.
	add(first int64, columns []semantics.Value) error
	// endBatch is called on the caller's.
	endBatch() error
}

// restore merges the spilled states, and gives the results to some sinks. Any goroutine may call newSink.
func (s *stats) restore(newSink func() resultSink) error {
	states, err := s.spilled.Stream()
	if err != nil {
		return err
	}
	newBatch := func() *restoredBatch {
		return &restoredBatch{Restorer: hashagg.NewRestorer(s.step, s.spilled.Room), of: s, states: states, sink: newSink()}
	}
	if s.Grows() || states.IsShort() { // the records of one group may not fit in a batch, or each is large
		return newBatch().restoreAll()
	}
	states.Together = hashagg.OfOneGroup
	return pipeline.InOrder(s.run, func() schedule.Batch[struct{}] { return newBatch() })
}

// A resultBlock packs result rows, with the numbers of their first entries for keys.
type resultBlock struct {
	groupSender
	results *packedRows
	unread  []int
	encoder row.Encoder
	block   extsort.Block
	row     row.Row
	bytes   []byte
}

func (b *resultBlock) add(first int64, columns []semantics.Value) error {
	b.row.Arena.Release(arena.Level{})
	bad := b.set(&b.row, 0, columns)
	for _, place := range b.unread {
		columns[place] = semantics.Null()
	}
	b.row.Value = semantics.List(columns) // without their names
	b.bytes = b.encoder.Append(b.bytes[:0], &b.row.Item, bad)
	var key [8]byte
	binary.BigEndian.PutUint64(key[:], uint64(first))
	b.block.Add(key[:], 0, b.bytes)
	return nil
}

func (b *resultBlock) endBatch() error {
	sorter := b.results.sorter
	sorter.Take(b.block.Copy(), 0)
	b.block.Reset()
	if b.results.run.MustSpill(sorter.Size()) {
		return sorter.Spill()
	}
	return nil
}

// A restoredBatch merges some spilled states.
type restoredBatch struct {
	*hashagg.Restorer
	of     *stats
	states *extsort.Stream
	sink   resultSink

	batch   extsort.Batch
	records []extsort.Record
	err     error
}

func (b *restoredBatch) Fetch(context.Context) (more bool) { return b.states.Fill(&b.batch) }

func (b *restoredBatch) Work(*struct{}) {
	b.records = slices.AppendSeq(b.records[:0], b.batch.Records)
	left := b.records
	b.err = b.Restore(func() *extsort.Record {
		if len(left) == 0 {
			return nil
		}
		next := &left[0]
		left = left[1:]
		return next
	}, b.sink.add)
}

func (b *restoredBatch) Collect() error {
	if err := cmp.Or(b.batch.Err, b.err, b.of.run.Ctx.Err()); err != nil {
		return err
	}
	return b.sink.endBatch()
}

// restoreAll takes all the states on the caller's goroutine, so that a group may go on from one batch to the next.
func (b *restoredBatch) restoreAll() error {
	var left []extsort.Record
	more := true
	var failure error
	next := func() *extsort.Record {
		if len(left) == 0 && more && failure == nil {
			more = b.states.Fill(&b.batch)
			b.records = slices.AppendSeq(b.records[:0], b.batch.Records)
			left, failure = b.records, b.Collect()
		}
		if len(left) == 0 || failure != nil {
			return nil
		}
		record := &left[0]
		left = left[1:]
		return record
	}
	b.err = b.Restore(next, b.sink.add)
	if failure != nil {
		return failure
	}
	return b.Collect()
}
