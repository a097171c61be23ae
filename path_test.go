package winnow

import (
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/plan"
)

func resetCache(t *testing.T, size int) {
	t.Cleanup(func() { SetPathCacheSize(defaultCacheSize) })
	ClearCaches()
	SetPathCacheSize(size)
}

func TestWhatIsCached(t *testing.T) {
	for _, c := range []struct {
		reason       string
		size, length int
		want         bool
	}{
		{"a path of 1 KiB", 1, 1024, true},
		{"not a longer one", 1, 1025, false},
		{"nothing at size 0", 0, 1, false},
		{"or below", -1, 1, false},
	} {
		resetCache(t, c.size)
		text := strings.Repeat("a", c.length)
		first := mustParse(t, text)
		assert.Equal(t, c.want, first == mustParse(t, text), c.reason)
		ClearCaches()
		assert.False(t, first == mustParse(t, text), c.reason)
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	resetCache(t, defaultCacheSize)
	for i := range 3000 {
		mustParse(t, strconv.Itoa(i))
	}
	assert.Len(t, cache.fields, 2048)
	SetPathCacheSize(10)
	assert.Len(t, cache.fields, 10)
}

func TestTheCacheIsSafeForConcurrentUse(t *testing.T) {
	resetCache(t, 8)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for i := range 500 {
				text := "a.k" + strconv.Itoa(i%20)
				if f, err := parseField(text); assert.NoError(t, err) {
					assert.Equal(t, text, f.String())
				}
				if i%100 == 0 {
					ClearCaches()
					SetPathCacheSize(8 - i/100)
				}
			}
		})
	}
	group.Wait()
	assert.LessOrEqual(t, len(cache.fields), 4)
}

func mustParse(t *testing.T, text string) plan.Expr {
	t.Helper()
	f, err := parseField(text)
	require.NoError(t, err, text)
	return f
}
