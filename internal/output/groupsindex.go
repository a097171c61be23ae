package output

import (
	"math/bits"

	"github.com/winnow/winnow/internal/column"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/hashagg"
	"github.com/winnow/winnow/internal/index"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/internal/row"
)

// GroupElements is GroupBy for rows that come straight from an index, and go to the caller as the elements that they were.
// given has those, unless the index is keyed. It returns nil unless the keys are scalars that repeat.
func GroupElements[T any](run *pipeline.Run, from *index.Scan, keys []eval.Getter, given []T, groups *[]Group[T]) pipeline.Operator {
	combinations, ok := eval.Combine(keys)
	if !ok {
		return nil
	}
	return &elementGatherer[T]{from.NewSelection(), run, hashagg.NewGrouper(keys), combinations, given, from.Rows().Input().Slots, groups}
}

// An elementGatherer is a counting sort of the selected rows by their groups.
type elementGatherer[T any] struct {
	index.Selection
	run     *pipeline.Run
	grouper hashagg.Grouper
	keys    column.Combinations
	given   []T
	slots   row.Slots
	groups  *[]Group[T]
}

func (g *elementGatherer[T]) Finish() error {
	// Several combinations may be one group, as 1 and 1.0 are.
	counts, firsts := g.keys.Count(g.Rows, 0, len(g.Rows))
	groupOf, sizes := make([]int32, g.keys.Len), []int(nil)
	for _, position := range firsts {
		g.run.Row.Line = position + 1
		joined, err := g.grouper.Join(&g.run.Row)
		if err != nil {
			return err
		}
		if joined[0] == len(sizes) {
			sizes = append(sizes, 0)
		}
		combination := g.keys.Of(position)
		groupOf[combination] = int32(joined[0])
		sizes[joined[0]] += int(counts[combination])
	}
	// Each group has its own array, so that keeping one does not keep the rows of all.
	groups := make([]Group[T], len(sizes))
	for number, size := range sizes {
		groups[number] = Group[T]{g.grouper.Values(number), make([]T, size)}
	}
	g.fill(groups, groupOf)
	*g.groups = groups
	return nil
}

func (g *elementGatherer[T]) fill(groups []Group[T], groupOf []int32) {
	filled := make([]int, len(groups))
	var buffer column.Codes
	for word, left := range g.Rows {
		if left == 0 {
			continue
		}
		for combinations := g.keys.OfWord(word, &buffer); left != 0; left &= left - 1 {
			i := bits.TrailingZeros64(left) % column.WordSize
			number := groupOf[combinations[i]]
			to := &groups[number].Rows[filled[number]]
			filled[number]++
			if position := word*column.WordSize + i; g.slots == nil {
				*to = g.given[position]
			} else {
				*to = *g.slots.Element(position).(*T)
			}
		}
	}
}
