package semantics

import (
	"bytes"
	"cmp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNaturalOrderAndIgnoringCase(t *testing.T) {
	long := strings.Repeat("9", 300)
	for order, ranks := range map[Order][][]any{
		{Natural: true}: {
			{7}, {""}, {"\x00"}, {"-5"}, {"0", "00"}, {"2", "02"}, {"2.9"}, {"2.10"}, {"9.0.0.1"}, {"10.0.0.1"},
			{noon, "2026-03-01T13:00:00+01:00"}, {"2026-03-01T12:00:00.25Z"}, {"2026-03-01T12:00:00.5Z"},
			{long}, {"1" + long}, {"B"}, {"a"}, {"a\x00"}, {"a-"}, {"a9"}, {"a9b"}, {"a10"}, {"a:"}, {"\xfe"}, {"\xff"},
		},
		{IgnoreCase: true}:                {{"a", "A"}, {"a10"}, {"A9"}, {"b", "B"}, {"é", "É"}, {"\xfe"}, {"\xff"}},
		{Natural: true, IgnoreCase: true}: {{"a9", "A09"}, {"A10"}, {"b1"}},
	} {
		reversed := order
		reversed.Descending = true
		for i, lefts := range ranks {
			for j, rights := range ranks {
				a, b := val(lefts[0]), val(rights[len(rights)-1])
				want := cmp.Compare(i, j)
				assert.Equal(t, want, order.Compare(a, b), "%+v: %s, %s", order, show(a), show(b))
				assert.Equal(t, -want, reversed.Compare(a, b))
				// A further key must decide only a tie.
				assert.Equal(t, cmp.Or(want, 1), bytes.Compare(append(order.AppendKey(nil, a), 0xff), append(order.AppendKey(nil, b), 0)))
			}
		}
	}
}
