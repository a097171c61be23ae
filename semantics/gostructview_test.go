package semantics

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestStructPointsToTheOriginal(t *testing.T) {
	original := &struct{ N int }{}
	assert.Same(t, original, Of(original).Struct())
	assert.Nil(t, Of(map[string]any{}).Struct())
}
