package exec

import (
	"context"
	"math/bits"
	"time"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/semantics"
)

// Slice is the Input of the elements of an array.
type Slice struct {
	Rows semantics.Value
	Maps []map[string]any // the same rows, if that is their type

	Index     *Index // or nil
	ofAnyKind bool   // a row need not be an object
}

func (s Slice) slice() Slice { return s }

func (Slice) mayBeRaw() bool { return false }

var sliceInput = &input{}

const (
	firstRows     = 256                    // show what a row costs
	batchTime     = 100 * time.Microsecond // dwarfs the cost of handing a batch over
	worthSharing  = 3 * batchTime
	mostBatchRows = 4096
	cachedRows    = 2048 // fewer maps than this are likely to be in the cache
)

func (s Slice) feed(r *run) error {
	main, total := r.mainLane(), s.Rows.Len()
	canShare := r.workers() > 1 && (len(r.head) > 0 || r.share != nil)
	if canShare && r.Workers > 1 {
		return s.feedWorkers(r, 0, min(total/(4*r.Workers)+1, r.mostRows()))
	}
	for from, size := 0, firstRows; from < total; size = min(2*size, r.mostRows()) {
		started, to := time.Now(), min(from+size, total)
		if err := s.send(main, from, to); err != nil {
			return err
		}
		if err := r.pause(); err != nil {
			return err
		}
		if from = to; canShare && total-from > size {
			perRow := float64(time.Since(started)+1) / float64(size)
			if perRow*float64(total-from) > float64(worthSharing) {
				return s.feedWorkers(r, from, int(min(float64(batchTime)/perRow+1, float64(r.mostRows()))))
			}
		}
	}
	return nil
}

// mostRows bounds a batch. An index gets through far more rows in the same time.
func (r *run) mostRows() int {
	if r.index != nil {
		return 16 * mostBatchRows
	}
	return mostBatchRows
}

func (s Slice) send(l *lane, from, to int) error {
	r, paths := l.row, s.toWarm(l.run)
	r.set(item{origin: origin{input: sliceInput}})
	for word := from / column.WordSize; word < column.Words(to) && !l.run.halted.Load(); word++ {
		first, met, untested := word*column.WordSize, uint64(0), column.Between(word, from, to)
		if l.run.index != nil {
			met, untested = l.run.index.sift(word, untested)
		}
		if paths != nil && untested != 0 {
			warm(s.Maps[first:], untested, paths)
		}
		for rows := met | untested; rows != 0; rows &= rows - 1 {
			i := first + bits.TrailingZeros64(rows)
			r.value, r.line, r.lasting, r.met, r.made, r.marks = s.at(i), i+1, true, met&rows&-rows != 0, 0, nil
			if err := l.sendDecoded(s.ofAnyKind); err != nil {
				return err
			}
		}
	}
	return l.settle(nil)
}

func (s *Slice) at(i int) semantics.Value {
	if s.Maps != nil {
		return semantics.Map(s.Maps[i])
	}
	return s.Rows.Index(i)
}

func (s Slice) toWarm(r *run) (paths [][]string) {
	for _, f := range r.firstReads {
		if len(s.Maps) > cachedRows && f != nil && !f.Path.IsRoot() && (r.index == nil || r.index.table.column(f) == nil) {
			paths = append(paths, f.Path.Keys())
		}
	}
	return paths
}

// warm fetches into the cache what the first step will read in a word of rows. In a
// loop this tight the processor waits for many rows' memory at once, not for each in turn.
//
//go:noinline
func warm(maps []map[string]any, wanted uint64, paths [][]string) (touched int) {
	var found [column.WordSize]any
	rows := make([]map[string]any, 0, column.WordSize)
	for ; wanted != 0; wanted &= wanted - 1 {
		rows = append(rows, maps[bits.TrailingZeros64(wanted)])
	}
	for _, keys := range paths {
		for i, row := range rows {
			found[i] = row[keys[0]]
		}
		for _, key := range keys[1:] {
			for i, v := range found[:len(rows)] {
				object, _ := v.(map[string]any)
				found[i] = object[key]
			}
		}
		for _, v := range found[:len(rows)] {
			switch v := v.(type) {
			case string:
				if v != "" {
					touched += int(v[0])
				}
			case float64:
				touched += int(v)
			case []any:
				if len(v) > 0 && v[0] != nil {
					touched++
				}
			}
		}
	}
	return touched
}

func (l *lane) sendDecoded(ofAnyKind bool) error {
	if l.row.value.Kind() != semantics.KindObject && !ofAnyKind {
		return l.settle(notAnObject(l.row.value))
	}
	return l.send()
}

func (s Slice) feedWorkers(r *run, from, size int) error {
	if r.BatchSize > 0 {
		size = r.BatchSize
	}
	return inOrder(r, func() batch[struct{}] { return &sliceBatch{Slice: s, lane: r.workerLane(), next: &from, size: size} })
}

type sliceBatch struct {
	Slice
	lane     *lane
	next     *int // the first row that no batch has taken
	size     int
	from, to int
}

func (b *sliceBatch) fetch(context.Context) (more bool) {
	b.from, b.to = *b.next, min(*b.next+b.size, b.Rows.Len())
	*b.next = b.to
	return b.to < b.Rows.Len()
}

func (b *sliceBatch) work(*struct{}) {
	b.lane.work(func() error { return b.send(b.lane, b.from, b.to) })
}

func (b *sliceBatch) collect() error {
	var err error
	if isOverBudget(b.lane.err) {
		err = b.send(b.lane.run.mainLane(), b.from, b.to)
	} else {
		err = b.lane.handOver(0)
	}
	if err != nil {
		return err
	}
	return b.lane.run.pause()
}
