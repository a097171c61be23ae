package operator

import (
	"cmp"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/schedule"
)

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
	grows := s.stats.step.Grows()
	if run.WorkerCount() == 1 || words.End < 2*words.Size || s.keys.Len > maxBatchGroups || grows {
		return s.stats.AddColumns(&run.Row, &s.keys, s.Rows, 0, words.End)
	}
	return pipeline.InOrder(run, func() schedule.Batch[struct{}] {
		partial := &partialStats{table: s.stats.Empty(), whole: s.stats, keepsTable: true}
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
	b.worker.Work(func() error { return b.addTo(b.partial.table, b.worker.Row) })
}

func (b *columnBatch) Collect() error {
	if row.IsOverBudget(b.worker.Err) {
		return b.addTo(b.whole.stats.Table, &b.worker.Run.Row)
	}
	return b.worker.Merge(0)
}
