package operator

import (
	"sync/atomic"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/extsort"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/plan"
)

func init() {
	define(plan.Stats{}, definition{
		compile: compileStats,
		newShuffler: func(c *Compiler, s *check.Step, scope eval.Scope, emit func(key, state []byte)) Shuffler {
			shuffler := statsShuffler{Table: hashagg.NewTable(s, scope, false), run: c.Run, step: s, emit: emit}
			if slides(s) {
				return &windowShuffler{shuffler}
			}
			return &shuffler
		},
		newMerger: func(s *check.Step) Merger {
			if slides(s) {
				return newWindowMerger(s)
			}
			return &statsMerger{s, hashagg.NewGroup(s)}
		},
	})
}

func compileStats(c *Compiler, n *optimize.Node, scope eval.Scope) pipeline.Stage {
	if n.Window != nil {
		return pipeline.Stage{Operator: compileWindows(c, n.Step, scope)}
	}
	s := newStats(c, n.Step, scope)
	s.unread = n.Unread
	if n.Top != nil {
		s.top = &topOfGroups{definitionOf(n.Top.Step).newKeyer(c, n.Top, scopeOf(n.Top, scopeAfter(n, scope))), n.Top.Limit}
	}
	if c.keepsColumns(scope) {
		if keys, ok := s.Combinations(); ok {
			return pipeline.Stage{Operator: &indexedStats{c.Index.NewSelection(), s, keys}}
		}
	}
	return pipeline.Stage{Operator: s, Spills: true}
}

// stats keeps a few groups in one table. Once they are many, they move to partitions, and once those are too large, to disk.
type stats struct {
	pipeline.Link
	*hashagg.Table
	run  *pipeline.Run
	step *check.Step
	size int          // that has been charged
	top  *topOfGroups // nil unless only some groups are wanted

	unread []int // the places of columns that need not go to disk

	isShort bool           // the input is a short slice
	spare   *hashagg.Table // what is then left of Table after Close

	shown    atomic.Pointer[hashagg.Table] // Table, for the workers that make their own from it
	hasMany  atomic.Bool
	many     *hashagg.Partitioned
	recorder *hashagg.Recorder // of the caller's goroutine
	spilled  *extsort.Sorter
}

// Batches whose tables have so many groups cost more to merge than their rows do as entries. With no batches, one table does well for longer.
const manyInBatches, manyInOneTable = 256, 32 << 10

const overInStats row.OverBudget = "its groups and aggregates; filter before them, or group by fewer values"

func newStats(c *Compiler, step *check.Step, scope eval.Scope) *stats {
	s := &stats{Table: hashagg.NewTable(step, scope, c.Run.MaxHeldBytes > 0), run: c.Run, step: step, isShort: c.IsShort}
	s.shown.Store(s.Table)
	return s
}

func (s *stats) Push(r *row.Row) error {
	if s.many == nil {
		held := r.Held
		err := s.Table.Push(r)
		s.size += int(r.Held - held)
		if err != nil || s.Len() <= manyInOneTable && !s.run.MustSpill(s.size) {
			return err
		}
		return s.settle(manyInOneTable)
	}
	const chunkSize = 64 << 10
	if err := s.recorder.Push(r); err != nil || s.recorder.Size() < chunkSize {
		return err
	}
	return s.settle(0)
}

// settle moves the groups on if they are more than some number, or too large, and charges for them.
func (s *stats) settle(many int) error {
	if s.many == nil && len(s.step.Fields) > 0 && (s.Len() > many || s.run.MustSpill(s.size)) {
		s.many, s.recorder = hashagg.NewPartitioned(s.step, s.run.WorkerCount(), s.run.MaxHeldBytes > 0 && s.run.Space == nil), s.NewRecorder()
		s.recorder.AddGroups(s.Table)
		s.Table = s.Empty()
		s.shown.Store(s.Table)
		s.hasMany.Store(true)
	}
	size := s.size
	if s.many != nil {
		s.many.Take(s.recorder.Seal())
		if s.many.IsWorthSettling() && s.hasRoomToSettle() || s.mustSettle() {
			s.many.Settle()
		}
		size = s.many.Size()
	}
	if s.run.MustSpill(size) {
		if err := s.spill(); err != nil {
			return err
		}
		size = 0
	}
	return s.charge(size)
}

func (s *stats) hasRoomToSettle() bool { return !s.run.MustSpill(s.many.Size() + s.many.Growth()) }

// mustSettle reports whether the entries that wait would fail a run which cannot spill, though their groups may fit.
func (s *stats) mustSettle() bool {
	return s.run.Space == nil && s.run.Row.Afford(s.many.Size()-s.size, overInStats) != nil
}

func (s *stats) charge(size int) error {
	grown := size - s.size
	s.size = size
	return s.run.Row.Hold(grown, overInStats)
}

func (s *stats) spill() error {
	if s.spilled == nil {
		s.spilled = s.run.NewSorter()
	}
	if s.many != nil {
		const hugeRow = 256 << 10
		if s.run.LongestSeen > hugeRow {
			s.many.UseOneCore()
		}
		return s.many.Spill(s.spilled)
	}
	return s.Spill(s.spilled)
}

func (*stats) EndBatch() error { return nil }

// Close gives back to the budget, since later steps have been charged for the rows that they keep.
func (s *stats) Close() {
	if s.spilled != nil {
		s.spilled.Close()
	}
	s.run.Row.Held -= int64(s.size)
	s.keepTable()
	s.Table, s.many, s.recorder, s.size = nil, nil, nil, 0
}

func (s *stats) Finish() error {
	if s.many != nil {
		s.many.Take(s.recorder.Seal())
	}
	if s.many != nil && s.spilled == nil {
		if best, ok := s.siftInMemory(); ok {
			return s.emitBest(best)
		}
		if !s.hasRoomToSettle() {
			return s.emitSpilled()
		}
		s.many.Settle()
		if err := s.settle(0); err != nil {
			return err
		}
	}
	if s.spilled != nil {
		return s.emitSpilled()
	}
	return s.emit(s.run)
}

func (s *stats) settleEntries() {
	s.many.Take(s.recorder.Seal())
	s.many.Settle()
}

// emit sends the groups that are in memory into a run, and leaves them as they are.
func (s *stats) emit(run *pipeline.Run) error {
	const fewGroups, fewBytes = 8 << 10, 1 << 20
	if s.many != nil {
		next := s.many.Spans()
		return run.EmitBatches(s.many.Len() < fewGroups && s.size < fewBytes, func() pipeline.Emitter {
			return &spanEmitter{groupSender: newSender(s.step), of: s.many, next: next}
		})
	}
	// A large group, as of a percentile, is worth a batch of its own.
	groups := schedule.Range{Next: new(int), Size: max(s.Len()*fewBytes/8/max(s.size, fewBytes/8), 1), End: s.Len()}
	for i := range s.Len() {
		s.Group(i).Settle(run.WorkerCount(), true)
	}
	return run.EmitBatches(s.size < fewBytes || s.Len() == 1, func() pipeline.Emitter {
		return &tableEmitter{groupSender: newSender(s.step), of: s.Table, Range: groups}
	})
}

func (s *stats) NewPartial() pipeline.Partial {
	return &partialStats{table: s.shown.Load().ForBatch(), whole: s}
}

type partialStats struct {
	whole      *stats
	table      *hashagg.Table
	keepsTable bool // however many groups there are

	recorder *hashagg.Recorder // takes the place of table once the groups are many
	entries  hashagg.Chunk
}

func (p *partialStats) Reset() {
	p.table.Reset()
	if p.recorder != nil {
		p.recorder.Reset()
	} else if p.whole.hasMany.Load() {
		p.recorder = p.table.NewRecorder()
	}
}

func (p *partialStats) Push(r *row.Row) error {
	if p.recorder == nil {
		return p.table.Push(r)
	}
	if err := p.recorder.Push(r); err != nil {
		return err
	}
	return r.Afford(p.recorder.Size(), row.OverInBatch)
}

func (p *partialStats) EndBatch() {
	if p.recorder != nil {
		p.entries = p.recorder.Seal()
	}
}

func (p *partialStats) Merge(int) error {
	s := p.whole
	switch {
	case p.recorder != nil:
		s.many.Take(s.recorder.Seal())
		s.many.Take(p.entries)
	case s.many != nil:
		s.recorder.AddGroups(p.table)
	default:
		held := s.run.Row.Held
		err := s.Merge(p.table, &s.run.Row, s.run.WorkerCount())
		s.size += int(s.run.Row.Held - held)
		if err != nil || p.keepsTable {
			return err
		}
	}
	return s.settle(manyInBatches)
}
