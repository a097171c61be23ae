// Package input feeds a run with rows: from a slice, from raw JSON, or from a source.
package input

import (
	"cmp"
	"math/bits"
	"time"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/semantics"
)

// An Input is where the rows of a run come from.
type Input interface {
	Feed(*pipeline.Run) error
	// MayBeRaw reports whether the run needs keys for the scanner.
	MayBeRaw() bool
}

// Slice is the Input of the elements of an array.
type Slice struct {
	Rows      semantics.Value
	Maps      []map[string]any // the same rows, if that is their type
	OfAnyKind bool             // a row need not be an object

	slots      *Slots     // if set, they take the place of Rows
	input      *row.Input // of those
	sendsEmpty bool
}

// AsSlice returns the Slice that an input is or embeds.
func AsSlice(in Input) (Slice, bool) {
	if s, ok := in.(interface{ slice() Slice }); ok {
		return s.slice(), true
	}
	return Slice{}, false
}

func (s Slice) slice() Slice { return s }

// At returns a row.
func (s *Slice) At(i int) semantics.Value {
	if s.Maps != nil {
		return semantics.Map(s.Maps[i])
	}
	if s.slots != nil {
		return s.slots.Rows.At(i).Value
	}
	return s.Rows.Index(i)
}

// Len returns how many rows there are, with any empty slots.
func (s *Slice) Len() int {
	if s.slots != nil {
		return s.slots.Len
	}
	return s.Rows.Len()
}

// Input returns that of the rows' origins.
func (s *Slice) Input() *row.Input {
	if s.slots != nil {
		return s.input
	}
	return row.Unnamed
}

// WithEmptySlots returns a slice that sends a missing value for each empty slot.
func (s Slice) WithEmptySlots() Slice {
	s.sendsEmpty, s.OfAnyKind = true, true
	return s
}

// between returns the rows of a word that are in [from, to).
func (s *Slice) between(word, from, to int) uint64 {
	if s.slots == nil || s.sendsEmpty {
		return column.Between(word, from, to)
	}
	return column.Between(word, from, to) & s.slots.Filled.At(word)
}

// MayBeRaw is false.
func (Slice) MayBeRaw() bool { return false }

// Feed sends each row.
func (s Slice) Feed(r *pipeline.Run) error { return s.FeedAhead(r, ReadAhead{}) }

// ReadAhead is the work that can be done on 64 rows at once, before any of them is sent.
type ReadAhead struct {
	Filter *expr.Cond   // the leading where, or nil
	Fields []*expr.Expr // that the step after it reads
	// Select, if it is set, takes the place of Filter. Of some rows of a word, it returns those to be sent.
	Select func(word int, rows uint64) (met, untested uint64)

	kept *sender // of the caller's goroutine, if the run may be restarted
}

// Keep has the batch filter compiled only once, for a run that may be restarted.
func (a *ReadAhead) Keep() { a.kept = new(sender) }

const (
	firstRows      = 256                    // show what a row costs
	batchTime      = 100 * time.Microsecond // dwarfs the cost of handing a batch over
	worthSpreading = 3 * batchTime
)

// maxRows bounds a batch. An index gets through far more rows in the same time.
func (a *ReadAhead) maxRows() int {
	if a.Select != nil {
		return 64 << 10
	}
	return 4 << 10
}

// FeedAhead is Feed with some work done ahead. It starts workers once the first rows show that they would pay.
func (s Slice) FeedAhead(r *pipeline.Run, ahead ReadAhead) error {
	total := s.Len()
	canSpread := r.WorkerCount() > 1 && r.HasParallelWork()
	if canSpread && r.Workers > 1 {
		return s.feedWorkers(r, ahead, 0, min(total/(4*r.Workers)+1, ahead.maxRows()))
	}
	caller := s.callersSender(r, ahead)
	for from, size := 0, firstRows; from < total; size = min(2*size, ahead.maxRows()) {
		started, to := time.Now(), min(from+size, total)
		if err := caller.send(from, to); err != nil {
			return err
		}
		if err := r.EndBatch(); err != nil {
			return err
		}
		from = to
		if canSpread && total-from > size {
			perRow := float64(time.Since(started)+1) / float64(size)
			if perRow*float64(total-from) > float64(worthSpreading) {
				return s.feedWorkers(r, ahead, from, int(min(float64(batchTime)/perRow+1, float64(ahead.maxRows()))))
			}
		}
	}
	return nil
}

func (s Slice) feedWorkers(r *pipeline.Run, ahead ReadAhead, from, size int) error {
	rows := schedule.Range{Next: &from, Size: cmp.Or(r.BatchSize, size), End: s.Len()}
	return pipeline.InOrder(r, func() schedule.Batch[struct{}] { return &sliceBatch{s.newSender(r.NewWorker(), ahead), rows} })
}

type sliceBatch struct {
	*sender
	schedule.Range
}

func (b *sliceBatch) Work(*struct{}) { b.Worker.Work(func() error { return b.send(b.From, b.To) }) }

func (b *sliceBatch) Collect() (err error) {
	if row.IsOverBudget(b.Err) {
		err = b.newSender(b.Run.Caller(), b.ahead).send(b.From, b.To)
	} else {
		err = b.Merge(0)
	}
	if err != nil {
		return err
	}
	return b.Run.EndBatch()
}

// A sender gives the rows of a slice to one worker, 64 at a time.
type sender struct {
	*pipeline.Worker
	Slice
	ahead      ReadAhead
	batch      *eval.Batch // nil unless there is a filter, or something to prefetch
	filter     column.Filter
	prefetched []row.Prefetched
}

func (s Slice) callersSender(r *pipeline.Run, ahead ReadAhead) *sender {
	switch kept := ahead.kept; {
	case kept == nil:
		return s.newSender(r.Caller(), ahead)
	case kept.batch == nil:
		*kept = *s.newSender(r.Caller(), ahead)
	default:
		kept.Worker, kept.Slice = r.Caller(), s
	}
	return ahead.kept
}

func (s Slice) newSender(w *pipeline.Worker, ahead ReadAhead) *sender {
	own := &sender{Worker: w, Slice: s, ahead: ahead}
	if s.Len() < column.WordSize && w.Run.BatchSize == 0 {
		return own
	}
	own.prefetched = eval.AppendPrefetched(nil, ahead.Fields)
	filters := ahead.Filter != nil && ahead.Select == nil
	if filters || own.prefetched != nil {
		own.batch = &eval.Batch{Worker: w.Row}
	}
	if filters {
		own.filter = eval.NewFilter(own.batch, ahead.Filter)
	}
	return own
}

func (s *sender) send(from, to int) error {
	r := s.Row
	r.Set(row.Item{Origin: row.Origin{Input: s.Input()}})
	for word := from / column.WordSize; word < column.Words(to) && !s.Run.Halted.Load(); word++ {
		met, untested := s.readAhead(word, s.between(word, from, to))
		for rows := met | untested; rows != 0; rows &= rows - 1 {
			i := word*column.WordSize + bits.TrailingZeros64(rows)
			r.Value, r.Line, r.Lasting = s.At(i), i+1, true
			r.Met, r.Prefetched = met&rows&-rows != 0, s.prefetched
			r.MadeSize, r.Marks = 0, nil
			if err := sendDecoded(s.Worker, s.OfAnyKind); err != nil {
				return err
			}
		}
	}
	return s.Settle(nil)
}

func sendDecoded(w *pipeline.Worker, ofAnyKind bool) error {
	if w.Row.Value.Kind() != semantics.KindObject && !ofAnyKind {
		return w.Settle(row.NotAnObject(w.Row.Value))
	}
	return w.Send()
}

// readAhead returns the rows of a word to be sent: those that meet the leading where, and those yet to be tested.
func (s *sender) readAhead(word int, rows uint64) (met, untested uint64) {
	untested = rows
	if s.ahead.Select != nil {
		met, untested = s.ahead.Select(word, rows)
	}
	if s.batch == nil {
		return met, untested
	}
	for i := range s.prefetched {
		s.prefetched[i].Left = rows
	}
	// A marshaler may panic in a row that the query never comes to. If it does come to it, the panic comes again.
	_ = schedule.Recover(func() error {
		objects := s.fill(word, met|untested)
		if s.filter != nil {
			met, untested = s.filter(word, objects)
			untested |= rows &^ objects
		}
		for i := range s.prefetched {
			p := &s.prefetched[i]
			p.Left = p.Path.Path.WalkEach(&s.batch.Values, &p.Values, met|untested)
		}
		return nil
	})
	return met, untested
}

// fill puts some rows of a word in the batch, and returns those that are objects.
func (s *sender) fill(word int, rows uint64) (objects uint64) {
	for ; rows != 0; rows &= rows - 1 {
		i := bits.TrailingZeros64(rows) % column.WordSize
		v := &s.batch.Values[i]
		*v = s.At(word*column.WordSize + i)
		if v.Kind() == semantics.KindObject {
			objects |= rows & -rows
		}
	}
	return objects
}
