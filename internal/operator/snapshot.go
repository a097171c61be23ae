package operator

import (
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/topk"
)

// Snapshot relies on Finish to leave the groups as they are.
func (s *stats) Snapshot(view *pipeline.Run, next pipeline.Push) error {
	same := *s
	same.run, same.Next = view, next
	return same.Finish()
}

func (t *tail) Snapshot(view *pipeline.Run, next pipeline.Push) error {
	same := *t
	same.run, same.Next = view, next
	return same.Finish()
}

// Snapshot sorts a copy, since sorting uses up the rows.
func (o *ordering) Snapshot(view *pipeline.Run, next pipeline.Push) error {
	copied := &ordering{run: view, collector: &collector{rows: topk.New(o.limit, &view.Halted)}}
	copied.rows.Merge(&o.rows, 0)
	copied.Connect(next)
	return copied.Finish()
}
