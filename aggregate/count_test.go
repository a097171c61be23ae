package aggregate

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCounts(t *testing.T) {
	checkExamples(t, []example{
		{"items of any kind", CountOf("f"), []any{1, 1, "a", []any{}}, "4"},
		{"numbers by value", CountDistinct("f"), []any{1, 1.0, 0, math.Copysign(0, -1), nan, nan}, "3"},
		{"kinds differ", CountDistinct("f"), []any{1, "1", true, []any{1}}, "4"},
		{"large integers differ", CountDistinct("f"), []any{int64(1 << 53), int64(1<<53 + 1)}, "2"},
		{"key order does not count", CountDistinct("f"), []any{json.RawMessage(`{"b":2,"a":1}`), map[string]int{"a": 1, "b": 2}}, "1"},
	})
	for _, s := range everySpec[:2] {
		got, _ := fill(s, []any{"a"}).Result().Any()
		assert.Equal(t, 1, got, "counts are int")
	}
}
