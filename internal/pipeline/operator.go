package pipeline

import (
	"errors"
	"slices"

	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/row"
)

// A Push takes a row to the next stage. It fails with a *row.Bad if the row is
// bad, and with ErrEnough if no more rows are wanted.
type Push func(*row.Row) error

// ErrEnough ends the input, and not the run: the operators after it still finish.
var ErrEnough = errors.New("the query has all the rows it needs")

// A Transform is a step with no state between rows. Each goroutine calls it once, for a Push of its own.
type Transform func(next Push) Push

// Chain returns the Push that takes a row through some transforms.
func Chain(transforms []Transform, last Push) Push {
	for _, transform := range slices.Backward(transforms) {
		last = transform(last)
	}
	return last
}

// An Operator is a step with state, or the output. It runs on the caller's goroutine.
// It must charge the row's budget for whatever it keeps: see [row.Row.Hold].
type Operator interface {
	// Connect says where the rows go next. Embed a [Link] for it.
	Connect(next Push)
	Push(*row.Row) error
	// EndBatch says that the memory behind the rows so far is about to be reused, so the operator must
	// Detach any that it keeps. The input may now wait a long time, so an output must write what it has.
	EndBatch() error
	// Finish pushes on what the operator has held back, with [Run.Emit].
	Finish() error
	// Close frees what the operator holds. It is called once: after Finish, or in its place if the run fails or panics.
	Close()
}

// A Rewinder is an operator that can serve another run, over a short slice and with no spilling.
type Rewinder interface {
	// Rewind follows Close, and puts the operator as it was when it was compiled. It may keep buffers.
	Rewind()
}

// A Link is where an operator sends its rows.
type Link struct{ Next Push }

// Connect sets Next.
func (l *Link) Connect(next Push) { l.Next = next }

// HoldsNoRows completes an operator that keeps no row for later.
type HoldsNoRows struct{ Link }

// EndBatch does nothing.
func (*HoldsNoRows) EndBatch() error { return nil }

// Finish does nothing.
func (*HoldsNoRows) Finish() error { return nil }

// Close does nothing.
func (*HoldsNoRows) Close() {}

// A Parallel operator lets workers do some of its work. Any other gets its rows from them one at a time.
type Parallel interface {
	NewPartial() Partial
}

// A Partial is the partial state of an operator for one batch: its work, as far as that can be done without the batches before.
type Partial interface {
	Reset()
	Push(*row.Row) error
	// EndBatch is the last that the worker does with it.
	EndBatch()
	// Merge adds it to its operator. It runs on the caller's goroutine, in the order of the
	// batches. The worker has counted lines from the start of the batch, after linesBefore others.
	Merge(linesBefore int) error
}

// A Buffer is a Partial whose rows go on as they are merged, so that the bad rows must be reported between them.
type Buffer interface {
	Partial
	// Len measures the rows so far, in any unit.
	Len() int
	// MergeUpTo merges the rows that came before Len gave this length. It skips those that are merged already.
	MergeUpTo(length, linesBefore int) error
}

// A JSONOutput is an operator that needs only the JSON of each row, with its marks.
type JSONOutput interface{ WritesJSON() }

// A JSONKeeper is an operator that can keep its rows as JSON. It is told to if a JSONOutput comes straight after it.
type JSONKeeper interface{ KeepJSON() }

// A Stage is a compiled step: a Transform, or else an Operator.
type Stage struct {
	Transform Transform
	Operator  Operator
	CallsFunc bool         // so it stays on the caller's goroutine, unless Workers was set
	Spills    bool         // its operator can, and so needs a share of the memory
	Reads     []*expr.Expr // in every row, and so worth prefetching
}
