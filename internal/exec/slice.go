package exec

import (
	"context"
	"time"

	"github.com/winnow/winnow/semantics"
)

// Slice is the Input of the elements of an array.
type Slice struct{ Rows semantics.Value }

func (Slice) mayBeRaw() bool { return false }

var sliceInput = &input{}

const (
	firstRows     = 256                    // show what a row costs
	batchTime     = 100 * time.Microsecond // dwarfs the cost of handing a batch over
	worthSharing  = 3 * batchTime
	mostBatchRows = 4096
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
	for i := from; i < to; i++ {
		if err := l.sendDecoded(s.Rows.Index(i), origin{input: sliceInput, line: i + 1}); err != nil {
			return err
		}
	}
	return nil
}

func (l *lane) sendDecoded(v semantics.Value, at origin) error {
	if l.row.set(item{v, at, true}); v.Kind() != semantics.KindObject {
		return l.settle(notAnObject(v))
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
	if err := b.lane.handOver(0); err != nil {
		return err
	}
	return b.lane.run.pause()
}
