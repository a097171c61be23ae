package predicate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func TestOnlyAnArrayOrObjectOperandLooksInside(t *testing.T) {
	for _, c := range []struct {
		operands array
		want     bool
	}{{nil, false}, {array{1, "a", nil, -time.Hour}, false}, {array{1, array{}}, true}, {array{object{}}, true}} {
		test, err := NewTest(In, operands(c.operands...), false)
		require.NoError(t, err)
		assert.Equal(t, c.want, test.LooksInside(), "%v", c.operands)
	}
}

func TestATestHasOneOutcomeBetweenTwoEdges(t *testing.T) {
	const spelled = "2026-03-01T13:00:00+01:00"
	candidates := array{
		-inf, -5, 0, 1, 1.5, 2, 3, 3.5, 1 << 30, uint64(1<<53 + 1), inf, nan, nil, false, true, array{},
		"", "1", "503", "A", "a", "aa", "b", "c", "é", spelled, "2026-03-01T12:00:00Z", "2026-03-01T12:00:00.000000000Y", "2026-03-01",
		"Sun, 01 Mar 2026 12:00:00 GMT",
		noon, noon.Add(1), noon.Add(-time.Minute), noon.Add(-time.Hour), noon.Add(-2 * time.Hour),
	}
	for _, c := range []struct {
		op       Op
		operands array
	}{
		{Eq, array{1}}, {Eq, array{spelled}}, {In, nil}, {In, array{3, 1, inf}}, {In, array{"b", noon, "a"}}, {Lt, array{2}},
		{Le, array{"5"}}, {Ge, array{noon}}, {Lt, array{"Z"}}, {Gt, array{-time.Hour}}, {Between, array{1, 3}}, {Between, array{"b", "a"}},
	} {
		test, err := NewTest(c.op, operands(c.operands...), false)
		require.NoError(t, err)
		edges, order := test.Edges(&noon), semantics.Order{}
		require.Len(t, edges, 2+len(c.operands))
		for i := 1; i < len(edges); i++ {
			require.LessOrEqual(t, order.Compare(edges[i-1], edges[i]), 0)
			outcomes := map[Truth]bool{}
			for _, x := range candidates {
				if _, isString := x.(string); isString && test.bounds != nil && test.bounds[0].Kind() == semantics.KindTime {
					continue
				}
				if v := semantics.Of(x); order.Compare(edges[i-1], v) < 0 && order.Compare(v, edges[i]) < 0 {
					outcomes[test.Predicate(v, &noon)] = true
				}
			}
			assert.LessOrEqual(t, len(outcomes), 1, "%s %v, after %s", c.op, c.operands, show(edges[i-1]))
		}
	}
}

func TestWhatHasNoEdges(t *testing.T) {
	for _, c := range []struct {
		reason     string
		op         Op
		operands   array
		ignoreCase bool
	}{
		{"folding does not keep the order", Eq, array{"a"}, true},
		{"nor does a substring", Contains, array{"a"}, false},
		{"operands of two kinds", In, array{1, "a"}, false},
		{"NaN has no place among numbers", Lt, array{nan}, false},
		{"a time in a string is not placed by its bytes", Lt, array{"Sun, 01 Mar 2026 12:00:00 GMT"}, false},
		{"null has no edge", Eq, array{nil}, false},
	} {
		test, err := NewTest(c.op, operands(c.operands...), c.ignoreCase)
		require.NoError(t, err)
		assert.Nil(t, test.Edges(&noon), c.reason)
	}
}
