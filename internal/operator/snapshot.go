package operator

import (
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/topk"
)

func (s *stats) Snapshot(view *pipeline.Run) error {
	if s.many != nil {
		s.settleEntries()
	}
	return s.emit(view)
}

func (t *tail) Snapshot(view *pipeline.Run) error {
	same := *t
	same.run, same.Next = view, view.Entry()
	return same.Finish()
}

// Snapshot sorts a copy, since sorting uses up the rows. It serves an ordering that has a limit.
func (o *ordering) Snapshot(view *pipeline.Run) error {
	copied := &ordering{run: view, collector: &collector{rows: topk.New(o.limit, &view.Halted)}}
	copied.rows.Merge(&o.rows, 0)
	copied.Connect(view.Entry())
	return copied.emitBest()
}
