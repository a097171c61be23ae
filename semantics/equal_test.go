package semantics

import (
	"bytes"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestEqualAndKeys(t *testing.T) {
	// Values are equal within a row, and no two rows are.
	classes := []array{
		{Value{}}, {nil, Raw("null")}, {false}, {true}, {"1"}, {""}, {"a"}, {"A"}, {"a\x00"},
		{0, minusZero, Raw("-0")}, {1, 1.0, uint8(1), Raw("1e0")}, {nan, math.Float64frombits(0xFFF8000000000123)}, {inf},
		{noon, noon.In(time.FixedZone("", 3600))}, {noon.Add(1)}, {"2026-03-01T12:00:00Z"},
		{array{}, Raw("[ ]")}, {array{array{}}}, {array{nil}}, {array{1, 2}, []float64{1, 2}, Raw("[1.0,2]")}, {array{2, 1}},
		{array{"a", "b"}}, {array{"ab"}}, {array{array{1}, 2}}, {array{array{1, 2}}},
		{object{}, struct{}{}}, {object{"a": nil}}, {object{"a": "b"}},
		{object{"A": 1, "B": 2}, struct{ B, A int }{2, 1}, Raw(`{"B":2,"A":0,"A":1}`)},
	}
	for i, as := range classes {
		for j, bs := range classes {
			for _, a := range as {
				for _, b := range bs {
					assert.Equal(t, i == j, Equal(val(a), val(b)), "%v and %v", a, b)
					x, _ := val(a).AppendKey(nil)
					y, _ := val(b).AppendKey(nil)
					assert.Equal(t, i == j, bytes.HasPrefix(x, y), "the key of %v starts with that of %v", a, b)
				}
			}
		}
	}
}
