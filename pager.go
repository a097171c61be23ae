package winnow

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/source"
)

// A Pager gives the rows of a query a page at a time. It is safe for concurrent use.
//
// The first page asked for costs what a limit would. All later pages come from
// one more run, whose rows the pager keeps, so that none is repeated or lost.
// Every run has the same "now", and a bad row is reported once.
type Pager struct {
	query      Query
	size       int
	inMemory   bool
	repeatable bool

	mu       sync.Mutex
	number   int
	rows     []exec.Kept
	complete bool
	total    int // or -1
	started  bool
	cursor   *exec.Cursor // of a source, between two calls
	cleanup  runtime.Cleanup
	failure  error // of a run that cannot be repeated
	reports  *int  // of bad rows; apart, since a run must not keep the pager alive
}

// Paginate returns a pager with size rows to a page. It reads nothing yet.
func (q Query) Paginate(size int) *Pager {
	if size < 1 {
		q = q.fail(fmt.Errorf("a page must have at least 1 row, not %d", size))
	}
	q.run.Now = time.Now()
	from, isSource := q.run.Input.(exec.Source)
	return &Pager{
		query: q, size: size, total: -1, reports: new(int),
		inMemory: !isSource, repeatable: !isSource || source.HintsOf(from.Source).Repeatable,
	}
}

// Err is like [Query.Err].
func (p *Pager) Err() error { return p.query.Err() }

// Page returns page n, counting from 1, and makes it the current one. A page past the end is empty.
func (p *Pager) Page(ctx context.Context, n int) ([]Row, error) {
	if n < 1 {
		return nil, errors.Join(p.Err(), fmt.Errorf("pages count from 1, so there is no page %d", n))
	}
	return p.turn(ctx, func(int) int { return n })
}

// Next returns the page after the current one: at first, page 1. After the last page it returns no rows.
func (p *Pager) Next(ctx context.Context) ([]Row, error) {
	return p.turn(ctx, func(current int) int { return current + 1 })
}

// Prev returns the page before the current one. Before page 1 it returns no rows.
func (p *Pager) Prev(ctx context.Context) ([]Row, error) {
	return p.turn(ctx, func(current int) int { return max(current-1, 0) })
}

// Number returns that of the current page: 0 before the first, and at most one more than the last.
func (p *Pager) Number() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.number
}

func (p *Pager) turn(ctx context.Context, to func(current int) int) ([]Row, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.ready(ctx); err != nil {
		return nil, err
	}
	n := to(p.number)
	end := min(n, math.MaxInt/p.size) * p.size
	if err := p.fetch(ctx, end); err != nil {
		return nil, err
	}
	page, pages := []Row{}, len(p.rows)/p.size+min(len(p.rows)%p.size, 1)
	if p.number = min(n, pages+1); 0 < n && n <= pages {
		for _, kept := range p.rows[(n-1)*p.size : min(end, len(p.rows))] {
			page = append(page, kept.Row())
		}
	}
	return page, nil
}

func (p *Pager) ready(ctx context.Context) error {
	if err := p.query.ready(ctx); err != nil {
		return err
	}
	return ctx.Err()
}

// Total returns how many rows all the pages have. It runs the query when first asked, and remembers.
func (p *Pager) Total(ctx context.Context) (total int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch err = p.ready(ctx); {
	case err != nil:
	case p.total >= 0:
		return p.total, nil
	case p.repeatable && (!p.inMemory || p.query.run.OnBadRow == nil || !p.query.mayHoldGoValues()):
		total, err = p.anew().Count(ctx)
	default: // counting would use up the input, or miss a Go value that turns out bad as it becomes a map
		err = p.fetch(ctx, math.MaxInt)
		total = len(p.rows)
	}
	if err != nil {
		return 0, err
	}
	p.total = total
	return total, nil
}

// Close ends a run over a source that is waiting for the next page to be asked
// for. Without it, the run ends when the pager is garbage.
func (p *Pager) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.endRun(errors.New("the pager is closed"))
}

// anew returns the query for another run, which reports only the bad rows that earlier ones did not.
func (p *Pager) anew() Query {
	handle, reports, met := p.query.run.OnBadRow, p.reports, 0
	if handle == nil {
		return p.query
	}
	return p.query.OnBadRow(func(bad *RowError) (err error) {
		if met++; met > *reports {
			if err = handle(bad); err == nil {
				*reports = met
			}
		}
		return err
	})
}

// fetch makes sure that the pager has so many rows, or all that there are.
func (p *Pager) fetch(ctx context.Context, wanted int) (err error) {
	if p.repeatable && !p.started && 0 < wanted && wanted < math.MaxInt {
		err = p.runToEnd(ctx, p.anew().Limit(wanted))
		// A row that is skipped as it becomes a map has still counted towards the limit.
		p.complete = err == nil && len(p.rows) < wanted && (*p.reports == 0 || !p.query.mayHoldGoValues())
	}
	switch {
	case p.complete || len(p.rows) >= wanted:
	case err != nil:
	case p.inMemory:
		err = p.runToEnd(ctx, p.anew())
		p.complete = err == nil
	default:
		err = p.resume(ctx, wanted)
	}
	if p.complete && p.total < 0 {
		p.total = len(p.rows)
	}
	if len(p.rows) >= wanted {
		return nil // a failure further on comes again with the page that meets it
	}
	return err
}

func (p *Pager) runToEnd(ctx context.Context, q Query) error {
	var rows []exec.Kept
	err := exec.Keep(ctx, q.run, func(row exec.Kept) bool {
		rows = append(rows, row)
		return true
	})
	if p.started = true; len(rows) >= len(p.rows) {
		p.rows = rows
	}
	return err
}

// resume takes rows from a run that waits between calls.
func (p *Pager) resume(ctx context.Context, wanted int) error {
	if p.failure != nil {
		return p.failure
	}
	if p.cursor == nil {
		p.cursor, p.rows, p.started = exec.NewCursor(ctx, p.anew().run), nil, true
		p.cleanup = runtime.AddCleanup(p, func(c *exec.Cursor) { c.Stop() }, p.cursor)
	}
	failure := errors.New("an earlier call on the pager did not return")
	defer func() {
		if failure != nil || p.complete {
			p.endRun(failure)
		}
	}()
	rows, failure := p.cursor.Take(ctx, wanted-len(p.rows))
	p.rows = append(p.rows, rows...)
	p.complete = failure == nil && len(p.rows) < wanted
	return failure
}

func (p *Pager) endRun(failure error) {
	if p.cursor != nil {
		p.cleanup.Stop()
		<-p.cursor.Stop()
	}
	if p.cursor = nil; !p.repeatable && p.failure == nil {
		p.failure = failure
	}
}
