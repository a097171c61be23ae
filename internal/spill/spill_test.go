package spill

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newSpace(t *testing.T, maxBytes int64) *Space {
	s := &Space{Dir: t.TempDir(), MaxBytes: maxBytes}
	t.Cleanup(s.Close)
	return s
}

func TestAFileHasNoNameAndIsPrivate(t *testing.T) {
	dir := t.TempDir()
	for _, create := range []func(string) (*os.File, error){Nameless, createAndRemove} {
		file, err := create(dir)
		require.NoError(t, err)
		names, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, names)
		info, err := file.Stat()
		require.NoError(t, err)
		if runtime.GOOS != "windows" {
			assert.Equal(t, fs.FileMode(0o600), info.Mode())
		}
		require.NoError(t, file.Close())
	}
}

func TestTheBoundIsOnWhatIsOpen(t *testing.T) {
	s := newSpace(t, 10)
	first, err := s.Create()
	require.NoError(t, err)
	require.NoError(t, first.WriteAt([]byte("def"), 3))
	require.NoError(t, first.WriteAt([]byte("abc"), 0))
	back := make([]byte, first.Size())
	require.NoError(t, first.ReadAt(back, 0))
	assert.Equal(t, "abcdef", string(back))
	require.ErrorIs(t, first.ReadAt(back, 1), ErrDisk)

	second, err := s.Create()
	require.NoError(t, err)
	require.NoError(t, second.WriteAt([]byte("1234"), 0))
	require.ErrorIs(t, second.WriteAt([]byte("5"), 4), ErrFull)
	first.Close()
	first.Close()
	require.NoError(t, second.WriteAt([]byte("567890"), 4))
	require.ErrorIs(t, second.WriteAt([]byte("!"), 10), ErrFull)
	s.Close()
	assert.ErrorIs(t, second.ReadAt(back, 0), fs.ErrClosed)
}

func TestAFailureNamesTheFolderAndTheCause(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "nowhere")
	_, err := (&Space{Dir: dir}).Create()
	require.ErrorIs(t, err, ErrDisk)
	require.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, fmt.Sprintf("%q", dir))
}

func TestCountsAgreeWithAMap(t *testing.T) {
	const keys = 4000
	for _, filterBytes := range []int{0, 8 << 10} {
		s, dice := newSpace(t, 1<<20), rand.New(rand.NewPCG(1, 2))
		counts, want := s.NewCounts(filterBytes), map[int]int{}
		for round := 1; round <= 40; round++ {
			some := dice.Perm(keys)[:dice.IntN(keys>>dice.IntN(10))]
			require.NoError(t, counts.Set(len(some), func(i int) (string, int) {
				want[some[i]] = round
				return fmt.Sprint(some[i]), round
			}))
			for key := round % 20; key < keys+100; key += 20 {
				got, err := counts.Get(fmt.Sprint(key))
				require.NoError(t, err)
				require.Equal(t, want[key], got)
			}
			require.Less(t, s.used, int64(2*keys*entrySize), "a string that comes again takes no more room")
		}
		counts.Close()
		assert.Empty(t, s.files)
	}
}

func TestCountsReportAFileThatFails(t *testing.T) {
	at := func(i int) (string, int) { return fmt.Sprint(i), 1 }
	require.ErrorIs(t, newSpace(t, 100).NewCounts(0).Set(5000, at), ErrFull)

	s := newSpace(t, 1<<20)
	counts := s.NewCounts(0)
	require.NoError(t, counts.Set(10, at))
	s.Close()
	_, err := counts.Get("1")
	require.ErrorIs(t, err, ErrDisk)
	assert.ErrorIs(t, counts.Set(10, at), ErrDisk)
}
