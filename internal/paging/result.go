// Package paging keeps the rows of a query between the requests for its pages.
package paging

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/plan"
)

// A Result is the rows of a query, fetched as far as they are asked for, and kept.
//
// If the input can be read again, the first request is a run with a limit. Over
// a source, the next is a run that waits between requests. In memory it is a run
// to the end, after one to fewRows if that may save much. Each run carries on after the rows that earlier ones gave.
type Result struct {
	query                exec.Query
	convert              output.Convert[any] // nil for maps
	inMemory, repeatable bool
	mayLoseRows          bool // as Go values become maps, which a limit and a count do not see

	turn   chan struct{}
	closed context.Context
	close  context.CancelFunc

	rows     []Kept
	passed   int // how many of those the current run has given again
	started  bool
	complete bool
	total    int      // or -1
	reports  *reports // apart, since a run must not keep the result alive
	cursor   *cursor
	cleanup  runtime.Cleanup
	failure  error // of a run that cannot be repeated
}

// NewResult reads nothing yet.
func NewResult(q exec.Query, mayHoldGoValues bool, convert output.Convert[any]) *Result {
	q = q.Snapshot()
	q.Now = time.Now()
	isSource := q.Source() != nil
	r := &Result{
		query: q, convert: convert, inMemory: !isSource, repeatable: !isSource || q.Hints().Repeatable,
		mayLoseRows: mayHoldGoValues && q.OnBadRow != nil,
		turn:        make(chan struct{}, 1), total: -1,
	}
	r.reports = newReports(isSource && r.repeatable)
	r.closed, r.close = context.WithCancel(context.Background())
	return r
}

var (
	errClosed  = errors.New("the pager is closed")
	errChanged = errors.New("the source no longer has the rows of the earlier pages in their places; start again with a new pager, " +
		"and keep out any rows that arrive ahead of the others with a filter such as time <= now")
)

// Use waits for its turn, and then calls work, which alone may call First and Total.
func (r *Result) Use(ctx context.Context, work func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.closed, cancel)()
	err := work(ctx)
	if errors.Is(err, context.Canceled) && r.closed.Err() != nil {
		return errClosed
	}
	return err
}

// Close ends any run, and allows no other.
func (r *Result) Close() {
	r.close()
	r.turn <- struct{}{}
	r.endCursor(errClosed)
	<-r.turn
}

// fewRows is as many as most people page through.
const fewRows = 1024

// gainsByStoppingEarly reports whether a run to fewRows may cost far less than one to the end of an input in memory.
func gainsByStoppingEarly(q exec.Query) bool {
	const manyRows, usualRowSize = 16 * fewRows, 256
	rows := 0
	if slice, ok := input.AsSlice(q.Input); ok {
		rows = slice.Len()
	} else if text, ok := q.Input.(input.Bytes); ok {
		rows = len(text.Data) / usualRowSize
	}
	return rows > manyRows && !slices.ContainsFunc(q.Pipeline.Steps, func(s *check.Step) bool { return s.Flow == plan.Blocking })
}

// First returns the first n rows, or all if there are fewer.
func (r *Result) First(ctx context.Context, n int) ([]Kept, error) {
	var err error
	lacks := func() bool { return !r.complete && len(r.rows) < n }
	if lacks() && r.closed.Err() != nil {
		return nil, errClosed
	}
	if lacks() && r.repeatable && !r.started && n < math.MaxInt {
		err = r.runUpTo(ctx, n)
	}
	if lacks() && err == nil && n <= fewRows && gainsByStoppingEarly(r.query) {
		err = r.runUpTo(ctx, fewRows)
	}
	if lacks() && err == nil {
		if r.inMemory {
			err = r.runUpTo(ctx, math.MaxInt)
		} else {
			err = r.resume(ctx, n)
		}
		if lacks() && r.repeatable && errors.Is(err, pipeline.ErrMaxHeldBytes) { // a sort with a limit may still fit
			err = cmp.Or(r.runUpTo(ctx, n), err)
		}
	}
	if lacks() { // else a failure further on comes again with the request that meets it
		return nil, err
	}
	return r.rows[:min(n, len(r.rows))], nil
}

// Total returns how many rows there are.
func (r *Result) Total(ctx context.Context) (int, error) {
	if _, err := r.query.Expected(); err != nil {
		return 0, err
	}
	switch {
	case r.complete:
	case r.total >= 0:
		return r.total, nil
	case r.repeatable && (!r.inMemory || !r.mayLoseRows) && r.closed.Err() == nil:
		r.endCursor(nil) // it may hold the source's only connection
		q, err := then(r.anew(), plan.Stats{Columns: []plan.Column{{Field: plan.Aggregate{Func: aggregate.FuncCount}}}})
		if err != nil {
			return 0, err
		}
		count, err := exec.Reduce(ctx, q)
		if err != nil {
			return 0, err
		}
		n, _ := count.Int64()
		r.total = int(n)
		return r.total, nil
	}
	rows, err := r.First(ctx, math.MaxInt)
	return len(rows), err
}

func then(q exec.Query, last plan.Operation) (_ exec.Query, err error) {
	q.Pipeline, err = q.Pipeline.Add(plan.Step{Operation: last})
	return q, err
}

// anew returns the query for another run, which reports only the bad rows that earlier ones did not.
func (r *Result) anew() exec.Query {
	q := r.query
	if q.OnBadRow != nil {
		q.OnBadRow = r.reports.onlyNew(q.OnBadRow)
	}
	return q
}

// add takes the next row of a run, unless earlier runs gave it. Those rows must come
// again first. One ahead of them may have moved there from a later page, and would be lost.
func (r *Result) add(kept Kept) (ok bool) {
	switch {
	case r.passed == len(r.rows):
		r.rows = append(mem.Grow(r.rows, 1), kept)
	case !r.inMemory && !kept.equals(r.rows[r.passed]):
		return false
	}
	r.passed++
	return true
}

// ended notes that a run has given its last row.
func (r *Result) ended() error {
	r.complete = r.passed == len(r.rows)
	if !r.complete {
		return errChanged
	}
	return nil
}

func (r *Result) runUpTo(ctx context.Context, limit int) (err error) {
	q, given, same := r.anew(), 0, true
	r.started, r.passed = true, 0
	if limit < math.MaxInt {
		q, err = then(q, plan.Limit{Count: limit})
	}
	if err == nil {
		err = keep(ctx, q, r.convert, func(kept Kept) bool {
			given++
			same = r.add(kept)
			return same
		})
	}
	if !same {
		return errChanged
	}
	if err != nil || limit < math.MaxInt && (given == limit || r.mayLoseRows && len(r.reports.made) > 0) {
		return err
	}
	return r.ended()
}

// resume takes rows from a run that waits between requests.
func (r *Result) resume(ctx context.Context, n int) (err error) {
	if r.failure != nil {
		return r.failure
	}
	if r.cursor == nil {
		r.cursor, r.started, r.passed = newCursor(ctx, r.anew(), r.convert), true, 0
		r.cleanup = runtime.AddCleanup(r, func(c *cursor) { c.stop() }, r.cursor)
	}
	failure := errors.New("an earlier call on the pager did not return")
	defer func() {
		if failure != nil || r.complete {
			r.endCursor(failure)
		}
	}()
	for err == nil && !r.complete && len(r.rows) < n {
		var rows []Kept
		wanted := n - r.passed
		rows, err = r.cursor.take(ctx, wanted)
		for _, kept := range rows {
			if !r.add(kept) {
				err = errChanged
				break
			}
		}
		if err == nil && len(rows) < wanted {
			err = r.ended()
		}
	}
	failure = err
	return err
}

func (r *Result) endCursor(failure error) {
	if r.cursor != nil {
		r.cleanup.Stop()
		<-r.cursor.stop()
	}
	r.cursor = nil
	if !r.repeatable && r.failure == nil {
		r.failure = failure
	}
}
