package exec

import (
	"errors"
	"math"
	"unsafe"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/jsontext"
)

// A share does a stage's work for one batch, as far as that can be done
// without the batches before it.
type share interface {
	begin()
	push(*row) error
	end()
	// ready returns how many rows the share would hand on so far.
	ready() int
	// handOver runs on the caller's goroutine, and gives the stage what was
	// ready at upTo, or everything if that is math.MaxInt. The batch's lines
	// count from lines.
	handOver(upTo, lines int) error
}

// A lane is where a feeder sends rows: straight down the chain or, on a worker,
// into a share.
type lane struct {
	run   *run
	row   *row
	entry push

	share share // nil on the caller's goroutine
	bad   []heldBadRow
	err   error // that ended the batch early
}

type heldBadRow struct {
	*badRow
	origin
	after int // so many ready rows
}

func (r *run) mainLane() *lane { return &lane{run: r, row: &r.row, entry: r.entry} }

func (r *run) workerLane() *lane {
	if r.share == nil {
		return r.laneInto(&relay{run: r})
	}
	return r.laneInto(r.share())
}

func (r *run) laneInto(s share) *lane {
	l := &lane{run: r, row: new(row), share: s, entry: chain(r.head, s.push)}
	r.equip(l.row, batchRoom)
	return l
}

// send pushes the row that the feeder has set, and returns an error if the feeder must stop.
func (l *lane) send() error {
	err := l.entry(l.row)
	if err != nil || l.run.halted.Load() || l.row.scratch.Size() > batchRoom {
		return l.settle(err)
	}
	return nil
}

func (l *lane) settle(err error) error {
	if bad, ok := asBadRow(err); ok && l.share != nil {
		l.bad = append(l.bad, heldBadRow{bad, l.row.origin, l.share.ready()})
		err = l.row.hold(bad.size(), overInBatch)
	}
	switch err = l.run.settle(err, l.row.origin); {
	case l.run.halted.Load():
		return errHalted
	case err != nil || l.row.scratch.Size() <= batchRoom:
		return err
	case l.share != nil:
		return overInBatch
	}
	return l.run.pause()
}

// work takes a batch into the share. A panic is held until the rows before it have had their turn.
func (l *lane) work(feed func() error) {
	l.row.scratch.Release(arena.Level{})
	l.bad, l.row.held, l.row.scratch.Overflowed = l.bad[:0], 0, false
	l.share.begin()
	l.err = recovered(feed)
	l.share.end()
}

// handOver replays what happened in the batch, on the caller's goroutine.
func (l *lane) handOver(lines int) error {
	if errors.Is(l.err, errHalted) {
		return errHalted // the share may have been left in the middle of a row
	}
	for _, held := range l.bad {
		if err := l.share.handOver(held.after, lines); err != nil {
			return err
		}
		held.line += lines
		if err := l.run.settle(held.badRow, held.origin); err != nil {
			return err
		}
	}
	if err := l.share.handOver(math.MaxInt, lines); err != nil {
		return err
	}
	return raised(l.err)
}

// A relay is the share of a step that must see every row in order: it just keeps them.
type relay struct {
	run    *run
	rows   []relayed
	marks  []int
	handed int
	notes  jsontext.Offsets
	_      padding
}

type relayed struct {
	item
	noted, coded bool
	marksEnd     int
}

func (s *relay) begin()     { s.rows, s.marks, s.handed = s.rows[:0], s.marks[:0], 0 }
func (s *relay) end()       {}
func (s *relay) ready() int { return len(s.rows) }

func (s *relay) push(r *row) error {
	kept := relayed{item: r.item}
	if r.notes != nil {
		s.marks = append(s.marks, r.notes.Bounds...)
		kept.noted, kept.coded, kept.marksEnd = true, r.notes.Escaped, len(s.marks)
	}
	s.rows, r.held = append(s.rows, kept), r.held+int64(r.marks.size())
	return r.afford(len(s.rows)*int(unsafe.Sizeof(kept))+8*len(s.marks), overInBatch)
}

func (s *relay) handOver(upTo, lines int) error {
	main := lane{run: s.run, row: &s.run.row, entry: s.run.body}
	for ; s.handed < min(upTo, len(s.rows)); s.handed++ {
		kept := &s.rows[s.handed]
		kept.line += lines
		if main.row.set(kept.item); kept.noted {
			s.notes.Bounds, s.notes.Escaped = s.marks[kept.marksEnd-2*s.run.keys.Len():kept.marksEnd], kept.coded
			main.row.text, main.row.notes = kept.value.Raw(), &s.notes
		}
		if err := main.send(); err != nil {
			return err
		}
	}
	return nil
}
