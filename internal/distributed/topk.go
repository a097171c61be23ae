package distributed

import (
	"github.com/winnow/winnow/internal/operator"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/internal/topk"
)

// A topKShuffler only rules rows out. It keeps them as they came into the phase, so that those
// which are left can take the sort and all the steps around it again, in the plain chain.
type topKShuffler struct {
	pipeline.HoldsNoRows
	worker *Worker
	rows   topk.Rows
	trial  operator.Trial
}

func (s *topKShuffler) Push(r *row.Row) error {
	w := s.worker
	if !s.rows.Admits(w.key) { // which spares most rows the making of their text
		return nil
	}
	w.key = append(w.key, textOf(w.entered)...) // ties go by the text, so that no order of input shows
	if !s.rows.Admits(w.key) {
		return nil
	}
	keep, bad, err := s.trial.Try(r)
	if keep {
		s.rows.Offer(w.key, topk.Entry{Item: row.Item{Value: w.entered}, Bad: bad})
	}
	return err
}

func (s *topKShuffler) EndBatch() error {
	s.rows.Detach()
	return nil
}

func (s *topKShuffler) Size() int { return s.rows.Size() }

func (s *topKShuffler) Flush() {
	s.worker.OnPart([]byte(OnlyKey), s.rows.Encode())
	s.rows.Reset(nil)
}

type topKMerger struct{ rows topk.Rows }

func (m *topKMerger) Bytes() []byte { return m.rows.Encode() }

func (m *topKMerger) Merge(state []byte) error {
	if !m.rows.Decode(state) {
		return operator.ErrDamaged
	}
	return nil
}

func (m *topKMerger) Rows() (packed []byte) {
	for e := range m.rows.Best {
		packed = pack.Append(packed, e.Value)
	}
	return packed
}
