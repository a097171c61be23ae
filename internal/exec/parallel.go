package exec

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
)

// A batch goes through three steps, and is then used again.
type batch[W any] interface {
	// fetch takes the next piece of the input, and reports whether more may
	// follow. Only one batch fetches at a time.
	fetch(ctx context.Context) (more bool)
	// work runs beside that of other batches, with the state of its worker.
	work(worker *W)
	// collect runs on the caller's goroutine, in the order of fetching.
	collect() error
}

// A stretch is the fetch of a batch that takes its turn at the numbers below end.
type stretch struct {
	next      *int // the first that no batch has taken
	size, end int
	from, to  int
}

func (s *stretch) fetch(context.Context) (more bool) {
	s.from, s.to = *s.next, min(*s.next+s.size, s.end)
	*s.next = s.to
	return s.to < s.end
}

// batchesEach lets a worker go on while its earlier batches wait their turn.
const batchesEach = 3

type slot[W any] struct {
	batch[W]
	last bool
	home chan *slot[W]
}

// A crew is the workers of one input.
type crew[W any] struct {
	newBatch func() batch[W]
	done     []chan *slot[W] // a ring, in the order of fetching

	turn      sync.Mutex // to fetch
	fetched   int
	exhausted bool
}

// errGoexit has the caller's goroutine end as a worker's did, by t.Fatal in a Func for example.
var errGoexit = errors.New("runtime.Goexit was called")

// inOrder spreads batches over the workers. None is running when it returns.
func inOrder[W any](r *run, newBatch func() batch[W]) error {
	ctx, cancel := context.WithCancelCause(r.ctx)
	var workers sync.WaitGroup
	defer func() {
		r.halted.Store(true)
		cancel(nil)
		workers.Wait()
		if r.halted.Store(false); r.ctx.Err() != nil {
			r.halted.Store(true)
		}
	}()

	c := &crew[W]{newBatch: newBatch, done: make([]chan *slot[W], batchesEach*r.workers())}
	for i := range c.done {
		c.done[i] = make(chan *slot[W], 1)
	}
	for range r.workers() {
		workers.Go(func() {
			returned := false
			defer func() {
				if !returned {
					cancel(errGoexit)
				}
			}()
			c.work(ctx)
			returned = true
		})
	}
	for i := 0; ; i = (i + 1) % len(c.done) {
		select {
		case s := <-c.done[i]:
			if err := s.collect(); err != nil || s.last {
				return err
			}
			s.home <- s
		case <-ctx.Done():
			if errors.Is(context.Cause(ctx), errGoexit) {
				runtime.Goexit()
			}
			return r.ctx.Err()
		}
	}
}

// work is one worker. It makes and keeps its own batches, so that their memory
// tends to stay in one core's cache.
func (c *crew[W]) work(ctx context.Context) {
	state, free := new(W), make(chan *slot[W], batchesEach)
	for made := 0; ; {
		if len(free) == 0 && made < batchesEach {
			free <- &slot[W]{batch: c.newBatch(), home: free}
			made++
		}
		select {
		case s := <-free:
			done := c.fetch(ctx, s)
			if done == nil {
				return
			}
			s.work(state)
			done <- s
			runtime.Gosched() // with every core busy, the collector would wait its turn
		case <-ctx.Done():
			return
		}
	}
}

// fetch fills a batch and returns where it goes when done, or nil if there is no more input.
func (c *crew[W]) fetch(ctx context.Context, s *slot[W]) chan<- *slot[W] {
	c.turn.Lock()
	defer c.turn.Unlock()
	if c.exhausted || ctx.Err() != nil {
		return nil
	}
	c.exhausted = !s.fetch(ctx)
	s.last = c.exhausted
	done := c.done[c.fetched]
	c.fetched = (c.fetched + 1) % len(c.done)
	return done
}

// A panicked carries a panic in the caller's own code back to the caller's goroutine.
type panicked struct{ value any }

func (p *panicked) Error() string { return fmt.Sprint("panic: ", p.value) }

func recovered(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &panicked{value}
		}
	}()
	return f()
}

// raised undoes recovered.
func raised(err error) error {
	if p, ok := err.(*panicked); ok { //nolint:errorlint // it is never wrapped
		panic(p.value)
	}
	return err
}
