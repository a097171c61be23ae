package plan

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatOperatorsTake(t *testing.T) {
	ordering := []Op{Lt, Le, Gt, Ge, Between}
	valued := append([]Op{Eq, Ne, In, NotIn, Contains, StartsWith, EndsWith, Matches}, ordering...)
	for _, op := range append([]Op{Exists, And, Or, Not, Any, All, None, Func}, valued...) {
		assert.Equal(t, slices.Contains(valued, op), op.TakesValue(), op)
		assert.Equal(t, slices.Contains(ordering, op), op.Orders(), op)
	}
}
