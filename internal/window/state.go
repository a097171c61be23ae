package window

import (
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
)

const overBudget row.OverBudget = "the groups of its open windows; filter before them, or group by fewer values"

// A state is a group of one or more panes.
type state struct {
	hashagg.Group
	keySize int
	seen    int // how many groups had been added when its first was
	charged int // bytes
}

func (p *Panes) newState() (s state) {
	s.Accumulators = make([]aggregate.Accumulator, len(p.step.Aggregates))
	for i := range s.Accumulators {
		s.Accumulators[i] = p.newAccumulator(i)
	}
	return s
}

func (p *Panes) newAccumulator(i int) aggregate.Accumulator {
	a := &p.step.Aggregates[i]
	if p.needsOrder && a.NeedsOrder {
		return newOrdered(a, a.New(a.Percent))
	}
	return a.New(a.Percent)
}

func (s *state) setKeys(keys []semantics.Value, seen int) {
	s.Keys, s.seen = make([]semantics.Value, len(keys)), seen
	for i, key := range keys {
		s.Keys[i] = key.Clone()
		size, _ := key.Size() // the key of a group has no fault
		s.keySize += size
	}
}

// takeKeys keeps those first seen, since equal keys may be spelled differently.
func (s *state) takeKeys(other *state) {
	if s.Keys == nil || other.seen < s.seen {
		s.Keys, s.keySize, s.seen = other.Keys, other.keySize, other.seen
	}
}

// merge leaves out the aggregates that grow.
func (s *state) merge(p *Panes, later *state) {
	s.takeKeys(later)
	for i, a := range later.Accumulators {
		if !p.step.Aggregates[i].Grows {
			s.Accumulators[i].Merge(a)
		}
	}
}

// charge has the payer's budget hold the accumulators as they are now, and some bytes besides.
func (s *state) charge(besides int, payer *row.Row) error {
	before := s.charged
	s.charged = besides
	for _, a := range s.Accumulators {
		s.charged += mem.SizeOf[aggregate.Accumulator]() + a.Size()
	}
	return payer.Hold(s.charged-before, overBudget)
}
