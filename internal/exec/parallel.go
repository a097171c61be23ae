package exec

import (
	"context"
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

type slot[W any] struct {
	batch[W]
	last bool
	done chan struct{}
}

// inOrder spreads batches over the workers. None is running when it returns.
func inOrder[W any](r *run, newBatch func() batch[W]) error {
	ctx, cancel := context.WithCancel(r.ctx)
	var workers sync.WaitGroup
	defer func() {
		r.halted.Store(true)
		cancel()
		workers.Wait()
		if r.halted.Store(false); r.ctx.Err() != nil {
			r.halted.Store(true)
		}
	}()

	slots := make([]*slot[W], 2*r.workers()+2)
	free := make(chan *slot[W], len(slots))
	for i := range slots {
		slots[i] = &slot[W]{batch: newBatch(), done: make(chan struct{}, 1)}
		free <- slots[i]
	}
	var turn sync.Mutex
	exhausted := false
	fetchNext := func() *slot[W] {
		turn.Lock()
		defer turn.Unlock()
		if exhausted {
			return nil
		}
		select {
		case s := <-free:
			exhausted = !s.fetch(ctx)
			s.last = exhausted
			return s
		case <-ctx.Done():
			return nil
		}
	}
	for range r.workers() {
		workers.Go(func() {
			state := new(W)
			for s := fetchNext(); s != nil; s = fetchNext() {
				s.work(state)
				s.done <- struct{}{}
				runtime.Gosched() // with every core busy, the collector would wait its turn
			}
		})
	}

	for i := 0; ; i = (i + 1) % len(slots) {
		select {
		case <-slots[i].done:
		case <-ctx.Done():
			return r.ctx.Err()
		}
		if err := slots[i].collect(); err != nil || slots[i].last {
			return err
		}
		free <- slots[i]
	}
}

// whyHalted returns what a feeder stops with once the run has been halted.
func (r *run) whyHalted() error {
	if err := r.ctx.Err(); err != nil {
		return err
	}
	return errEnough // only a worker sees this, and its batch is never collected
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
