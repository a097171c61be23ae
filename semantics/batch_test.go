package semantics

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestABatchGivesTheMemberOfEachWantedValue(t *testing.T) {
	b := Batch{Of(object{"k": 1}), Of(object{"k": nil}), Of(object{}), Raw(`{"k":"s"}`), Raw(`{}`), Of(array{1}), Of(object{"k": 2})}
	before := b
	notObjects, missing := b.Key("k", 0b0111111, &b)
	assert.Equal(t, []uint64{0b0100000, 0b0110100}, []uint64{notObjects, missing})
	for i, v := range before[:6] {
		assert.Equal(t, v.Key("k"), b[i])
	}
	assert.Equal(t, before[6], b[6])
}
