package window

import (
	"slices"
	"time"

	"github.com/winnow/winnow/internal/row"
)

// A series is the cells of a window that have the same other keys, in the order of their panes.
//
// It is a queue of two stacks, so that a window takes a few merges however many panes it has. Each cell of the
// front has been merged with the later ones there, and the cells of the back with each other.
type series struct {
	key    string
	cells  []*cell
	front  int // how many of them are in the front
	behind int // how many of the others are in back
	back   state
}

// prepare puts every cell in the front or the back.
func (s *series) prepare(p *Panes, payer *row.Row) error {
	if s.front == 0 {
		return s.flip(p, payer)
	}
	for _, c := range s.cells[s.front+s.behind:] {
		if s.behind == 0 {
			s.back = p.newState()
		}
		s.back.merge(&c.state)
		s.behind++
	}
	return s.back.charge(0, payer)
}

func (s *series) flip(p *Panes, payer *row.Row) error {
	s.front = len(s.cells)
	if s.front == 1 {
		return nil
	}
	for i := range p.step.Aggregates {
		if p.step.Aggregates[i].Grows {
			s.flipGrowing(p, i)
		}
	}
	for at := s.front - 2; at >= 0; at-- {
		c, later := s.cells[at], s.cells[at+1]
		c.takeKeys(&later.state)
		for i, a := range c.Accumulators {
			if !p.step.Aggregates[i].Grows {
				a.Merge(later.Accumulators[i])
			}
		}
		if err := c.charge(payer); err != nil {
			return err
		}
	}
	return nil
}

// flipGrowing is for an aggregate that grows, of which every cell would hold a copy of the later items. A cell takes those
// only where they are smaller than the cells since the last that did. So a window merges little more than it holds.
func (s *series) flipGrowing(p *Panes, i int) {
	rest, passed := p.newAccumulator(i), 0
	for at := s.front - 1; at >= 0; at-- {
		c := s.cells[at]
		rest.Merge(c.Accumulators[i])
		passed += c.Accumulators[i].Size()
		if passed >= 2*rest.Size() {
			c.Accumulators[i], passed = p.newAccumulator(i), 0
			c.Accumulators[i].Merge(rest)
			c.hasLater = append(c.hasLater, i)
		}
	}
}

func (s *series) firstSeen() int {
	if s.behind == 0 {
		return s.cells[0].seen
	}
	return min(s.cells[0].seen, s.back.seen)
}

// whole returns the group of all the cells, once they have been prepared.
func (s *series) whole(p *Panes) state {
	if len(s.cells) == 1 {
		return s.cells[0].state
	}
	whole := p.newState()
	whole.takeKeys(&s.cells[0].state)
	for i, a := range whole.Accumulators {
		for _, c := range s.cells[:s.front] {
			a.Merge(c.Accumulators[i])
			if !p.step.Aggregates[i].Grows || slices.Contains(c.hasLater, i) {
				break
			}
		}
	}
	if s.behind > 0 {
		whole.merge(&s.back)
	}
	return whole
}

// dropBefore returns how many bytes it has freed.
func (s *series) dropBefore(start time.Time) (freed int) {
	for len(s.cells) > 0 && s.cells[0].pane.Before(start) {
		freed += s.cells[0].charged
		s.cells[0] = nil
		s.cells = s.cells[1:]
		s.front = max(s.front-1, 0)
	}
	if s.front == 0 {
		freed += s.back.charged
		s.back, s.behind = state{}, 0
	}
	return freed
}
