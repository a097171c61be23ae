package operator

import (
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

// A statsShuffler hands on its groups, and not their results.
type statsShuffler struct {
	pipeline.HoldsNoRows
	*hashagg.Table
	run  *pipeline.Run
	step *check.Step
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
	return appendRow(nil, m.step, m.group.AppendColumns(nil))
}

// appendRow packs the row of some keys and results.
func appendRow(dst []byte, step *check.Step, columns []semantics.Value) []byte {
	pairs := row.Pairs(step.Names)
	for i, v := range columns {
		pairs[2*i+1] = v
	}
	return pack.Append(dst, semantics.Record(pairs))
}
