package exec

import (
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

// sliced is a Slice, or an Input that embeds one.
type sliced interface{ slice() Slice }

func (s Slice) slice() Slice { return s }

func (Slice) mayBeRaw() bool { return false }

var sliceInput = &input{}

const (
	firstRows     = 256                    // show what a row costs
	batchTime     = 100 * time.Microsecond // dwarfs the cost of handing a batch over
	worthSharing  = 3 * batchTime
	mostBatchRows = 4096
)

func (s Slice) feed(r *run) error {
	main, total := s.newLane(r.mainLane()), s.Rows.Len()
	canShare := r.workers() > 1 && (len(r.head) > 0 || r.share != nil)
	if canShare && r.Workers > 1 {
		return s.feedWorkers(r, 0, min(total/(4*r.Workers)+1, r.mostRows()))
	}
	for from, size := 0, firstRows; from < total; size = min(2*size, r.mostRows()) {
		started, to := time.Now(), min(from+size, total)
		if err := main.send(from, to); err != nil {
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

// A sliceLane sends rows down a lane, a word at a time.
type sliceLane struct {
	*lane
	Slice
	bunch   *bunch        // nil unless there is a sieve, or something to fetch
	sieve   column.Filter // of the leading where, unless an index has that
	fetched []fetched
}

func (s Slice) newLane(l *lane) *sliceLane {
	own, r := &sliceLane{lane: l, Slice: s}, l.run
	if s.Rows.Len() < column.WordSize && r.BatchSize == 0 {
		return own
	}
	for _, f := range r.firstReads {
		if len(own.fetched) < mostFetched && f.OnlyPath().Mark == "" && !f.OnlyPath().Path.IsRoot() && !r.index.gives(f) {
			own.fetched = append(own.fetched, fetched{field: f})
		}
	}
	if sifts := r.leading != nil && r.index == nil; sifts || own.fetched != nil {
		if own.bunch = (&bunch{worker: l.row}); sifts {
			own.sieve, _ = sieveFor(own.bunch, r.leading, new(mostTests))
		}
	}
	return own
}

func (l *sliceLane) send(from, to int) error {
	r := l.row
	r.set(item{origin: origin{input: sliceInput}})
	for word := from / column.WordSize; word < column.Words(to) && !l.run.halted.Load(); word++ {
		met, untested := l.readAhead(word, column.Between(word, from, to))
		for rows := met | untested; rows != 0; rows &= rows - 1 {
			i := word*column.WordSize + bits.TrailingZeros64(rows)
			r.value, r.line, r.lasting, r.met, r.made, r.marks, r.fetched = l.at(i), i+1, true, met&rows&-rows != 0, 0, nil, l.fetched
			if err := l.sendDecoded(l.ofAnyKind); err != nil {
				return err
			}
		}
	}
	return l.settle(nil)
}

// readAhead returns the rows of a word to be sent: those that meet the leading where, and those yet to be tested.
func (l *sliceLane) readAhead(word int, rows uint64) (met, untested uint64) {
	if untested = rows; l.run.index != nil {
		met, untested = l.run.index.sift(word, rows)
	}
	if l.bunch == nil {
		return met, untested
	}
	for i := range l.fetched {
		l.fetched[i].odd = rows
	}
	// A marshaler may panic in a row that the query never comes to. If it does come to it, the panic comes again.
	_ = recovered(func() error {
		if objects := l.fill(word, met|untested); l.sieve != nil {
			met, untested = l.sieve(word, objects)
			untested |= rows &^ objects
		}
		for i := range l.fetched {
			f := &l.fetched[i]
			f.odd = f.field.OnlyPath().Path.WalkEach(&l.bunch.values, &f.values, met|untested)
		}
		return nil
	})
	return met, untested
}

// fill puts some rows of a word in the bunch, and returns those that are objects.
func (l *sliceLane) fill(word int, rows uint64) (objects uint64) {
	for ; rows != 0; rows &= rows - 1 {
		i := bits.TrailingZeros64(rows) % column.WordSize
		v := &l.bunch.values[i]
		if *v = l.at(word*column.WordSize + i); v.Kind() == semantics.KindObject {
			objects |= rows & -rows
		}
	}
	return objects
}

func (s *Slice) at(i int) semantics.Value {
	if s.Maps != nil {
		return semantics.Map(s.Maps[i])
	}
	return s.Rows.Index(i)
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
	return inOrder(r, func() batch[struct{}] {
		return &sliceBatch{s.newLane(r.workerLane()), stretch{next: &from, size: size, end: s.Rows.Len()}}
	})
}

type sliceBatch struct {
	*sliceLane
	stretch // of rows
}

func (b *sliceBatch) work(*struct{}) {
	b.lane.work(func() error { return b.send(b.from, b.to) })
}

func (b *sliceBatch) collect() error {
	var err error
	if isOverBudget(b.err) {
		err = b.newLane(b.run.mainLane()).send(b.from, b.to)
	} else {
		err = b.handOver(0)
	}
	if err != nil {
		return err
	}
	return b.run.pause()
}
