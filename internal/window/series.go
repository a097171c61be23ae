package window

import (
	"time"

	"github.com/winnow/winnow/internal/row"
	"github.com/winnow/winnow/semantics"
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

	sliders *sliders // nil until it has had two cells
}

// prepare takes in the cells that have been appended.
func (s *series) prepare(p *Panes, payer *row.Row) error {
	if s.sliders == nil && p.grows && len(s.cells) > 1 {
		s.sliders = newSliders(p.step)
	}
	if s.sliders != nil {
		if err := s.sliders.catchUp(s.cells, payer); err != nil {
			return err
		}
	}
	return s.stack(p, payer)
}

// stack puts every cell in the front or the back.
func (s *series) stack(p *Panes, payer *row.Row) error {
	if s.front == 0 {
		return s.flip(p, payer)
	}
	for _, c := range s.cells[s.front+s.behind:] {
		if s.behind == 0 {
			s.back = p.newState()
		}
		s.back.merge(p, &c.state)
		s.behind++
	}
	return s.back.charge(0, payer)
}

func (s *series) flip(p *Panes, payer *row.Row) error {
	s.front = len(s.cells)
	for at := s.front - 2; at >= 0; at-- {
		c := s.cells[at]
		c.merge(p, &s.cells[at+1].state)
		if err := c.charge(payer); err != nil {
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

// appendColumns appends the keys and results of all the cells, once they have been prepared.
func (s *series) appendColumns(p *Panes, columns []semantics.Value) []semantics.Value {
	if len(s.cells) == 1 {
		return s.cells[0].AppendColumns(columns)
	}
	whole := p.newState()
	whole.merge(p, &s.cells[0].state)
	if s.behind > 0 {
		whole.merge(p, &s.back)
	}
	columns = append(columns, whole.Keys...)
	for i, a := range whole.Accumulators {
		if p.step.Aggregates[i].Grows {
			columns = append(columns, s.sliders.of[i].Result())
		} else {
			columns = append(columns, a.Result())
		}
	}
	return columns
}

// dropBefore returns how many bytes it has freed.
func (s *series) dropBefore(start time.Time) (freed int) {
	for len(s.cells) > 0 && s.cells[0].pane.Before(start) {
		if s.sliders != nil {
			s.sliders.pop(s.cells[0])
		}
		freed += s.cells[0].charged
		s.cells[0] = nil
		s.cells = s.cells[1:]
		s.front = max(s.front-1, 0)
	}
	if s.front == 0 {
		freed += s.back.charged
		s.back, s.behind = state{}, 0
	}
	if s.sliders != nil && len(s.cells) == 0 {
		freed += s.sliders.charged
	}
	return freed
}
