package operator

import (
	"cmp"
	"slices"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/internal/optimize"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

func init() {
	define(plan.Stats{}, definition{
		compile: compileStats,
		newShuffler: func(c *Compiler, s *check.Step, scope eval.Scope, emit func(key, state []byte)) Shuffler {
			if slides(s) {
				return newWindowShuffler(newStats(c, s, scope), emit)
			}
			return &statsShuffler{newStats(c, s, scope), emit}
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
	if readsColumns(scope) {
		if keys, ok := s.Combinations(); ok {
			return pipeline.Stage{Operator: &indexedStats{c.Index.NewSelection(), s, keys}}
		}
	}
	return pipeline.Stage{Operator: s}
}

type stats struct {
	pipeline.Link
	*hashagg.Table
	run  *pipeline.Run
	step *check.Step
}

func newStats(c *Compiler, step *check.Step, scope eval.Scope) *stats {
	return &stats{Table: hashagg.NewTable(step, scope, c.Run.MaxHeldBytes > 0), run: c.Run, step: step}
}

func (*stats) EndBatch() error { return nil }

// Close gives nothing back to the budget, since the rows that came out may point to what the table held.
func (s *stats) Close() { *s.Table = hashagg.Table{} }

func (s *stats) Finish() error {
	pairs := row.Pairs(s.step.Names)
	return s.run.Emit(s.Len(), func(group int, r *row.Row) error {
		s.Group(group).Fill(pairs)
		if bad := setResult(r, s.step, pairs, s.KeySize(group), group+1); bad != nil {
			return bad
		}
		return s.Next(r)
	})
}

// setResult makes r the nth result row of a step, from pairs that a group has filled. It is bad if an aggregate has no answer.
func setResult(r *row.Row, step *check.Step, pairs []semantics.Value, keySize, n int) (bad *row.Bad) {
	size := len(pairs)*semantics.ValueSize + keySize
	for i := range step.Aggregates {
		a, result := &step.Aggregates[i], pairs[2*(len(step.Fields)+i)+1]
		if result.Kind() == semantics.KindNumber {
			continue
		}
		resultSize, fault := result.Size()
		size += resultSize
		if fault != nil && bad == nil {
			bad = row.BadField(a.Of, fault)
		}
	}
	r.Set(row.Made(r.Arena.Keep(pairs), size, row.Item{Origin: row.Origin{Input: row.StatsResult, Line: n}}))
	return bad
}

func (s *stats) NewPartial() pipeline.Partial { return &partialStats{s.Empty(), s} }

type partialStats struct {
	*hashagg.Table
	whole *stats
}

func (*partialStats) EndBatch()         {}
func (p *partialStats) Merge(int) error { return p.whole.Merge(p.Table, &p.whole.run.Row) }

// An indexedStats adds the selected rows of an index a column at a time.
type indexedStats struct {
	index.Selection
	stats *stats
	keys  column.Combinations
}

func (s *indexedStats) Connect(next pipeline.Push) { s.stats.Connect(next) }
func (s *indexedStats) Close()                     { s.stats.Close() }

func (s *indexedStats) Finish() error {
	if err := s.addRows(); err != nil {
		return err
	}
	return s.stats.Finish()
}

// addRows uses workers if a batch has many more rows than groups, and merging does not cost as much as adding.
func (s *indexedStats) addRows() error {
	const batchWords, maxBatchGroups = 256, 512
	run := s.stats.run
	words := schedule.Range{Next: new(int), Size: cmp.Or(run.BatchSize, batchWords), End: len(s.Rows)}
	grows := slices.ContainsFunc(s.stats.step.Aggregates, func(a check.Aggregate) bool { return a.Grows })
	if run.WorkerCount() == 1 || words.End < 2*words.Size || s.keys.Len > maxBatchGroups || grows {
		return s.stats.AddColumns(&run.Row, &s.keys, s.Rows, 0, words.End)
	}
	return pipeline.InOrder(run, func() schedule.Batch[struct{}] {
		partial := &partialStats{s.stats.Empty(), s.stats}
		return &columnBatch{s, words, partial, run.NewWorkerInto(partial)}
	})
}

type columnBatch struct {
	whole *indexedStats
	schedule.Range
	partial *partialStats
	worker  *pipeline.Worker
}

func (b *columnBatch) addTo(t *hashagg.Table, r *row.Row) error {
	return t.AddColumns(r, &b.whole.keys, b.whole.Rows, b.From, b.To)
}

func (b *columnBatch) Work(*struct{}) {
	b.worker.Work(func() error { return b.addTo(b.partial.Table, b.worker.Row) })
}

func (b *columnBatch) Collect() error {
	if row.IsOverBudget(b.worker.Err) {
		return b.addTo(b.whole.stats.Table, &b.worker.Run.Row)
	}
	return b.worker.Merge(0)
}

// A statsShuffler hands on its groups, and not their results.
type statsShuffler struct {
	*stats
	emit func(key, state []byte)
}

func (s *statsShuffler) Size() int { return int(s.run.Row.Held) + s.AccumulatorSize() }

func (s *statsShuffler) Flush() {
	for i := range s.Len() {
		group := s.Group(i)
		s.emit(hashagg.ShuffleKey(make([]byte, 0, 32), group.Keys...), group.Encode(s.step))
	}
	s.startAgain()
}

func (s *statsShuffler) startAgain() {
	if s.Len() > 1024 {
		*s.Table = *s.Empty() // or every later flush would clear a large table
	}
	s.Reset()
}

type statsMerger struct {
	step  *check.Step
	group hashagg.Group
}

func (m *statsMerger) Merge(state []byte) error {
	if len(state) == 0 {
		return nil
	}
	later, ok := hashagg.DecodeGroup(m.step, state)
	if !ok {
		return ErrDamaged
	}
	m.group.Merge(later)
	return nil
}

// lacksKeys reports whether nothing has said yet which group this is.
func (m *statsMerger) lacksKeys() bool { return len(m.group.Keys) < len(m.step.Fields) }

func (m *statsMerger) Bytes() []byte {
	if m.lacksKeys() {
		return nil
	}
	return m.group.Encode(m.step)
}

func (m *statsMerger) Rows() []byte {
	if m.lacksKeys() {
		return nil
	}
	pairs := row.Pairs(m.step.Names)
	m.group.Fill(pairs)
	return pack.Append(nil, semantics.Record(pairs))
}
