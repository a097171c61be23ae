package exec

import (
	"context"
	"time"

	"github.com/winnow/winnow/semantics"
)

// Slice is the Input of the elements of an array.
type Slice struct {
	Rows semantics.Value
	Maps []map[string]any // the same rows, if that is their type
}

func (Slice) mayBeRaw() bool { return false }

var sliceInput = &input{}

const (
	firstRows     = 256                    // show what a row costs
	batchTime     = 100 * time.Microsecond // dwarfs the cost of handing a batch over
	worthSharing  = 3 * batchTime
	mostBatchRows = 4096
	cachedRows    = 2048 // fewer maps than this are likely to be in the cache
	warmRows      = 64
)

func (s Slice) feed(r *run) error {
	main, total := r.mainLane(), s.Rows.Len()
	canShare := r.workers() > 1 && (len(r.head) > 0 || r.share != nil)
	if canShare && r.Workers > 1 {
		return s.feedWorkers(r, 0, min(total/(4*r.Workers)+1, mostBatchRows))
	}
	for from, size := 0, firstRows; from < total; size = min(2*size, mostBatchRows) {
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
				return s.feedWorkers(r, from, int(min(float64(batchTime)/perRow+1, mostBatchRows)))
			}
		}
	}
	return nil
}

func (s Slice) send(l *lane, from, to int) error {
	var paths [][]string
	for _, f := range l.run.firstReads {
		if len(s.Maps) > cachedRows && f != nil && !f.Path.IsRoot() {
			paths = append(paths, f.Path.Keys())
		}
	}
	r := l.row
	r.set(item{origin: origin{input: sliceInput}})
	for i := from; i < to; i++ {
		if paths != nil && (i-from)%warmRows == 0 {
			warm(s.Maps[i:min(i+warmRows, to)], paths)
		}
		if s.Maps != nil {
			r.value = semantics.Map(s.Maps[i])
		} else {
			r.value = s.Rows.Index(i)
		}
		r.line, r.lasting, r.made, r.marks = i+1, true, 0, nil
		if err := l.sendDecoded(); err != nil {
			return err
		}
	}
	return nil
}

// warm fetches into the cache what the first step will read. In a loop this
// tight the processor waits for many rows' memory at once, not for each in turn.
//
//go:noinline
func warm(rows []map[string]any, paths [][]string) (touched int) {
	var found [warmRows]any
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

func (l *lane) sendDecoded() error {
	if l.row.value.Kind() != semantics.KindObject {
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
