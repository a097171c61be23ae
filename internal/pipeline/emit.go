package pipeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
)

// Emit is how an operator finishes: send must Set and push each of the n rows that it held back.
func (r *Run) Emit(n int, send func(i int, r *row.Row) error) error {
	return r.emitAbove(arena.Level{}, n, send)
}

func (r *Run) emitAbove(level arena.Level, n int, send func(i int, r *row.Row) error) error {
	const batchRows = 1024
	for i := range n {
		if (i+1)%batchRows == 0 || r.Halted.Load() || r.Row.Arena.Size() > r.BatchBytes {
			if err := r.endBatchAbove(level); err != nil {
				return err
			}
		}
		if err := send(i, &r.Row); err != nil {
			if err := r.Settle(err, r.Row.Origin); err != nil {
				return err
			}
		}
	}
	return nil
}

// An Emitter gives the rows that an operator has held back, a batch at a time. The emitters of one operator share those rows.
type Emitter interface {
	// Fetch takes the next batch, and reports whether more may follow. Only one emitter fetches at a time.
	Fetch(context.Context) (more bool)
	// Send has w send each row of the batch. It may be called again for the same batch.
	Send(w *Worker) error
}

// EmitBatches is Emit for an operator with many rows. Unless they are few, workers take them on as they do those of the input.
func (r *Run) EmitBatches(areFew bool, newEmitter func() Emitter) error {
	if r.WorkerCount() > 1 && r.HasParallelWork() && (!areFew || r.BatchSize > 0) {
		return InOrder(r, func() schedule.Batch[struct{}] { return &emitted{newEmitter(), r.NewWorker()} })
	}
	for e, more := newEmitter(), true; more; {
		more = e.Fetch(r.Ctx)
		if err := r.endAfter(e.Send(r.Caller())); err != nil {
			return err
		}
	}
	return nil
}

type emitted struct {
	Emitter
	worker *Worker
}

func (e *emitted) Work(*struct{}) { e.worker.Work(func() error { return e.Send(e.worker) }) }

func (e *emitted) Collect() (err error) {
	run := e.worker.Run
	if row.IsOverBudget(e.worker.Err) {
		err = e.Send(run.Caller())
	} else {
		err = e.worker.Merge(0)
	}
	return run.endAfter(err)
}

// endAfter ends a batch that has had an outcome, unless the run has failed. Rows that are kept may point into the batch.
func (r *Run) endAfter(err error) error {
	if err != nil && !errors.Is(err, ErrEnough) {
		return err
	}
	return cmp.Or(r.EndBatch(), err)
}
