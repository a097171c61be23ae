package pipeline

import (
	"errors"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
)

// A Worker is where an input sends rows. On the caller's goroutine they go straight
// down the chain. On any other they go into a partial state, which is merged later.
type Worker struct {
	Run *Run
	Row *row.Row
	Err error // that ended the batch early

	entry   Push
	partial Partial // nil on the caller's goroutine
	buffer  Buffer  // partial, if it is one
	bad     []heldBadRow
}

type heldBadRow struct {
	*row.Bad
	row.Origin
	after int // the length of the buffer before it
}

// Caller returns a worker for the caller's goroutine.
func (r *Run) Caller() *Worker { return &Worker{Run: r, Row: &r.Row, entry: r.entry} }

// NewWorker returns one for a batch on another goroutine.
func (r *Run) NewWorker() *Worker {
	if r.parallel == nil {
		return r.NewWorkerInto(&relay{run: r})
	}
	return r.NewWorkerInto(r.parallel.NewPartial())
}

// NewWorkerInto is NewWorker with a given partial state.
func (r *Run) NewWorkerInto(p Partial) *Worker {
	buffer, _ := p.(Buffer)
	w := &Worker{Run: r, Row: new(row.New(int64(r.BatchBytes), &r.Halted, r.Now)), entry: Chain(r.head, p.Push), partial: p, buffer: buffer}
	w.Row.Driver, w.Row.Arena.Largest = (*workerDriver)(w), r.Row.Arena.Largest
	return w
}

// workerDriver is the row.Driver of any goroutine but the caller's. Its partial state keeps the batch until that is merged.
type workerDriver Worker

func (d *workerDriver) Refuse(bad *row.Bad) error { return (*Worker)(d).hold(bad) }

func (d *workerDriver) Reclaim(arena.Level) error {
	if d.Row.Arena.Size() > d.Run.BatchBytes {
		return row.OverInBatch
	}
	return nil
}

// IsCaller reports whether w is for the caller's goroutine.
func (w *Worker) IsCaller() bool { return w.partial == nil }

// Send pushes the row that the input has set, and returns an error if the input must stop.
func (w *Worker) Send() error {
	err := w.entry(w.Row)
	if err != nil || w.Run.Halted.Load() || w.Row.Arena.Size() > w.Run.BatchBytes {
		return w.Settle(err)
	}
	return nil
}

// SendUnless is Send, or reports the row if bad is not nil.
func (w *Worker) SendUnless(bad *row.Bad) error {
	if bad != nil {
		return w.Settle(bad)
	}
	return w.Send()
}

// Settle is [Run.Settle] for w's row. Off the caller's goroutine, a bad row is held until its turn.
func (w *Worker) Settle(err error) error {
	if bad := row.AsBad(err); bad != nil && !w.IsCaller() {
		err = w.hold(bad)
	}
	err = w.Run.Settle(err, w.Row.Origin)
	switch {
	case w.Run.Halted.Load():
		return row.ErrHalted
	case err != nil || w.Row.Arena.Size() <= w.Run.BatchBytes:
		return err
	case !w.IsCaller():
		return row.OverInBatch
	}
	return w.Run.EndBatch()
}

func (w *Worker) hold(bad *row.Bad) error {
	held := heldBadRow{Bad: bad, Origin: w.Row.Origin}
	if w.buffer != nil {
		held.after = w.buffer.Len()
	}
	w.bad = append(w.bad, held)
	return w.Row.Hold(bad.Size(), row.OverInBatch)
}

// Work has feed send a batch into the partial state. A panic is held until the rows before it have had their turn.
func (w *Worker) Work(feed func() error) {
	w.Row.Arena.Release(arena.Level{})
	w.Row.Arena.Overflowed = false
	w.Row.Held = 0
	w.bad = w.bad[:0]
	w.partial.Reset()
	w.Err = schedule.Recover(feed)
	w.partial.EndBatch()
}

// Merge replays on the caller's goroutine what happened in the batch, which comes after so many lines.
func (w *Worker) Merge(linesBefore int) error {
	if errors.Is(w.Err, row.ErrHalted) {
		return row.ErrHalted // the partial state may have been left in the middle of a row
	}
	for _, held := range w.bad {
		if w.buffer != nil {
			if err := w.buffer.MergeUpTo(held.after, linesBefore); err != nil {
				return err
			}
		}
		held.Line += linesBefore
		if err := w.Run.Settle(held.Bad, held.Origin); err != nil {
			return err
		}
	}
	if err := w.partial.Merge(linesBefore); err != nil {
		return err
	}
	return schedule.Repanic(w.Err)
}
