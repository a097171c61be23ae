package exec

import (
	"errors"
	"fmt"
	"math"

	"github.com/winnow/winnow/semantics"
)

// ErrMaxHeldBytes is wrapped by the error of a run that passes Query.MaxHeldBytes.
var ErrMaxHeldBytes = errors.New("the query holds too much in memory")

// batchRoom bounds what one batch may hold until the next pause, however much
// a query makes of each row. A worker that passes it leaves its batch to the
// caller's goroutine, which can pause at any row.
const batchRoom = 8 << 20

// mapEntrySize is roughly what a map takes for an entry, besides the bytes of its key.
const mapEntrySize = 48

// A budget counts, roughly in bytes, what the steps on one goroutine hold.
type budget struct{ held, room int64 }

// equip readies the row of one goroutine.
func (r *run) equip(own *row, room int64) {
	own.now, own.room = r.now, room
	own.scratch.Limit = semantics.Limit{Stop: &r.halted}
	if room < math.MaxInt-batchRoom {
		own.scratch.Bytes = int(room) + batchRoom // earlier rows may have left one batch's worth
	}
}

// An overBudget names what passed a budget.
type overBudget string

const (
	overInRow      overBudget = "what it makes of one row"
	overInSort     overBudget = "the rows of a sort; filter before it, or put a low limit after it"
	overInDistinct overBudget = "the values of distinct; filter before it"
	overInGroups   overBudget = "its groups and aggregates; filter before them, or group by fewer values"
	overInPages    overBudget = "the rows of its pages; filter them, or put a limit before Paginate"
	overInBatch    overBudget = "one batch"
)

func (o overBudget) Error() string { return string(o) }

func isOverBudget(err error) bool {
	_, ok := errors.AsType[overBudget](err)
	return ok
}

// inFull words an overBudget for the caller, and returns any other error as it is.
func (q Query) inFull(err error) error {
	if isOverBudget(err) {
		return fmt.Errorf("%w: over %d bytes, with %s", ErrMaxHeldBytes, q.MaxHeldBytes, err.Error())
	}
	return err
}

// errHalted stops a step in the middle of a row. Whoever pushed the row asks why.
var errHalted = errors.New("the run was halted")

// afford fails unless there is room for n more bytes and time to go on. A step
// asks after each field, since one row under a long query can take much of both.
func (r *row) afford(n int, what overBudget) error {
	switch left := r.room - r.held - int64(n); {
	case left < 0:
		return what
	case left < int64(r.scratch.Size()-batchRoom) || r.scratch.Overflowed:
		return overInRow
	case r.scratch.Stop.Load():
		return errHalted
	}
	return nil
}

// hold is afford for bytes that stay after the row has gone.
func (r *row) hold(n int, what overBudget) error {
	r.held += int64(n)
	return r.afford(0, what)
}

// isHalted is for a loop over the items of one row, which may be millions. An afford must follow it.
func (r *row) isHalted() bool { return r.scratch.Stop.Load() }
