package hashagg

import "github.com/winnow/winnow/internal/row"

// Reset forgets the groups.
func (g *Grouper) Reset() {
	g.keys.Reset()
	g.values, g.lastRow, g.sizes = g.values[:0], g.lastRow[:0], g.sizes[:0]
}

// Adopt appends the number in g of each group of a later batch. It adds those that are new, and charges the payer's budget for them.
func (g *Grouper) Adopt(numbers []int, later *Grouper, payer *row.Row) ([]int, error) {
	for i, size := range later.sizes {
		number, isNew := g.keys.Number(later.keys.At(i))
		numbers = append(numbers, number)
		if !isNew {
			continue
		}
		g.add(later.Values(i), size)
		if err := payer.Hold(size, overBudget); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}
