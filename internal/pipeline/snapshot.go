package pipeline

import (
	"sync"

	"github.com/winnow/winnow/internal/row"
)

// A Snapshotter is an operator that can show its result before its input has ended.
type Snapshotter interface {
	Operator
	// Snapshot sends into view what Finish would push now, and changes no result. It may be on another
	// goroutine, though never beside another method, so it must not use its own run. That run does not spill.
	Snapshot(view *Run) error
}

// Shared is a Snapshotter whose Snapshot any goroutine may call at any time.
type Shared struct {
	lock       sync.Mutex
	inner      Snapshotter
	isFinished bool
}

// Share returns the operator to run in the place of inner, which is Parallel if inner is.
func Share(inner Snapshotter) (Operator, *Shared) {
	s := &Shared{inner: inner}
	if parallel, ok := inner.(Parallel); ok {
		return sharedParallel{sharedOperator{s}, parallel}, s
	}
	return sharedOperator{s}, s
}

// Snapshot reports false once the operator has begun to finish.
func (s *Shared) Snapshot(view *Run) (ok bool, err error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.isFinished {
		return false, nil
	}
	return true, s.inner.Snapshot(view)
}

func (s *Shared) finish() {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.isFinished = true
}

type sharedOperator struct{ *Shared }

func (s sharedOperator) Connect(next Push) {
	s.lock.Lock()
	defer s.lock.Unlock()
	s.inner.Connect(next)
}

func (s sharedOperator) Push(r *row.Row) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.inner.Push(r)
}

func (s sharedOperator) EndBatch() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.inner.EndBatch()
}

func (s sharedOperator) Finish() error {
	s.finish()
	return s.inner.Finish()
}

func (s sharedOperator) Close() {
	s.finish()
	s.inner.Close()
}

type sharedParallel struct {
	sharedOperator
	parallel Parallel
}

func (s sharedParallel) NewPartial() Partial { return sharedPartial{s.parallel.NewPartial(), &s.lock} }

type sharedPartial struct {
	Partial
	lock *sync.Mutex
}

func (p sharedPartial) Merge(linesBefore int) error {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.Partial.Merge(linesBefore)
}

// Entry returns the start of the chain, for a Snapshot to push to.
func (r *Run) Entry() Push { return r.entry }
