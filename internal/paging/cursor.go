package paging

import (
	"context"
	"errors"
	"runtime"

	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/schedule"
)

// A cursor is a run that waits, on a goroutine of its own, whenever it has given the rows asked for.
type cursor struct {
	asks    chan int
	replies chan reply
	cancel  context.CancelFunc
	ended   chan struct{}
}

type reply struct {
	rows []Kept
	err  error
}

// newCursor readies a run with the values of ctx, and not its end.
func newCursor(ctx context.Context, q exec.Query, convert output.Convert[any]) *cursor {
	c := &cursor{asks: make(chan int, 1), replies: make(chan reply, 1), ended: make(chan struct{})}
	ctx, c.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go c.run(ctx, q, convert)
	return c
}

func (c *cursor) run(ctx context.Context, q exec.Query, convert output.Convert[any]) {
	defer close(c.ended)
	last, wanted := reply{err: schedule.ErrGoexit}, <-c.asks
	defer func() { c.replies <- last }()
	last.err = schedule.Recover(func() error {
		return keep(ctx, q, convert, func(row Kept) bool {
			last.rows = append(last.rows, row)
			if len(last.rows) == wanted {
				c.replies <- reply{rows: last.rows}
				select {
				case wanted = <-c.asks:
				case <-ctx.Done():
				}
				last.rows = nil
			}
			return ctx.Err() == nil
		})
	})
}

// take returns the next n rows, or fewer if the run has ended, which the end of ctx brings about.
// After that, an error or a panic, it must not be called again.
func (c *cursor) take(ctx context.Context, n int) ([]Kept, error) {
	c.asks <- n
	select {
	case r := <-c.replies:
		if errors.Is(r.err, schedule.ErrGoexit) {
			runtime.Goexit()
		}
		return r.rows, schedule.Repanic(r.err)
	case <-ctx.Done():
		c.cancel()
		return (<-c.replies).rows, ctx.Err()
	}
}

// stop ends the run, and returns a channel that is closed when it has ended.
func (c *cursor) stop() <-chan struct{} {
	c.cancel()
	return c.ended
}
