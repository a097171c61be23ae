package arena

import (
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/semantics"
)

func TestAdmitHoldsOneValueToTheSizeOfARow(t *testing.T) {
	var a Arena
	assert.Nil(t, a.Admit(DefaultLargest, DefaultLargest))
	assert.NotNil(t, a.Admit(DefaultLargest+1, 0))
	a.Largest = 10
	assert.Nil(t, a.Admit(10, 10))
	assert.EqualError(t, a.Admit(11, 0), "the value would take more than 10 bytes, which is as large as a row may be")
	assert.False(t, a.Overflowed, "more memory would not help")
}

func TestAdmitChargesOnlyWhatIsUnbuilt(t *testing.T) {
	a := Arena{Limit: semantics.Limit{Bytes: 10, Stop: new(atomic.Bool)}, Text: make([]byte, 6)}
	assert.Nil(t, a.Admit(10, 4))
	assert.False(t, a.Overflowed)
	assert.Same(t, semantics.ErrTooLarge, a.Admit(5, 5))
	assert.True(t, a.Overflowed)
	a.Stop.Store(true)
	assert.Same(t, semantics.ErrStopped, a.Admit(0, 0))
}
