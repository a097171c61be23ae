package winnowbeam

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWindowKeySlidesAsItDoesLocally(t *testing.T) {
	j := newJob(t)
	lines := j.lines(`{"t":"2026-03-01T12:00:45Z"}`, `{"t":"2026-03-01T12:00:55Z"}`, `{"t":"2026-03-01T12:01:05Z"}`, `{}`)
	got := j.apply(parse(t, `count by window(t, 1m, 30s) as w | count > 1`), lines)
	require.NoError(t, j.run())
	assert.Equal(t, []string{`{"w":"2026-03-01T12:00:00Z","count":2}`, `{"w":"2026-03-01T12:00:30Z","count":3}`}, got.answer().Rows)
	assert.Equal(t, 1, got.answer().Bad)
}
