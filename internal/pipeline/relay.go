package pipeline

import (
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/row"
)

// A relay is the partial state for an operator that must see every row in order: it just keeps the rows.
type relay struct {
	run     *Run
	rows    []relayed
	bounds  []int // the field offsets of all the rows
	merged  int
	offsets jsontext.Offsets

	_ mem.Padding
}

type relayed struct {
	row.Item
	text      string // that the offsets are in, if it has any
	isEscaped bool
	boundsEnd int
}

func (s *relay) Reset()                      { s.rows, s.bounds, s.merged = s.rows[:0], s.bounds[:0], 0 }
func (s *relay) EndBatch()                   {}
func (s *relay) Len() int                    { return len(s.rows) }
func (s *relay) Merge(linesBefore int) error { return s.MergeUpTo(s.Len(), linesBefore) }

func (s *relay) Push(r *row.Row) error {
	kept := relayed{Item: r.Item}
	if r.Offsets != nil {
		s.bounds = append(s.bounds, r.Offsets.Bounds...)
		kept.text, kept.isEscaped, kept.boundsEnd = r.Text, r.Offsets.Escaped, len(s.bounds)
	}
	s.rows = append(s.rows, kept)
	r.Held += int64(r.Marks.Size())
	return r.Afford(len(s.rows)*mem.SizeOf[relayed]()+8*len(s.bounds), row.OverInBatch)
}

func (s *relay) MergeUpTo(length, linesBefore int) error {
	caller := Worker{Run: s.run, Row: &s.run.Row, entry: s.run.body}
	for ; s.merged < length; s.merged++ {
		kept := &s.rows[s.merged]
		kept.Line += linesBefore
		caller.Row.Set(kept.Item)
		if kept.text != "" {
			s.offsets.Bounds = s.bounds[kept.boundsEnd-2*s.run.Keys.Len() : kept.boundsEnd]
			s.offsets.Escaped = kept.isEscaped
			caller.Row.Text, caller.Row.Offsets = kept.text, &s.offsets
		}
		if err := caller.Send(); err != nil {
			return err
		}
	}
	return nil
}
