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
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/prefilter"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/scan"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/internal/spill"
	"github.com/winnow/winnow/source"
)

// Settings is what the caller has said about a run.
type Settings struct {
	OnBadRow func(*source.RowError) error // if nil, the first ends the run
	Workers  int                          // if 0, DefaultWorkers
	// SkipsBadRows says that OnBadRow drops every row, and need not be given them all.
	SkipsBadRows bool
	// MaxHeldBytes bounds what the operators hold, unless it is 0.
	MaxHeldBytes int
	// SpillDir, unless it is "", is where operators then keep the rest, up to MaxSpillBytes.
	SpillDir      string
	MaxSpillBytes int64
	// LongestRow, unless it is 0, is how long a row of raw input may be before it ends the run. It is for the command alone.
	LongestRow int
	// BatchSize, in rows or bytes, is for tests to cut small inputs. If 0, it is chosen.
	BatchSize int
	Now       time.Time // if zero, when the run starts
	// Lateness is how long a window of an endless source stays open past its end. If nil, it is the default.
	Lateness *time.Duration
}

// DefaultWorkers returns one for each core, within a bound on the memory that batches take on a large machine.
func DefaultWorkers() int {
	const most = 16
	return min(runtime.GOMAXPROCS(0), most)
}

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
	// RawFilter, if it is set, is the condition of the first step, which raw input may test in batches. It then
	// leaves out the rows that fail it, unless IsWatched is set and reports that something must see them.
	RawFilter *expr.Cond
	IsWatched func() bool
	// Prefilter is made of RawFilter if bad rows are skipped. It waits while NeedsEveryRow is set and reports true.
	Prefilter     *prefilter.Filter
	NeedsEveryRow func() bool

	// Space is nil unless operators may spill. Each then does so past SpillAt bytes.
	Space   *spill.Space
	SpillAt int
	// LongestSeen is about the length of the longest row of raw input so far.
	LongestSeen int
	// BatchBytes is row.BatchBytes, or less in a run that spills, where the batches of all the workers must fit in memory too.
	BatchBytes int
	// RowsStay is set if the rows of the input stay in memory anyway, as those of a slice do.
	RowsStay bool

	segment            // into which rows go now: from the input, or from the operator that is finishing
	operators []linked // that have not been closed
	waiting

	Row row.Row // of the caller's goroutine
}

// A segment is the stages that follow the input, or an operator.
type segment struct {
	head     []Transform // the leading ones, which workers may take
	body     Push        // the stages after those
	entry    Push        // head and body
	parallel Parallel    // the first stage of body, if it is one
}

type linked struct {
	Operator
	after segment
}

// New returns a run with no stages yet.
func New(ctx context.Context, settings Settings) *Run {
	r := new(Run)
	r.Restart(ctx, settings)
	return r
}

// Restart makes a run that has ended a new one with no stages, for those that were compiled for it. It keeps the memory of its arena.
func (r *Run) Restart(ctx context.Context, settings Settings) {
	values, text := r.Row.Arena.Values[:0], r.Row.Arena.Text[:0]
	*r = Run{Settings: settings, Ctx: ctx, BatchBytes: row.BatchBytes}
	if r.Now.IsZero() {
		r.Now = time.Now()
	}
	bound := cmp.Or(int64(r.MaxHeldBytes), math.MaxInt64)
	if r.SpillDir != "" && r.MaxHeldBytes > 0 {
		r.Space = &spill.Space{Dir: r.SpillDir, MaxBytes: r.MaxSpillBytes}
		// An operator spills only after the batch or the row that has taken it past its share.
		bound = min(bound, math.MaxInt64/2) + 2*row.BatchBytes + 4*int64(min(r.LongestRow, math.MaxInt32))
		const leastBatch, forEachWorker = 1 << 20, 12 // a worker has three batches, whose rows and arenas grow by doubling
		r.BatchBytes = min(max(r.MaxHeldBytes/r.WorkerCount()/forEachWorker, leastBatch), row.BatchBytes)
	}
	r.Row = row.New(bound, &r.Halted, r.Now)
	r.Row.Driver, r.Row.Arena.Values, r.Row.Arena.Text = (*callerDriver)(r), values, text
}

// Connect makes a chain of stages, of which the last is an Operator.
func (r *Run) Connect(stages []Stage) {
	spillers := 0
	r.operators = make([]linked, 0, min(len(stages), 4))
	for end := len(stages); end > 0; {
		last := stages[end-1]
		last.Operator.Connect(r.entry)
		r.operators = append(r.operators, linked{last.Operator, r.segment})
		if last.Spills {
			spillers++
		}
		if keeper, ok := last.Operator.(JSONKeeper); ok && end < len(stages) {
			if _, isJSON := stages[end].Operator.(JSONOutput); isJSON {
				keeper.KeepJSON()
			}
		}
		if timed, ok := last.Operator.(Timed); ok {
			r.timed = slices.Insert(r.timed, 0, timed)
		}
		start := end - 1
		for start > 0 && stages[start-1].Transform != nil {
			start--
		}
		r.segment = r.newSegment(stages[start:end])
		end = start
	}
	slices.Reverse(r.operators)
	r.SpillAt = r.MaxHeldBytes / max(spillers, 1)
}

// newSegment takes any transforms, and then an operator.
func (r *Run) newSegment(stages []Stage) (s segment) {
	mayLeave := func(stage Stage) bool { return !stage.CallsFunc || r.Workers > 0 } // the caller's goroutine
	for stages[0].Transform != nil && mayLeave(stages[0]) {
		s.head = append(s.head, stages[0].Transform)
		stages = stages[1:]
	}
	s.body = stages[len(stages)-1].Operator.Push
	for _, stage := range slices.Backward(stages[:len(stages)-1]) {
		s.body = stage.Transform(s.body)
	}
	if mayLeave(stages[0]) {
		s.parallel, _ = stages[0].Operator.(Parallel)
	}
	s.entry = Chain(s.head, s.body)
	return s
}

// MustSpill reports whether an operator that holds so many bytes must move them to disk. It does so early
// if steps that cannot spill have taken the room, though not for every few rows.
func (r *Run) MustSpill(size int) bool {
	const leastPart = 16
	return r.Space != nil && (size > r.SpillAt || size > r.SpillAt/leastPart && r.Row.Held > int64(r.MaxHeldBytes))
}

// NoteRow takes the length of a row of raw input. A long one is copied several times on its way to
// the disk and back, and makes buffers double, so the operators then spill sooner.
func (r *Run) NoteRow(length int) {
	const long, part = 16 << 10, 3
	if length > long && r.LongestSeen <= long {
		r.SpillAt /= part
	}
	r.LongestSeen = max(r.LongestSeen, length)
}

// NewSorter returns an empty one, which may spill if the run does.
func (r *Run) NewSorter() *extsort.Sorter {
	return &extsort.Sorter{Workers: r.WorkerCount(), Halted: &r.Halted, Space: r.Space, Room: r.MaxHeldBytes / 2}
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
		r.Space.Close()
	}()
	err := feed()
	for err == nil || errors.Is(err, ErrEnough) {
		if len(r.operators) == 0 {
			return nil
		}
		r.segment = r.operators[0].after
		err = r.operators[0].Finish()
		r.closeFirst()
	}
	if errors.Is(err, row.ErrHalted) || errors.Is(err, extsort.ErrHalted) {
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
	return DefaultWorkers()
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
