package scan

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLearningIsBounded(t *testing.T) {
	s, learned := newScanner(defaults), 0
	for i := range 30_000 {
		row := fmt.Sprintf(`{"%d":{"%d":{"%d":{"%d":{"%d":1}}}},"b":2}`, i%7, i/7%8, i/56%8, i/448%8, i/3584%8) // no object has many keys
		s.Shapes.unpaidBytes = 0
		_, problem := s.One(row)
		require.Nil(t, problem)
		learned = max(learned, s.Shapes.memory)
	}
	assert.InDelta(t, maxMemory, learned, 4096, "memory fills up, and no further")

	before := s.Shapes.memory
	s.Shapes.unpaidBytes = 2 * freeLearnBytes * learnCost
	s.One(`{"new":1}`)
	assert.Equal(t, before, s.Shapes.memory, "learning that is not paid for is skipped")
}

func TestShapesKnowWhereKeysAreFree(t *testing.T) {
	s := newScanner(defaults)
	for i := range 50 {
		_, problem := s.One(fmt.Sprintf(`{"user":{"id":1},"labels":{"key %d":1}}`, i))
		require.Nil(t, problem)
	}
	assert.True(t, s.Shapes.HasFreeKeysOn([]string{"labels", "app"}))
	assert.False(t, s.Shapes.HasFreeKeysOn([]string{"labels"}))
	assert.False(t, s.Shapes.HasFreeKeysOn([]string{"user", "name"}))
	assert.False(t, s.Shapes.HasFreeKeysOn([]string{"absent", "app"}))
}
