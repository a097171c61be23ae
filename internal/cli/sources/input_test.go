package sources

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
)

func TestProgressAndSamples(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("log", []byte("{}\n{}\n"), 0o600))
	redirected, err := os.Open("log")
	require.NoError(t, err)
	defer redirected.Close() //nolint:errcheck // it is only read
	_, err = redirected.Read(make([]byte, 3))
	require.NoError(t, err)

	for total, o := range map[int64]Options{9: {Stdin: redirected}, -1: {Stdin: strings.NewReader("{}\n")}} {
		set := New([]string{"log", Stdin}, o)
		set.AfterEach = func(bool) {}
		require.NoError(t, set.Stat(nil))
		var seen [][2]int64
		for _, err := range winnow.FromSource(set).Iter(t.Context()) {
			require.NoError(t, err)
			read, of := set.Progress()
			seen = append(seen, [2]int64{read, of})
		}
		assert.Equal(t, [][2]int64{{6, total}, {6, total}, {9, total}}, seen)

		whole, part := set.Sample(100), set.Sample(3)
		rows, err := winnow.FromSource(whole).Count(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 3, rows)
		_, err = winnow.FromSource(part).Count(t.Context())
		require.ErrorIs(t, err, errCut)
		size, isWhole := part.Extent()
		assert.EqualValues(t, 3, size)
		assert.False(t, isWhole)
	}
}

func TestAFileThatComesToAFollowedFolderHasAHead(t *testing.T) {
	t.Chdir(t.TempDir())
	set := New([]string{"."}, Options{IsFollowed: true})
	require.NoError(t, set.Stat(nil))
	require.NoError(t, os.WriteFile("new.log", []byte("a=1\n"), 0o600))
	assert.Equal(t, "a=1\n", string(set.Head("new.log")))
}
