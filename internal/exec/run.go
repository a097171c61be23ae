// Package exec runs a checked plan over an input.
//
// Rows are pushed one at a time through a chain of steps, on the caller's
// goroutine. A large input is cut into batches, which workers take through the
// leading steps that hold no state and into a share of the step after those.
// The caller takes the shares in order, so the outcome is that of the plain chain.
package exec

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/types"
	"github.com/winnow/winnow/source"
)

// A Query is everything that a run needs but its output.
type Query struct {
	Input     Input
	Pipeline  check.Pipeline
	RowType   *types.Type                  // nil without a schema
	CheckRows bool                         // a row that breaks RowType is bad
	OnBadRow  func(*source.RowError) error // if nil, the first ends the run
	Workers   int                          // if 0, one for each core, up to maxWorkers
	// MaxHeldBytes bounds what the steps hold, unless it is 0.
	MaxHeldBytes int
	// BatchSize, in rows or bytes, is for tests to cut small inputs. If 0, it is chosen.
	BatchSize int

	now     time.Time // if zero, when the run starts
	locates bool      // a search notes where it matched

	outputReads []*expr.Expr // in every row that comes out
}

// An Input is where the rows of a run come from.
type Input interface {
	feed(*run) error
	mayBeRaw() bool
}

// maxWorkers bounds the default, and so the memory that batches take on a large machine.
const maxWorkers = 16

// A push takes a row to the next step. It fails with a *badRow if the row is
// bad, and with errEnough if a limit has been met.
type push func(*row) error

var errEnough = errors.New("the query has all the rows it needs")

// A stage is a step that holds state, or the output.
type stage interface {
	push(*row) error
	// pause warns that the rows pushed so far, unless lasting, are about to be
	// overwritten, and that the next may be long in coming.
	pause() error
	// finish pushes on what the stage has held back.
	finish() error
}

type run struct {
	Query
	ctx     context.Context
	halted  atomic.Bool // cheaper to ask than ctx
	lenient bool        // some input was, so the output is
	keys    *jsontext.Keys
	tags    *tagList
	index   *indexRun // nil without one
	probes  map[*check.Step][]*Probe

	head   []func(next push) push // the leading steps, which workers may take
	body   push                   // the steps after those
	share  func() share           // nil unless the first step of body can be shared
	stages []stage

	leading    *check.Cond  // the where that a Slice puts to a sieve, or nil
	firstReads []*expr.Expr // in every row that meets it

	entry push // head and body
	row   row
}

// execute builds the chain of steps that ends in an output, and runs it.
func execute(ctx context.Context, q Query, output func(*run, layout) stage) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	probes := q.newProbes()
	if _, isSource := q.Input.(Source); isSource {
		pushed, err := PushDown(ctx, q)
		if err != nil {
			return err
		}
		defer pushed.Close()
		q = pushed.Rest
	}
	r := &run{Query: q, ctx: ctx, probes: probes}
	if r.now.IsZero() {
		r.now = time.Now()
	}
	r.equip(&r.row, cmp.Or(int64(q.MaxHeldBytes), math.MaxInt64))
	if ctx.Done() != nil {
		defer context.AfterFunc(ctx, func() { r.halted.Store(true) })()
	}
	if q.Input.mayBeRaw() {
		r.keys = new(jsontext.Keys)
	}
	if r.index = r.openIndex(); r.index != nil {
		defer r.index.lease.Release()
	}
	var err error
	if needsInput := r.build(output); needsInput {
		err = q.Input.feed(r)
	}
	for ; err == nil || errors.Is(err, errEnough); r.stages = r.stages[1:] {
		if len(r.stages) == 0 {
			return nil
		}
		err = r.stages[0].finish()
	}
	if errors.Is(err, errHalted) {
		return ctx.Err()
	}
	return r.inFull(err)
}

func (r *run) workers() int {
	if r.Workers > 0 {
		return r.Workers
	}
	return min(runtime.GOMAXPROCS(0), maxWorkers)
}

// settle deals with the outcome of a push, and returns an error if the run must stop.
func (r *run) settle(err error, at origin) error {
	bad, ok := asBadRow(err)
	switch {
	case !ok:
		return err
	case r.halted.Load():
		return errHalted // the row may be bad only because its tests were cut short
	case r.row.scratch.Overflowed:
		return overInRow // or because a field had no room for its items
	case bad.fatal:
		return bad.at(at)
	}
	return r.report(bad.at(at))
}

func (r *run) report(bad *source.RowError) error {
	if r.OnBadRow == nil {
		return bad
	}
	return r.OnBadRow(bad)
}

// pause ends a batch.
func (r *run) pause() error {
	for _, s := range r.stages {
		if err := s.pause(); err != nil {
			return err
		}
	}
	r.row.scratch.Release(arena.Level{})
	return r.ctx.Err()
}

// emit has a stage set and push each of the n rows that it held back.
func (r *run) emit(n int, send func(i int, r *row) error) error {
	const batch = 1024
	for i := range n {
		if (i+1)%batch == 0 || r.halted.Load() || r.row.scratch.Size() > batchRoom {
			if err := r.pause(); err != nil {
				return err
			}
		}
		if err := send(i, &r.row); err != nil {
			if err = r.settle(err, r.row.origin); err != nil {
				return err
			}
		}
	}
	return nil
}
