package aggregate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

type placedPart struct {
	Accumulator
	place int
}

func mergedByPlace(spec Spec, parts []placedPart) Accumulator {
	whole := spec.New()
	for _, part := range slices.SortedFunc(slices.Values(parts), func(a, b placedPart) int { return cmp.Compare(a.place, b.place) }) {
		whole.Merge(part.Accumulator)
	}
	return whole
}

// itemDraws give the items of a part, given how many parts came before it.
var itemDraws = []func(dice *rand.Rand, before int) any{
	func(dice *rand.Rand, _ int) any { return dice.IntN(5) },
	func(dice *rand.Rand, _ int) any { return dice.NormFloat64() },
	func(dice *rand.Rand, before int) any { return before + dice.IntN(3) },
	func(dice *rand.Rand, before int) any { return -before - dice.IntN(3) },
	func(dice *rand.Rand, _ int) any { return 1<<53 - 4 + dice.Int64N(9) },
	func(dice *rand.Rand, _ int) any {
		odd := []any{nan, inf, -inf, math.Copysign(0, -1), time.Second, float64(1 << 60), int64(1 << 60), int64(1<<60 + 1), int64(-1<<60 - 1), json.Number("1" + strings.Repeat("0", 30))}
		if dice.IntN(10) == 0 {
			return odd[dice.IntN(len(odd))]
		}
		return []any{0.5, float64(1 << 60), int64(1<<60 - 1)}[dice.IntN(3)]
	},
}

func TestPropertyASliderGivesWhatMergingItsPartsDoes(t *testing.T) {
	forAll(t, func(seed uint64) string {
		dice := rand.New(rand.NewPCG(seed, 0))
		draw, most := itemDraws[dice.IntN(len(itemDraws))], []int{2, 5, 50}[dice.IntN(3)]
		for _, spec := range []Spec{CountDistinct("f"), List("f"), ListDistinct("f"), Median("f"), Percentile("f", float64(dice.IntN(11)*10))} {
			slider := spec.Func.Descriptor().NewSlider(spec.Percent)
			var queue []placedPart
			for step, place := range dice.Perm(40) {
				items := make([]any, dice.IntN(most))
				for i := range items {
					items[i] = draw(dice, step)
				}
				part := placedPart{spec.New(), place}
				part.Merge(fill(spec, items))
				slider.Push(part.Accumulator, place)
				queue = append(queue, part)
				for len(queue) > 0 && dice.IntN(5) < 2 {
					slider.Pop(queue[0].Accumulator)
					queue = queue[1:]
				}
				if dice.IntN(3) == 0 {
					continue
				}
				got, want := slider.Result(), mergedByPlace(spec, queue).Result()
				if written(got) != written(want) || got.Unit() != want.Unit() {
					return fmt.Sprintf("%s after %d parts: got %s, want %s", spec.Func, step+1, written(got), written(want))
				}
			}
		}
		return ""
	}, gen.UInt64())
}

func TestASliderHoldsOnlyWhatItsPartsNeed(t *testing.T) {
	for _, d := range Descriptors() {
		if !d.Grows {
			continue
		}
		spec, slider := Spec{Func: d.Func}, d.NewSlider(50)
		var parts []Accumulator
		full := 0
		for i := range 2000 {
			parts = append(parts, fill(spec, []int{i, -i}))
			slider.Push(parts[i], i)
			if i >= 10 {
				slider.Pop(parts[i-10])
			} else {
				full = slider.Size()
			}
			slider.Result()
		}
		assert.Greater(t, full, 20*8, d.Func)
		assert.LessOrEqual(t, slider.Size(), 2*full, d.Func)
	}
}

func TestASlidingListIsTooLargeOnlyWhileSuchAPartIsInIt(t *testing.T) {
	for _, spec := range []Spec{List("f"), ListDistinct("f")} {
		slider := spec.Func.Descriptor().NewSlider(0)
		large := spec.New()
		large.Add(semantics.String(strings.Repeat("x", arena.DefaultLargest+1)))
		slider.Push(large, 1)
		slider.Push(fill(spec, []int{7}), 2)
		assert.ErrorContains(t, slider.Result().Fault(), "as large as a row may be")
		slider.Pop(large)
		assert.Equal(t, "[7]", written(slider.Result()))
	}
}
