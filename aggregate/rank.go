package aggregate

import (
	"math"
	"slices"

	"github.com/winnow/winnow/semantics"
)

// extreme keeps the first of the items that come first in its order, or a NaN.
type extreme struct {
	order semantics.Order
	best  semantics.Value
	rank  semantics.Value // best, with a spelled time parsed
}

func (e *extreme) Add(item semantics.Value) {
	rank := item
	if t, ok := item.SpelledTime(); ok {
		rank = t
	}
	if !e.best.IsNaN() && (item.IsNaN() || e.order.Compare(rank, e.rank) < 0) {
		e.best, e.rank = item.Clone(), rank
	}
}

func (e *extreme) Merge(later Accumulator) { e.Add(later.(*extreme).best) }

func (e *extreme) Result() semantics.Value {
	if e.best.IsNull() {
		return semantics.Null()
	}
	return e.best
}

type percentile struct {
	percent float64
	numbers []float64
}

func (p *percentile) Add(item semantics.Value) {
	f, _ := item.Float()
	p.numbers = append(p.numbers, f+0) // -0 becomes 0, so that ties have one value
}

func (p *percentile) Merge(later Accumulator) {
	p.numbers = append(p.numbers, later.(*percentile).numbers...)
}

func (p *percentile) Result() semantics.Value {
	if len(p.numbers) == 0 {
		return semantics.Null()
	}
	if slices.Sort(p.numbers); math.IsNaN(p.numbers[0]) {
		return semantics.Float(math.NaN())
	}
	rank, fraction := math.Modf(float64(len(p.numbers)-1) * p.percent / 100)
	low := p.numbers[int(rank)]
	if fraction == 0 {
		return semantics.Float(low)
	}
	// The conversions forbid fused arithmetic, which would vary by processor.
	high := p.numbers[int(rank)+1]
	if gap := high - low; gap-gap == 0 {
		return semantics.Float(low + float64(gap*fraction))
	}
	return semantics.Float(float64(low*(1-fraction)) + float64(high*fraction))
}
