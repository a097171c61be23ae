package window

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheWatermarkFollowsTheSlowestInputThatIsBehind(t *testing.T) {
	w := NewWatermark(5 * time.Second)
	see := func(input string, seconds int64, behind ...string) int64 {
		w.See(time.Unix(seconds, 0), input, slices.Values(behind), 0)
		w.EndBatch()
		return w.At().Unix()
	}
	assert.Negative(t, see("a", 300, "b", "c"), "the others may be of any age")
	assert.Negative(t, see("b", 100, "c", "a"))
	assert.EqualValues(t, 95, see("c", 200, "a", "b"))
	assert.EqualValues(t, 145, see("b", 150, "a", "c"))
	assert.EqualValues(t, 195, see("b", 400, "a", "c"))
	assert.EqualValues(t, 195, see("c", 198, "b"), "it never goes back")
	w.CatchUp()
	assert.EqualValues(t, 395, w.At().Unix())
}
