package winnow

import (
	"errors"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/spill"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

// A RowError reports a bad row: its source and place, the cause and, where there is one, the fix.
type RowError = source.RowError

// A SyntaxError is a mistake at a place in the text of a query or a field.
type SyntaxError = plan.SyntaxError

// A QueryError refuses a query before any row is read: it names a field that
// [Allow] hides, does not fit the schema, or can never work. It may wrap a [SyntaxError].
type QueryError = check.Error

// refusal returns err, which may be nil, as a QueryError.
func refusal(err error) error {
	if err == nil {
		return nil
	}
	return &QueryError{Err: err}
}

// ErrEmpty is wrapped by First, Avg, Min and Max when there is nothing to give.
var ErrEmpty = errors.New("the result is empty")

// ErrMaxHeldBytes is wrapped by the error of a run that passes [Query.MaxHeldBytes].
var ErrMaxHeldBytes = pipeline.ErrMaxHeldBytes

// ErrMaxSpillBytes is wrapped by the error of a run that passes [Query.MaxSpillBytes].
var ErrMaxSpillBytes = spill.ErrFull
