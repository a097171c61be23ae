package semantics

import (
	"bytes"
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// ordersAs reports whether Compare and the sort keys give want, and its opposite when descending.
func ordersAs(a, b Value, want int) bool {
	return Order{}.agrees(a, b, want) && Order{Descending: true}.agrees(a, b, -want)
}

func (o Order) agrees(a, b Value, want int) bool {
	x, y := o.AppendKey(nil, a), o.AppendKey(nil, b)
	return o.Compare(a, b) == want && bytes.Compare(x, y) == want && bytes.HasPrefix(x, y) == (want == 0)
}

func TestOrderOfKinds(t *testing.T) {
	// Values tie within a row.
	ascending := []array{
		{-inf}, {0, minusZero}, {inf}, {""}, {"\x00"}, {"\x00\x00"}, {"\x01"}, {"10"}, {"1772366400"}, {"2026"},
		{"2026-03-01T13:00:00+02:00"},
		{noon, "2026-03-01 12:00", "01/Mar/2026:13:00:00 +0100", "2026-03-01T12:00:00.000000000Z"},
		{noon.Add(1)}, {"2026-03-01T12:00:00.5Z"}, {"2026-03-01Tx"}, {"9"}, {"Z"}, {"a"}, {"é"}, {false}, {true},
	}
	descending := slices.Clone(ascending)
	slices.Reverse(descending)
	unordered, null := []array{{nan, array{1}, object{}}}, []array{{nil, Value{}}}
	for order, ranks := range map[Order][]array{
		{}:                                   slices.Concat(ascending, unordered, null),
		{Descending: true}:                   slices.Concat(descending, unordered, null),
		{NullsFirst: true}:                   slices.Concat(null, ascending, unordered),
		{Descending: true, NullsFirst: true}: slices.Concat(null, descending, unordered),
	} {
		for i, as := range ranks {
			for j, bs := range ranks {
				for _, a := range as {
					for _, b := range bs {
						assert.True(t, order.agrees(val(a), val(b), cmp.Compare(i, j)), "%+v: %q and %q", order, a, b)
					}
				}
			}
		}
	}
}
