package function

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func init() {
	exampleConstants[[2]string{Window, "size"}] = time.Minute
	hasValueForNull[Window] = true
}

func TestWindowGivesThePane(t *testing.T) {
	const s = time.Second
	assert.Equal(t, `"2026-03-01T12:00:00Z"`, call(t, Window, `"2026-03-01T12:00:59Z"`, time.Minute))
	assert.Equal(t, `"1970-01-01T00:00:14Z"`, call(t, Window, `"1970-01-01T00:00:16Z"`, 10*s, 7*s))
	assert.Equal(t, `"1970-01-01T00:00:17Z"`, call(t, Window, `"1970-01-01T00:00:17Z"`, 10*s, 7*s), "a window ends within the step")
	assert.Equal(t, `"0001-01-01T00:00:00Z"`, call(t, Window, `"0001-01-01T00:00:00Z"`, time.Minute))
	assert.Contains(t, call(t, Window, `"0001-01-01T00:00:00Z"`, time.Minute, s), "before the year 1")
	assert.Contains(t, call(t, Window, `"0001-01-01T00:00:00Z"`, 11*s), "before the year 1")
	assert.Contains(t, call(t, Window, `["2026-03-01"]`, s), "not an array")
	assert.Contains(t, call(t, Window, `null`, s), "no time")
}

func TestWindowRefusesLengthsThatCannotWork(t *testing.T) {
	for want, lengths := range map[string][]any{
		"size of a window must be a duration": {60},
		"step of a window must be a duration": {time.Second, time.Duration(0)},
		"such as 10s, 5m or 7d":               {"1w"},
		"100 years":                           {longestWindow + 1},
		"in no window":                        {time.Second, time.Minute},
		"10001 windows would overlap":         {10_000*time.Second + 1, time.Second},
	} {
		assert.Contains(t, call(t, Window, `0`, lengths...), want)
	}
	assert.NotContains(t, call(t, Window, `"2026-03-01"`, 10_000*time.Second, time.Second), "refused")
}

func TestTheWindowsThatHoldATime(t *testing.T) {
	f, err := window.With([]Argument{{}, {Constant: semantics.Of(10 * time.Second)}, {Constant: semantics.Of(4 * time.Second)}})
	require.NoError(t, err)
	for seconds, want := range map[int64][2]int64{9: {0, 8}, 10: {4, 8}, 12: {4, 12}, -1: {-8, -4}} {
		at := f.Windows.Reader().Apply(semantics.Time(time.Unix(seconds, 0)), nil).Time()
		assert.Equal(t, want, [2]int64{f.Windows.First(at).Unix(), f.Windows.Last(at).Unix()}, seconds)
	}
}
