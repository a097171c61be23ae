//go:build unix

package folder_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/folder"
)

func TestEachFileComesOnceInNaturalOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"logs/a.10", "logs/a.2", "logs/.hidden/x", "logs/b/c", "outside/d"} {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, nil, 0o600))
	}
	for link, target := range map[string]string{"current": "a.2", "loop": ".", "gone": "nothing", "more": "../outside", "null": os.DevNull} {
		require.NoError(t, os.Symlink(target, "logs/"+link))
	}
	assert.Equal(t, []string{"logs/a.2", "logs/a.10", "logs/b/c", "logs/more/d"}, folder.Files("logs/"))
	_, err := folder.Expand(t.TempDir())
	assert.ErrorContains(t, err, "no files")
}
