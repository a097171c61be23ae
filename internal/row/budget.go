package row

import (
	"errors"
	"math"
	"sync/atomic"
	"time"
)

// BatchBytes bounds what one batch may hold, however much a query makes of each row.
// A worker that passes it leaves its batch to the caller's goroutine, which can end a batch at any row.
const BatchBytes = 8 << 20

// MapEntrySize is roughly what a map takes for an entry, besides the bytes of its key.
const MapEntrySize = 48

// A budget counts, roughly in bytes, what the steps on one goroutine hold.
type budget struct {
	Held    int64
	maxHeld int64
}

// New returns the row of a goroutine that may hold so many bytes, and must stop once halted is set.
func New(maxHeld int64, halted *atomic.Bool, now time.Time) Row {
	// Held may fall below zero where nothing is charged, so there must be room above the bound too.
	r := Row{budget: budget{maxHeld: min(maxHeld, math.MaxInt64/2)}, Now: now}
	r.Arena.Stop = halted
	if maxHeld < math.MaxInt-BatchBytes {
		r.Arena.Bytes = int(maxHeld) + BatchBytes // earlier rows may have left one batch's worth
	}
	return r
}

// OverBudget is the error for passing a budget. It names what was too large, and perhaps the fix.
type OverBudget string

// The errors that belong to no one step.
const (
	OverInRow   OverBudget = "what it makes of one row"
	OverInBatch OverBudget = "one batch"
)

func (o OverBudget) Error() string { return string(o) }

// IsOverBudget reports whether err is or wraps an OverBudget.
func IsOverBudget(err error) bool {
	_, ok := errors.AsType[OverBudget](err)
	return ok
}

// ErrHalted stops a step in the middle of a row. Whoever pushed the row asks why.
var ErrHalted = errors.New("the run was halted")

// Afford fails unless there is room for n more bytes and time to go on. A step
// asks after each field, since one row under a long query can take much of both.
func (r *Row) Afford(n int, what OverBudget) error {
	// A run with no bound may give back bytes that it never charged, which must not overflow.
	switch left := r.maxHeld - max(r.Held+int64(n), 0); {
	case left < 0:
		return what
	case left < int64(r.Arena.Size()-BatchBytes) || r.Arena.Overflowed:
		return OverInRow
	case r.Arena.Stop.Load():
		return ErrHalted
	}
	return nil
}

// Hold is Afford for bytes that stay after the row has gone. A negative n gives bytes back.
func (r *Row) Hold(n int, what OverBudget) error {
	r.Held += int64(n)
	return r.Afford(0, what)
}

// IsHalted is for a loop over the items of one row, which may be millions. An Afford must follow it.
func (r *Row) IsHalted() bool { return r.Arena.Stop.Load() }
