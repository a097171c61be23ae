package cli

import (
	"bufio"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFollowingAQuietFileEndsWhenTheReaderLeaves(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("log", []byte("{}\n"), 0o600))
	head, stdout, err := os.Pipe()
	require.NoError(t, err)
	go func() {
		_, _ = bufio.NewReader(head).ReadString('\n')
		_ = head.Close()
	}()
	var stderr strings.Builder
	assert.Equal(t, exitBrokenPipe, Run(t.Context(), []string{"-F", "", "log"}, nil, stdout, &stderr))
	assert.Empty(t, stderr.String())
	require.NoError(t, stdout.Close())
}
