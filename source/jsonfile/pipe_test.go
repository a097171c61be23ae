//go:build unix

package jsonfile_test

import (
	"context"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source/jsonfile"
)

func TestANamedPipeWithNoWriterDoesNotOutlastTheContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	require.NoError(t, syscall.Mkfifo(path, 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	_, err := winnow.FromSource(jsonfile.Open([]string{path})).Count(ctx)
	require.ErrorIs(t, err, context.DeadlineExceeded)

	writer, err := os.OpenFile(path, os.O_RDWR, 0) // lets the goroutine go
	require.NoError(t, err)
	assert.NoError(t, writer.Close())
}
