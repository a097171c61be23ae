package winnow

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/paging"
)

// A Pager gives the rows of a query a page at a time. It is safe for concurrent
// use: calls take turns.
//
// The first page asked for costs what a limit would. All later pages come from
// one more run, whose rows the pager keeps, so that none is repeated or lost.
// Every run has the same "now", and a bad row is reported once.
type Pager struct {
	query  Query
	size   int
	result *paging.Result
	number atomic.Int64
}

// Paginate returns a pager with size rows to a page. It reads nothing yet. A
// slice or bytes must not change while the pager is in use.
func (q Query) Paginate(size int) *Pager { return q.paginate(size, nil) }

// paginate keeps each row as a map, or else as convert makes it.
func (q Query) paginate(size int, convert output.Convert[any]) *Pager {
	q = q.fail(checkPageSize(size))
	return &Pager{query: q, size: size, result: paging.NewResult(q.run, q.mayHoldGoValues() || convert != nil, convert)}
}

// Err is like [Query.Err].
func (p *Pager) Err() error { return p.query.Err() }

// Page returns page n, counting from 1, and makes it the current one. A page past the end is empty.
func (p *Pager) Page(ctx context.Context, n int) ([]Row, error) {
	return numberedPage(ctx, p, n, paging.Kept.Row)
}

// Hits is like [Pager.Page], for rows as [Query.Hits] gives them.
func (p *Pager) Hits(ctx context.Context, n int) ([]Hit, error) {
	return numberedPage(ctx, p, n, func(kept paging.Kept) Hit { return newHit(kept.Row(), kept.Marks) })
}

// Next returns the page after the current one: at first, page 1. After the last page it returns no rows.
func (p *Pager) Next(ctx context.Context) ([]Row, error) {
	return turn(ctx, p, p.next, paging.Kept.Row)
}

// Prev returns the page before the current one. Before page 1 it returns no rows.
func (p *Pager) Prev(ctx context.Context) ([]Row, error) {
	return turn(ctx, p, p.prev, paging.Kept.Row)
}

func (p *Pager) next() int { return p.Number() + 1 }
func (p *Pager) prev() int { return max(p.Number()-1, 0) }

// Number returns that of the current page: 0 before the first, and at most one more than the last.
func (p *Pager) Number() int { return int(p.number.Load()) }

// Total returns how many rows all the pages have. It runs the query when first asked, and remembers.
func (p *Pager) Total(ctx context.Context) (total int, err error) {
	err = p.use(ctx, func(ctx context.Context) (err error) {
		total, err = p.result.Total(ctx)
		return err
	})
	return total, err
}

// Close ends any run, after which only the pages already fetched can be had.
// Without it, a run that waits for the next call ends when the pager is garbage.
func (p *Pager) Close() {
	if p.result != nil {
		p.result.Close()
	}
}

func (p *Pager) use(ctx context.Context, work func(context.Context) error) error {
	if err := p.query.ready(ctx); err != nil {
		return err
	}
	return p.result.Use(ctx, work)
}

func numberedPage[T any](ctx context.Context, p *Pager, n int, convert func(paging.Kept) T) ([]T, error) {
	if n < 1 {
		return nil, errors.Join(p.Err(), fmt.Errorf("pages count from 1, so there is no page %d", n))
	}
	return turn(ctx, p, func() int { return n }, convert)
}

func turn[T any](ctx context.Context, p *Pager, to func() int, convert func(paging.Kept) T) (page []T, err error) {
	err = p.use(ctx, func(ctx context.Context) error {
		n := to()
		rows, err := p.result.First(ctx, min(n, math.MaxInt/p.size)*p.size)
		if err != nil {
			return err
		}
		pages := len(rows)/p.size + min(len(rows)%p.size, 1)
		p.number.Store(int64(min(n, pages+1)))
		page = []T{}
		if 0 < n && n <= pages {
			for _, kept := range rows[(n-1)*p.size:] {
				page = append(page, convert(kept))
			}
		}
		return nil
	})
	return page, err
}
