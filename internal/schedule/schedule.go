// Package schedule spreads batches of work over a pool of goroutines, and collects them in order.
package schedule

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// A Batch goes through three steps, and is then used again. W is the state of a worker.
type Batch[W any] interface {
	// Fetch takes the next chunk of the input, and reports whether more may
	// follow. Only one batch fetches at a time.
	Fetch(ctx context.Context) (more bool)
	// Work runs beside that of other batches.
	Work(worker *W)
	// Collect runs on the caller's goroutine, in the order of fetching.
	Collect() error
}

// A Range is the Fetch of batches that take turns at the numbers below End, Size at a time.
type Range struct {
	Next      *int // the first that no batch has taken
	Size, End int
	From, To  int // of this batch
}

// Fetch takes the next numbers.
func (r *Range) Fetch(context.Context) (more bool) {
	r.From, r.To = *r.Next, min(*r.Next+r.Size, r.End)
	*r.Next = r.To
	return r.To < r.End
}

// batchesEach lets a worker go on while its earlier batches wait their turn.
const batchesEach = 3

type slot[W any] struct {
	Batch[W]
	isLast bool
	home   chan *slot[W] // its worker's free batches
}

type pool[W any] struct {
	newBatch func() Batch[W]
	done     []chan *slot[W] // a ring, in the order of fetching

	fetching  sync.Mutex
	fetched   int
	exhausted bool
}

// InOrder works through an input. It sets halted to stop the workers, none of which is running when it returns.
func InOrder[W any](parent context.Context, workers int, halted *atomic.Bool, newBatch func() Batch[W]) error {
	p := &pool[W]{newBatch: newBatch, done: make([]chan *slot[W], batchesEach*workers)}
	for i := range p.done {
		p.done[i] = make(chan *slot[W], 1)
	}
	return withWorkers(parent, workers, halted, p.work, p.collect)
}

// withWorkers calls collect while so many goroutines call work. If the context ends first, collect returns errInterrupted.
func withWorkers(parent context.Context, workers int, halted *atomic.Bool, work func(context.Context), collect func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(parent)
	var running sync.WaitGroup
	defer func() {
		halted.Store(true)
		cancel(nil)
		running.Wait()
		halted.Store(false)
		if parent.Err() != nil { // it may have ended just before that store
			halted.Store(true)
		}
	}()
	for range workers {
		running.Go(func() {
			returned := false
			defer func() {
				if !returned {
					cancel(ErrGoexit)
				}
			}()
			work(ctx)
			returned = true
		})
	}
	err := collect(ctx)
	if !errors.Is(err, errInterrupted) {
		return err
	}
	if errors.Is(context.Cause(ctx), ErrGoexit) {
		runtime.Goexit()
	}
	return parent.Err()
}

var errInterrupted = errors.New("the context has ended")

func (p *pool[W]) collect(ctx context.Context) error {
	for i := 0; ; i = (i + 1) % len(p.done) {
		select {
		case s := <-p.done[i]:
			if err := s.Collect(); err != nil || s.isLast {
				return err
			}
			s.home <- s
		case <-ctx.Done():
			return errInterrupted
		}
	}
}

// work is one worker. It makes and keeps its own batches, so that their memory
// tends to stay in one core's cache.
func (p *pool[W]) work(ctx context.Context) {
	state, free := new(W), make(chan *slot[W], batchesEach)
	for made := 0; ; {
		if len(free) == 0 && made < batchesEach {
			free <- &slot[W]{Batch: p.newBatch(), home: free}
			made++
		}
		select {
		case s := <-free:
			done := p.fetch(ctx, s)
			if done == nil {
				return
			}
			s.Work(state)
			done <- s
			runtime.Gosched() // with every core busy, the caller's goroutine would wait its turn
		case <-ctx.Done():
			return
		}
	}
}

// fetch fills a batch and returns where it goes when done, or nil if there is no more input.
func (p *pool[W]) fetch(ctx context.Context, s *slot[W]) chan<- *slot[W] {
	p.fetching.Lock()
	defer p.fetching.Unlock()
	if p.exhausted || ctx.Err() != nil {
		return nil
	}
	p.exhausted = !s.Fetch(ctx)
	s.isLast = p.exhausted
	done := p.done[p.fetched]
	p.fetched = (p.fetched + 1) % len(p.done)
	return done
}

// Each calls work for each number below n, on up to so many goroutines, which it numbers too. It returns the first error.
func Each(workers, n int, work func(worker, i int) error) error {
	var next atomic.Int64
	errs := make([]error, max(min(workers, n), 1))
	loop := func(worker int) {
		errs[worker] = Recover(func() error {
			for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
				if err := work(worker, i); err != nil {
					next.Store(int64(n))
					return err
				}
			}
			return nil
		})
	}
	var running sync.WaitGroup
	for worker := 1; worker < len(errs); worker++ {
		running.Go(func() { loop(worker) })
	}
	loop(0)
	running.Wait()
	return Repanic(cmp.Or(errs...))
}
