package exec

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/typecheck"
	"github.com/winnow/winnow/internal/types"
)

// Prepared is what the runs of one list of steps leave for the next, whatever their rows. It is safe for concurrent use.
type Prepared struct {
	fit    atomic.Pointer[fit]
	hasRun atomic.Bool
	spares sync.Pool // of *weak.Pointer[program]
}

// A fit is some steps, and a type of rows for which they have no mistakes.
type fit struct {
	steps   []*check.Step
	rowType *types.Type
}

// CheckTypes returns the mistakes that RowType shows in the steps.
func (q *Query) CheckTypes() error {
	steps, p := q.Pipeline.Steps, q.Prepared
	if p == nil {
		return typecheck.Steps(steps, q.RowType)
	}
	if known := p.fit.Load(); known != nil && known.rowType == q.RowType && slices.Equal(known.steps, steps) {
		return nil
	}
	err := typecheck.Steps(steps, q.RowType)
	if err == nil {
		p.fit.Store(&fit{steps, q.RowType})
	}
	return err
}

// A program is a query over a short slice, compiled. One run has it at a time.
//
// Between runs its buffers still point to rows, and so it is held only weakly: the next garbage collection frees it and them.
type program struct {
	steps            []*check.Step
	workers, maxHeld int // the settings that it was compiled for

	run    *pipeline.Run
	slice  *input.Slice // that the stages read
	stages []pipeline.Stage
	scope  eval.Scope // of the output, which is the last stage
	ahead  input.ReadAhead

	runs   int
	handle *weak.Pointer[program]
}

// maxRuns retires a program that is in use at every garbage collection, and with it any rows that no later run has overwritten.
const maxRuns = 256

// mayRunAgain reports whether the query is one for a program. Over more rows, compiling takes too little of the time to matter.
func (q *Query) mayRunAgain(slice *input.Slice) bool {
	return q.Prepared != nil && q.isShort(slice) && q.Index == nil && q.planner == nil && q.readLast == nil && !q.CheckRows && !q.Locates
}

// isShort reports whether the rows are so few that the fixed costs of a run matter, and whether they stay in memory.
func (q *Query) isShort(slice *input.Slice) bool {
	return slice.Len() <= 1024 && q.SpillDir == "" && q.BatchSize == 0
}

// takeProgram returns one that an earlier run has left, or nil.
func (q *Query) takeProgram() *program {
	if !q.Prepared.hasRun.Load() {
		return nil
	}
	handle, _ := q.Prepared.spares.Get().(*weak.Pointer[program])
	if handle == nil {
		return nil
	}
	p := handle.Value()
	if p == nil || p.workers != q.Workers || p.maxHeld != q.MaxHeldBytes || !slices.Equal(p.steps, q.Pipeline.Steps) {
		return nil
	}
	return p
}

// isRepeated notes a run, and reports whether there has been one before. Most queries run once, and must pay for no program.
func (p *Prepared) isRepeated() bool { return p.hasRun.Load() || p.hasRun.Swap(true) }

// leave takes a program whose run has succeeded.
func (p *Prepared) leave(spent *program) {
	spent.runs++
	// A context that has ended may yet halt the run, from another goroutine.
	if spent.runs == maxRuns || spent.run.Ctx.Err() != nil {
		return
	}
	if spent.handle == nil {
		spent.handle = new(weak.Make(spent))
	}
	p.spares.Put(spent.handle)
}

func canRewind(stages []pipeline.Stage) bool {
	return !slices.ContainsFunc(stages[:len(stages)-1], func(s pipeline.Stage) bool {
		_, rewinds := s.Operator.(pipeline.Rewinder)
		return s.Operator != nil && !rewinds
	})
}

// runAgain takes other rows through the stages.
func (p *program) runAgain(ctx context.Context, q *Query, slice *input.Slice, last Output) error {
	run, output := p.run, len(p.stages)-1
	run.Restart(ctx, q.Settings)
	run.RowsStay, *p.slice = true, *slice
	for i := range output {
		if operator := p.stages[i].Operator; operator != nil {
			operator.(pipeline.Rewinder).Rewind()
		}
	}
	err := run.Do(func() error {
		p.stages[output].Operator = last(run, p.scope)
		run.Connect(p.stages)
		return slice.FeedAhead(run, p.ahead)
	})
	if err == nil {
		q.Prepared.leave(p)
	}
	return err
}
