package aggregate

import (
	"container/heap"
	"math"
	"slices"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

// A percentileSlider keeps the numbers up to the rank in one heap and the others in a second, so the two that it needs are on top.
// The numbers of a part that has left stay until they come to the top, or until they are most of a heap.
type percentileSlider struct {
	percent      float64
	lower, upper half
	parts        []*tally
	units        map[semantics.Unit]int // how many parts have each
	withNaN      int                    // parts
}

func newPercentileSlider(percent float64) Slider {
	return &percentileSlider{percent: percent, upper: half{side: 1}, units: map[semantics.Unit]int{}}
}

// A tally is what the heaps know of a part.
type tally struct {
	inHalf  [2]int // by side
	hasNaN  bool
	hasLeft bool
}

// A number is an item in a heap. The floats of a part share their origin.
type number struct {
	rounded float64
	*origin
}

type origin struct {
	part  *tally
	large *semantics.Value // the item, if it is an integer that must stay exact
}

func (n number) value() semantics.Value {
	if n.large != nil {
		return *n.large
	}
	return semantics.Float(n.rounded)
}

func (n number) isBelow(other number) bool {
	if n.rounded != other.rounded || math.Abs(n.rounded) < 1<<53 {
		return n.rounded < other.rounded
	}
	if order := (semantics.Order{}).Compare(n.value(), other.value()); order != 0 {
		return order < 0
	}
	return n.large != nil && other.large == nil // as a percentile ranks them
}

func (s *percentileSlider) Push(part Accumulator, _ int) {
	pushed, counts := part.(*percentile), new(tally)
	s.parts = append(s.parts, counts)
	s.units[pushed.unit]++
	ofFloats := &origin{part: counts}
	for _, piece := range pushed.pieces() {
		for _, f := range piece {
			s.add(number{f, ofFloats})
		}
	}
	for i, large := range pushed.large {
		rounded, _ := large.Float()
		s.add(number{rounded, &origin{counts, &pushed.large[i]}})
	}
	if counts.hasNaN {
		s.withNaN++
	}
}

func (s *percentileSlider) add(n number) {
	switch {
	case math.IsNaN(n.rounded):
		n.part.hasNaN = true
	case s.lower.live > 0 && n.isBelow(s.lower.top()):
		s.lower.add(n)
	default:
		s.upper.add(n)
	}
}

func (s *percentileSlider) Pop(part Accumulator) {
	counts := s.parts[0]
	s.parts[0] = nil
	s.parts = s.parts[1:]
	s.units[part.(*percentile).unit]--
	if counts.hasNaN {
		s.withNaN--
	}
	counts.hasLeft = true
	s.lower.forget(counts)
	s.upper.forget(counts)
}

func (s *percentileSlider) Result() semantics.Value {
	var unit semantics.Unit
	for u, parts := range s.units {
		if parts > 0 {
			unit = max(unit, u)
		}
	}
	return s.interpolate().In(unit)
}

func (s *percentileSlider) interpolate() semantics.Value {
	n := s.lower.live + s.upper.live
	switch {
	case s.withNaN > 0:
		return semantics.Float(math.NaN())
	case n == 0:
		return semantics.Null()
	}
	rank, _ := rankOf(n, s.percent)
	for s.lower.live > rank+1 {
		s.upper.add(s.lower.takeTop())
	}
	for s.lower.live < rank+1 {
		s.lower.add(s.upper.takeTop())
	}
	return interpolate(n, s.percent, func(wanted int) semantics.Value {
		if wanted == rank {
			return s.lower.top().value()
		}
		return s.upper.top().value()
	})
}

func (s *percentileSlider) Size() int {
	return mem.SizeOf[number]()*(s.lower.Len()+s.upper.Len()) + (mem.SizeOf[tally]()+mem.SizeOf[origin]())*len(s.parts)
}

// A half is a heap with the number nearest to the other half on top.
type half struct {
	side    int // 0 for the lower, and 1 for the upper
	numbers []number
	live    int // how many of them are of parts that have not left
}

func (h *half) add(n number) {
	h.Push(n) // heap.Push would allocate for each
	heap.Fix(h, h.Len()-1)
	n.part.inHalf[h.side]++
	h.live++
}

// top needs a live number.
func (h *half) top() number {
	for h.numbers[0].part.hasLeft {
		heap.Pop(h)
	}
	return h.numbers[0]
}

func (h *half) takeTop() number {
	n := h.top()
	heap.Pop(h)
	n.part.inHalf[h.side]--
	h.live--
	return n
}

func (h *half) forget(left *tally) {
	h.live -= left.inHalf[h.side]
	if h.Len() > 2*h.live {
		h.numbers = slices.DeleteFunc(h.numbers, func(n number) bool { return n.part.hasLeft })
		heap.Init(h)
	}
}

func (h *half) Len() int      { return len(h.numbers) }
func (h *half) Swap(i, j int) { h.numbers[i], h.numbers[j] = h.numbers[j], h.numbers[i] }
func (h *half) Push(n any)    { h.numbers = append(h.numbers, n.(number)) }

func (h *half) Less(i, j int) bool {
	if h.side == 0 {
		i, j = j, i
	}
	return h.numbers[i].isBelow(h.numbers[j])
}

// Pop returns nothing, since that would allocate.
func (h *half) Pop() any {
	h.numbers = slices.Delete(h.numbers, h.Len()-1, h.Len())
	return nil
}
