package operator

import "github.com/winnow/winnow/internal/topk"

// These operators can run again. A query with any other is compiled for each run.

// keptBytes is the most that an operator may have held, for it to keep its buffers for another run.
const keptBytes = 256 << 10

func (l *limit) Rewind()   { l.left = l.count }
func (o *offset) Rewind()  { o.left = o.count }
func (l *limitBy) Rewind() { l.size = 0 }
func (t *tail) Rewind()    { *t = tail{run: t.run, count: t.count} }

func (s *stats) Rewind() {
	s.Table = s.spare
	s.shown.Store(s.Table)
	s.hasMany.Store(false)
	s.Reset()
}

// keepTable comes before Close drops the table.
func (s *stats) keepTable() {
	if !s.isShort {
		return
	}
	s.spare = s.Table
	if s.size > keptBytes {
		s.spare = s.Empty()
	}
}

func (o *ordering) Rewind() { o.worst.Store(nil) }

// emptyRows is for Close.
func (o *ordering) emptyRows() {
	if o.isShort && o.rows.Size() <= keptBytes {
		o.rows.Restart()
	} else {
		o.rows = topk.New(o.limit, &o.run.Halted)
	}
}
