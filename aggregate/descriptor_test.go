package aggregate

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/semantics"
)

func TestEveryAggregateIsDescribedInFull(t *testing.T) {
	for _, d := range Descriptors() {
		assert.Same(t, d, d.Func.Descriptor(), "two are named %s", d.Func)
		assert.NotEmpty(t, d.Help, d.Func)
		assert.NotEqual(t, semantics.KindMissing, d.New(0).Result().Kind(), "%s over nothing", d.Func)
	}
	for f, want := range map[Func]string{FuncCount: "count([f])", FuncSum: "sum(f)", FuncMinBy: "min_by(f, key)", FuncPercentile: "percentile(f, percent)"} {
		assert.Equal(t, want, f.Descriptor().Signature())
	}
}

func TestEveryAggregateSaysWhetherItNeedsOrderAndGrows(t *testing.T) {
	items := make([]int, 1000)
	for i := range items {
		items[i] = i
	}
	reversed := slices.Clone(items)
	slices.Reverse(reversed)
	for _, d := range Descriptors() {
		spec := Spec{Func: d.Func}
		assert.Equal(t, d.NeedsOrder, written(fill(spec, items).Result()) != written(fill(spec, reversed).Result()), "NeedsOrder of %s", d.Func)
		assert.Equal(t, d.Grows, fill(spec, items).Size() > len(items), "Grows of %s", d.Func)
		assert.Equal(t, d.Grows, d.NewSlider != nil, "NewSlider of %s", d.Func)
		if long := strings.Repeat("x", 10_000); d.Takes.Has(semantics.KindString) || d.TakesKey {
			a := fill(spec, []string{long})
			assert.GreaterOrEqual(t, a.Size(), len(spec.Encode(nil, a))/2, "Size of %s", d.Func)
		}
	}
}

func TestCopiesOfAnEmptyAccumulatorShareNothing(t *testing.T) {
	for _, d := range Descriptors() {
		copies, item := mem.NewSlab(d.New(0)), semantics.Int(1)
		if d.TakesKey {
			item = semantics.List([]semantics.Value{item, item})
		}
		for i := range 2 {
			copies.Add()
			copies.At(i).Add(item)
		}
		assert.Equal(t, written(copies.At(0).Result()), written(copies.At(1).Result()), d.Func)
	}
}
