package pack

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/semantics"
)

func TestAnOverlayKeepsItsOrder(t *testing.T) {
	parts := []semantics.Value{semantics.Raw(`{"z":1,"a.x":2,"b":3}`), semantics.String("a"), semantics.Int(4)}
	from := NewUnpacker(Append(nil, semantics.Overlay(parts, true)))
	var keys []string
	for key := range from.Next().InOrder {
		keys = append(keys, key)
	}
	assert.Equal(t, []string{"z", "b", "a"}, keys)
	assert.True(t, from.Whole())
}
