package pipeline

import (
	"iter"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/row"
)

// tickInterval is how often a run that waits for its input tells the operators so.
const tickInterval = 50 * time.Millisecond

// A Timed operator may have rows to give because time has passed.
type Timed interface {
	// Tick is called between batches, while the run waits for its input.
	Tick() error
}

// waiting is the part of a run that only Timed operators need.
type waiting struct {
	// Waited is for how long the input has had no row to give, in all.
	Waited time.Duration
	// Behind is set by a source that takes turns among several inputs. It names those with unread rows, apart from the one being read.
	Behind iter.Seq[string]

	timed  []Timed
	ticker *time.Ticker
}

// IsTimed reports whether the input must do all its waiting in [Await].
func (r *Run) IsTimed() bool { return len(r.timed) > 0 }

// Await receives from a channel, on the caller's goroutine and between batches. It fails if the run ends first.
func Await[T any](r *Run, ready <-chan T) (received T, err error) {
	var ticks <-chan time.Time
	if r.IsTimed() {
		if r.ticker == nil {
			r.ticker = time.NewTicker(tickInterval)
		}
		ticks = r.ticker.C
	}
	for err == nil {
		start := time.Now()
		select {
		case received = <-ready:
			r.Waited += time.Since(start)
			return received, nil
		case <-r.Ctx.Done():
			err = r.Ctx.Err()
		case <-ticks:
			r.Waited += time.Since(start)
			err = r.tick()
		}
	}
	return received, err
}

func (r *Run) tick() error {
	for _, operator := range r.timed {
		if err := operator.Tick(); err != nil {
			return err
		}
	}
	return r.EndBatch()
}

// EmitAmid is Emit for an operator that may be in the middle of a Push. It leaves the row at hand as it was, and the arena up to a level.
func (r *Run) EmitAmid(level arena.Level, n int, send func(i int, r *row.Row) error) error {
	at := &r.Row
	item, text, offsets, prefetched := at.Item, at.Text, at.Offsets, at.Prefetched
	err := r.emitAbove(level, n, send)
	at.Item, at.Text, at.Offsets, at.Prefetched = item, text, offsets, prefetched
	return err
}
