package schedule

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// A Part is a batch of one of several inputs.
type Part[W any] interface {
	// Work takes the next chunk of the turn's input, passes the turn on, and works on the chunk.
	// It returns how many bytes the batch keeps until it is collected.
	Work(ctx context.Context, turn *Turn, worker *W) (size int)
	// Collect runs on the caller's goroutine, in the order of the inputs and of their chunks.
	Collect() error
}

// A Turn is the sole use of an input.
type Turn struct {
	Input   int
	IsAhead bool // an earlier input has batches left to collect

	of     *lanes
	lane   *lane
	isLast bool
}

// Pass ends the turn, and says whether the input has more chunks.
func (t *Turn) Pass(more bool) {
	l := t.of
	l.lock.Lock()
	defer l.lock.Unlock()
	t.lane.isTaken, t.isLast = false, !more
	if !more {
		l.unread = slices.DeleteFunc(l.unread, func(other *lane) bool { return other == t.lane })
	}
	l.mayWork.Signal()
}

// Several says how to work through several inputs, whose batches are collected one input after another.
// A worker takes the earliest input that no other is reading. So workers share an input that
// is quick to read, and go on to the next ones while an input is slow.
type Several struct {
	From, To int // the numbers of the inputs
	Workers  int
	// Readers bounds how many inputs are being read, and may be lowered meanwhile.
	Readers *atomic.Int32
	// Room bounds the bytes that batches keep ahead of their input's turn. A batch counts as Usual bytes until it is done.
	Room, Usual int
}

// inputsEach bounds the inputs that have been begun and not collected, and so the open files.
const inputsEach = 4

// A lane is an input that has been begun.
type lane struct {
	input   int
	isTaken bool
	queue   []*queued
}

type queued struct {
	Turn
	part   interface{ Collect() error }
	size   int // counted against the room
	isDone bool
}

type lanes struct {
	Several

	lock    sync.Mutex
	mayWork sync.Cond
	begun   []*lane // the first is being collected
	unread  []*lane // of those, the ones with chunks left
	held    int
	free    []*queued
	isDone  chan struct{} // the batch that is next to be collected may be
}

// SideBySide is InOrder for several inputs.
func SideBySide[W any](parent context.Context, s Several, halted *atomic.Bool, newPart func() Part[W]) error {
	l := &lanes{Several: s, isDone: make(chan struct{}, 1)}
	l.mayWork.L = &l.lock
	work := func(ctx context.Context) {
		state := new(W)
		for q := l.take(ctx); q != nil; q = l.take(ctx) {
			if q.part == nil {
				q.part = newPart()
			}
			l.finish(q, q.part.(Part[W]).Work(ctx, &q.Turn, state))
			runtime.Gosched() // with every core busy, the caller's goroutine would wait its turn
		}
	}
	return withWorkers(parent, s.Workers, halted, work, func(ctx context.Context) error {
		defer l.stop()
		for last := s.From - 1; last < s.To-1; {
			q := l.next(ctx)
			if q == nil {
				return errInterrupted
			}
			if err := q.part.Collect(); err != nil {
				return err
			}
			if q.isLast {
				last = q.Input
			}
			l.recycle(q)
		}
		return nil
	})
}

// stop leaves nothing for the workers to take.
func (l *lanes) stop() {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.From, l.unread = l.To, nil
	l.mayWork.Broadcast()
}

// take waits for a turn, and returns nil if there will be none.
func (l *lanes) take(ctx context.Context) *queued {
	l.lock.Lock()
	defer l.lock.Unlock()
	for ; ctx.Err() == nil && (l.From < l.To || len(l.unread) > 0); l.mayWork.Wait() {
		chosen := l.choose()
		if chosen == nil {
			continue
		}
		if len(l.free) == 0 {
			l.free = append(l.free, new(queued))
		}
		q := l.free[len(l.free)-1]
		l.free = l.free[:len(l.free)-1]
		*q = queued{Turn: Turn{Input: chosen.input, IsAhead: chosen != l.begun[0], of: l, lane: chosen}, part: q.part}
		l.resize(q, l.Usual)
		chosen.isTaken, chosen.queue = true, append(chosen.queue, q)
		l.mayWork.Signal() // there may be a turn for another worker too
		return q
	}
	return nil
}

// choose returns the earliest lane that may be read, which may be a new one.
func (l *lanes) choose() *lane {
	readers, hasRoom := int(l.Readers.Load()), l.held < l.Room
	for _, each := range l.unread[:min(len(l.unread), readers)] {
		isAllowed := hasRoom
		if each == l.begun[0] {
			isAllowed = len(each.queue) < batchesEach*l.Workers
		}
		if isAllowed && !each.isTaken {
			return each
		}
	}
	if l.From == l.To || len(l.unread) >= readers || len(l.begun) >= inputsEach*l.Workers || !hasRoom {
		return nil
	}
	added := &lane{input: l.From}
	l.From++
	l.begun, l.unread = append(l.begun, added), append(l.unread, added)
	return added
}

func (l *lanes) resize(q *queued, size int) {
	if q.IsAhead {
		l.held += size - q.size
		q.size = size
	}
}

func (l *lanes) finish(q *queued, size int) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.resize(q, size)
	q.isDone = true
	if q == l.first() {
		select {
		case l.isDone <- struct{}{}:
		default:
		}
	}
}

// first returns the batch that is next to be collected, or nil if no worker has taken it yet.
func (l *lanes) first() *queued {
	if len(l.begun) == 0 || len(l.begun[0].queue) == 0 {
		return nil
	}
	return l.begun[0].queue[0]
}

// next waits until the first batch is done. It returns nil if ctx ends.
func (l *lanes) next(ctx context.Context) *queued {
	for ctx.Err() == nil {
		l.lock.Lock()
		q := l.first()
		isDone := q != nil && q.isDone
		l.lock.Unlock()
		if isDone {
			return q
		}
		select {
		case <-l.isDone:
		case <-ctx.Done():
		}
	}
	return nil
}

// recycle takes back the first batch. It keeps only so many, since each keeps what it has grown to.
func (l *lanes) recycle(q *queued) {
	l.lock.Lock()
	defer l.lock.Unlock()
	l.resize(q, 0)
	q.lane.queue[0] = nil
	q.lane.queue = q.lane.queue[1:]
	if q.isLast {
		l.begun = slices.Delete(l.begun, 0, 1)
	}
	if len(l.free) < inputsEach*l.Workers {
		l.free = append(l.free, q)
	}
	l.mayWork.Signal()
}
