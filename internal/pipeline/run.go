// Package pipeline pushes rows through a chain of stages, and knows nothing of any one step.
//
// A large input is cut into batches. Workers take each through the leading transforms,
// and into a partial state of the operator after those. The caller's goroutine merges
// the partial states in order, so the outcome is that of the plain chain.
package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/source"
)

// Settings is what the caller has said about a run.
type Settings struct {
	OnBadRow func(*source.RowError) error // if nil, the first ends the run
	Workers  int                          // if 0, one for each core, up to maxWorkers
	// MaxHeldBytes bounds what the operators hold, unless it is 0.
	MaxHeldBytes int
	// BatchSize, in rows or bytes, is for tests to cut small inputs. If 0, it is chosen.
	BatchSize int
	Now       time.Time // if zero, when the run starts
}

// maxWorkers bounds the default, and so the memory that batches take on a large machine.
const maxWorkers = 16

// ErrMaxHeldBytes is wrapped by the error of a run that passes MaxHeldBytes.
var ErrMaxHeldBytes = errors.New("the query holds too much in memory")

// Explain words a row.OverBudget for the caller, and returns any other error as it is.
func (s *Settings) Explain(err error) error {
	if row.IsOverBudget(err) {
		return fmt.Errorf("%w: over %d bytes, with %s", ErrMaxHeldBytes, s.MaxHeldBytes, err.Error())
	}
	return err
}

// A Run is one execution of a query.
type Run struct {
	Settings
	Ctx     context.Context
	Halted  atomic.Bool    // cheaper to ask than Ctx
	Lenient bool           // some input was, so the output is
	Keys    *jsontext.Keys // that the scanner looks for, if the input may be raw
	// The query reads $line; $prefix; $time or $stream. Raw input works them out only then.
	ReadsLine, ReadsPrefix, ReadsEntry bool
	// OnChunk, if it is set, sees the chunks of raw input that come before workers start. It may add Keys.
	OnChunk func(scanner *scan.Scanner, size int)

	head      []Transform // the leading stages, which workers may take
	body      Push        // the stages after those
	entry     Push        // head and body
	parallel  Parallel    // the first stage of body, if it is one
	operators []Operator  // that have not been closed

	Row row.Row // of the caller's goroutine
}

// New returns a run with no stages yet.
func New(ctx context.Context, settings Settings) *Run {
	r := &Run{Settings: settings, Ctx: ctx}
	if r.Now.IsZero() {
		r.Now = time.Now()
	}
	r.Row = row.New(cmp.Or(int64(r.MaxHeldBytes), math.MaxInt64), &r.Halted, r.Now)
	r.Row.Driver = (*callerDriver)(r)
	return r
}

// Connect makes a chain of stages, of which the last is an Operator.
func (r *Run) Connect(stages []Stage) {
	for stages[0].Transform != nil && (!stages[0].CallsFunc || r.Workers > 0) {
		r.head = append(r.head, stages[0].Transform)
		stages = stages[1:]
	}
	for _, s := range slices.Backward(stages) {
		if s.Transform != nil {
			r.body = s.Transform(r.body)
			continue
		}
		s.Operator.Connect(r.body)
		r.body = s.Operator.Push
		r.operators = append(r.operators, s.Operator)
	}
	slices.Reverse(r.operators)
	if !stages[0].CallsFunc || r.Workers > 0 {
		r.parallel, _ = stages[0].Operator.(Parallel)
	}
	r.entry = Chain(r.head, r.body)
}

// Do calls feed to push the input, and then finishes and closes each operator in turn.
func (r *Run) Do(feed func() error) error {
	if r.Ctx.Done() != nil {
		defer context.AfterFunc(r.Ctx, func() { r.Halted.Store(true) })()
	}
	defer func() {
		for len(r.operators) > 0 {
			r.closeFirst()
		}
	}()
	err := feed()
	for err == nil || errors.Is(err, ErrEnough) {
		if len(r.operators) == 0 {
			return nil
		}
		err = r.operators[0].Finish()
		r.closeFirst()
	}
	if errors.Is(err, row.ErrHalted) {
		return r.Ctx.Err()
	}
	return r.Explain(err)
}

func (r *Run) closeFirst() {
	first := r.operators[0]
	r.operators = r.operators[1:]
	first.Close()
}

// WorkerCount returns how many goroutines may share the work.
func (r *Run) WorkerCount() int {
	if r.Workers > 0 {
		return r.Workers
	}
	return min(runtime.GOMAXPROCS(0), maxWorkers)
}

// HasParallelWork reports whether workers would do more than hand the rows on.
func (r *Run) HasParallelWork() bool { return len(r.head) > 0 || r.parallel != nil }

// InOrder is schedule.InOrder on the workers of a run.
func InOrder[W any](r *Run, newBatch func() schedule.Batch[W]) error {
	return schedule.InOrder(r.Ctx, r.WorkerCount(), &r.Halted, newBatch)
}

// Settle takes the outcome of a push, and reports it if it is a bad row. It returns an error if the run must stop.
func (r *Run) Settle(err error, at row.Origin) error {
	bad := row.AsBad(err)
	switch {
	case bad == nil:
		return err
	case r.Halted.Load():
		return row.ErrHalted // the row may be bad only because its tests were cut short
	case r.Row.Arena.Overflowed:
		return row.OverInRow // or because a field had no room for its items
	case bad.Fatal:
		return bad.At(at)
	}
	return r.Report(bad.At(at))
}

// Report gives a bad row to the caller's handler.
func (r *Run) Report(bad *source.RowError) error {
	if r.OnBadRow == nil {
		return bad
	}
	return r.OnBadRow(bad)
}

// EndBatch tells the operators that a batch has ended, and then reuses its memory.
func (r *Run) EndBatch() error { return r.endBatchAbove(arena.Level{}) }

func (r *Run) endBatchAbove(level arena.Level) error {
	for _, operator := range r.operators {
		if err := operator.EndBatch(); err != nil {
			return err
		}
	}
	r.Row.Arena.Release(level)
	return r.Ctx.Err()
}

// callerDriver is the row.Driver of the caller's goroutine.
type callerDriver Run

func (d *callerDriver) Refuse(bad *row.Bad) error    { return (*Run)(d).Settle(bad, d.Row.Origin) }
func (d *callerDriver) Reclaim(to arena.Level) error { return (*Run)(d).endBatchAbove(to) }

// Emit is how an operator finishes: send must Set and push each of the n rows that it held back.
func (r *Run) Emit(n int, send func(i int, r *row.Row) error) error {
	const batchRows = 1024
	for i := range n {
		if (i+1)%batchRows == 0 || r.Halted.Load() || r.Row.Arena.Size() > row.BatchBytes {
			if err := r.EndBatch(); err != nil {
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
