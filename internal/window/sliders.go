package window

import (
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/row"
)

// sliders follow the cells of a series for the aggregates that grow. In the two stacks,
// each cell would hold a copy of the items of the later ones.
type sliders struct {
	of      []aggregate.Slider // by aggregate, and nil for one that does not grow
	cells   int                // how many they hold, from the first
	charged int                // bytes
}

func newSliders(step *check.Step) *sliders {
	s := &sliders{of: make([]aggregate.Slider, len(step.Aggregates))}
	for i, a := range step.Aggregates {
		if a.Grows {
			s.of[i] = a.NewSlider(a.Percent)
		}
	}
	return s
}

// catchUp pushes the cells that they do not hold yet.
func (s *sliders) catchUp(cells []*cell, payer *row.Row) error {
	for _, c := range cells[s.cells:] {
		s.eachPart(c, aggregate.Slider.Push)
	}
	s.cells = len(cells)
	before := s.charged
	s.charged = 0
	for _, slider := range s.of {
		if slider != nil {
			s.charged += slider.Size()
		}
	}
	return payer.Hold(s.charged-before, overBudget)
}

func (s *sliders) pop(first *cell) {
	s.eachPart(first, func(slider aggregate.Slider, part aggregate.Accumulator, _ int) { slider.Pop(part) })
	s.cells--
}

func (s *sliders) eachPart(c *cell, use func(slider aggregate.Slider, part aggregate.Accumulator, place int)) {
	for i, slider := range s.of {
		if ordered, hasRuns := c.Accumulators[i].(*runs); hasRuns {
			for _, run := range ordered.all {
				use(slider, run.items, run.place)
			}
		} else if slider != nil {
			use(slider, c.Accumulators[i], 0)
		}
	}
}
