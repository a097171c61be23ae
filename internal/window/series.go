package window

import (
	"time"

	"github.com/winnow/winnow/internal/row"
)

// A series is the cells of a window that have the same other keys, in the order of their panes.
//
// It is a queue of two stacks, so that a window takes a few merges however many panes it has. Each cell of the
// front has been merged with the later ones there, and the cells of the back with each other. An aggregate that
// grows is left out of both, since each cell would hold a copy of the items of the others.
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
		s.back.mergeFixed(&c.state, p.step)
		s.behind++
	}
	return nil
}

func (s *series) flip(p *Panes, payer *row.Row) error {
	s.front, s.behind, s.back = len(s.cells), 0, state{}
	for i := len(s.cells) - 2; i >= 0; i-- {
		s.cells[i].mergeFixed(&s.cells[i+1].state, p.step)
		if err := s.cells[i].charge(payer); err != nil {
			return err
		}
	}
	return nil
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
	whole.mergeFixed(&s.cells[0].state, p.step)
	if s.behind > 0 {
		whole.mergeFixed(&s.back, p.step)
	}
	for i, a := range whole.Accumulators {
		if p.step.Aggregates[i].Grows {
			for _, c := range s.cells {
				a.Merge(c.Accumulators[i])
			}
		}
	}
	return whole
}

// dropBefore returns how many bytes it has freed.
func (s *series) dropBefore(start time.Time) (freed int) {
	for len(s.cells) > 0 && s.cells[0].pane.Before(start) {
		freed += s.cells[0].size
		s.cells[0] = nil
		s.cells = s.cells[1:]
		s.front = max(s.front-1, 0)
	}
	return freed
}
