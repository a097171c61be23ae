package aggregate

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The aggregates that rank all their items. Names such as "p99" and "p999" are Funcs too.
const (
	FuncPercentile Func = "percentile"
	FuncMedian     Func = "median"
)

var percentiles = []*Descriptor{
	{
		Func:         FuncPercentile,
		Help:         "the number that is so far through them all",
		Takes:        function.Numbers,
		Gives:        semantics.KindNumber,
		TakesPercent: true,
		KeepsUnit:    true,
		Grows:        true,
		New:          func(percent float64) Accumulator { return &percentile{percent: percent} },
		NewSlider:    newPercentileSlider,
	},
	fixedPercentile(FuncMedian, 50, "the middle number"),
	fixedPercentile("p99", 99, shortPercentileHelp),
}

const shortPercentileHelp = "a percentile: also p50, p999 for 99.9, and so on"

func fixedPercentile(f Func, percent float64, help string) *Descriptor {
	return &Descriptor{
		Func:      f,
		Help:      help,
		Takes:     function.Numbers,
		Gives:     semantics.KindNumber,
		KeepsUnit: true,
		Grows:     true,
		New:       func(float64) Accumulator { return &percentile{percent: percent} },
		NewSlider: func(float64) Slider { return newPercentileSlider(percent) },
	}
}

// percentileNamed returns the descriptor of a name such as p5, p100 or p999, or nil.
func percentileNamed(f Func) *Descriptor {
	digits, ok := strings.CutPrefix(string(f), "p")
	switch {
	case !ok || digits == "" || jsontext.SkipDigits(digits, 0) < len(digits):
		return nil
	case len(digits) <= 2 || digits == "100":
	case digits[0] == '9':
		digits = digits[:2] + "." + digits[2:]
	default:
		return nil
	}
	percent, _ := strconv.ParseFloat(digits, 64)
	return fixedPercentile(f, percent, shortPercentileHelp)
}

// Median is the Percentile at 50.
func Median(field string) Spec { return Spec{Func: FuncMedian, Field: field} }

// Percentile interpolates linearly at rank (n-1)·percent/100 of all n numbers,
// which it keeps. It is null over nothing.
func Percentile(field string, percent float64) Spec {
	return Spec{Func: FuncPercentile, Field: field, Percent: percent}
}

type percentile struct {
	percent    float64
	floats     []float64   // are only ever appended to, so others can share them
	shared     [][]float64 // more of them, from merges
	sharedSize int
	large      []semantics.Value // the integers from 2^53 on, which must stay exact
	unit       semantics.Unit    // that some item had
}

func (p *percentile) Add(item semantics.Value) {
	p.unit = max(p.unit, item.Unit())
	if f, _ := item.Float(); math.Abs(f) < 1<<53 || !item.IsInteger() {
		p.floats = append(p.floats, f+0) // -0 becomes 0, so that ties have one value
	} else {
		p.large = append(p.large, item.Clone())
	}
}

func (p *percentile) Merge(later Accumulator) {
	other := later.(*percentile)
	const worthSharing = 32 // copying more would keep one goroutine busy
	if len(other.floats) < worthSharing {
		p.floats = append(mem.Grow(p.floats, len(other.floats)), other.floats...)
	} else {
		p.shared = append(p.shared, other.floats)
		p.sharedSize += 8*cap(other.floats) + mem.SizeOf[[]float64]()
	}
	p.shared, p.large = append(p.shared, other.shared...), append(p.large, other.large...)
	p.sharedSize += other.sharedSize
	p.unit = max(p.unit, other.unit)
}

func (p *percentile) Size() int {
	return 96 + 8*len(p.floats) + p.sharedSize + semantics.ValueSize*len(p.large)
}

func (p *percentile) pieces() [][]float64 { return append(slices.Clip(p.shared), p.floats) }

func (p *percentile) Result() semantics.Value { return p.interpolate().In(p.unit) }

func (p *percentile) interpolate() semantics.Value {
	floats := slices.Concat(p.pieces()...)
	n := len(floats) + len(p.large)
	if n == 0 {
		return semantics.Null()
	}
	if slices.ContainsFunc(floats, math.IsNaN) {
		return semantics.Float(math.NaN())
	}
	at := func(rank int) semantics.Value { return semantics.Float(nth(floats, rank)) }
	if len(p.large) > 0 {
		all := slices.Clone(p.large)
		for _, f := range floats {
			all = append(all, semantics.Float(f))
		}
		slices.SortStableFunc(all, semantics.Order{}.Compare)
		at = func(rank int) semantics.Value { return all[rank] }
	}
	return interpolate(n, p.percent, at)
}

// interpolate returns a percentile of n numbers other than NaN, given a way to find the one at a rank.
func interpolate(n int, percent float64, at func(rank int) semantics.Value) semantics.Value {
	rank, fraction := rankOf(n, percent)
	below := at(rank)
	if fraction == 0 {
		return below
	}
	above := at(rank + 1)
	if semantics.Equal(below, above) {
		return below
	}
	low, _ := below.Float()
	high, _ := above.Float()
	// The conversions forbid fused arithmetic, which would vary by processor.
	if gap := high - low; gap-gap == 0 {
		return semantics.Float(low + float64(gap*fraction))
	}
	return semantics.Float(float64(low*(1-fraction)) + float64(high*fraction))
}

func rankOf(n int, percent float64) (rank int, fraction float64) {
	whole, fraction := math.Modf(float64(n-1) * percent / 100)
	return int(whole), fraction
}

// nth returns the number that sorting would put at rank, in linear time on average. It reorders s.
func nth(s []float64, rank int) float64 {
	for len(s) > 16 {
		pivot, i, j := s[rand.IntN(len(s))], 0, len(s)-1 // at random, so that no input is slow
		for ; i <= j; i, j = i+1, j-1 {
			for s[i] < pivot {
				i++
			}
			for s[j] > pivot {
				j--
			}
			if i > j {
				break
			}
			s[i], s[j] = s[j], s[i]
		}
		switch {
		case rank <= j:
			s = s[:j+1]
		case rank >= i:
			s, rank = s[i:], rank-i
		default:
			return pivot
		}
	}
	slices.Sort(s)
	return s[rank]
}

func (p *percentile) pack(dst []byte) []byte {
	floats := slices.Concat(p.pieces()...)
	dst = slices.Grow(dst, 9*len(floats))
	for _, f := range floats {
		dst = pack.Append(dst, semantics.Float(f).In(p.unit))
	}
	for _, n := range p.large {
		dst = pack.Append(dst, n)
	}
	return dst
}

func (p *percentile) unpack(from *pack.Unpacker) {
	for from.More() {
		if item := from.Next(); from.Require(item.Kind() == semantics.KindNumber) {
			p.Add(item)
		}
	}
}
