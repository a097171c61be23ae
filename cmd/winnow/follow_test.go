//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// followAndRewrite returns the command once it has given the row of the file's new text.
func followAndRewrite(t *testing.T, query, text string) *exec.Cmd {
	log := filepath.Join(t.TempDir(), "app.log")
	require.NoError(t, os.WriteFile(log, []byte(`{"n":1}`+"\n"), 0o600))
	cmd := exec.CommandContext(t.Context(), os.Args[0], "--follow", query, log)
	cmd.Env = append(os.Environ(), "RUN_AS_WINNOW=1")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	lines := bufio.NewScanner(stdout)
	require.True(t, lines.Scan())
	file, err := os.OpenFile(log, os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = file.WriteString(text)
	require.NoError(t, err)
	require.NoError(t, file.Close())
	require.True(t, lines.Scan())
	require.Equal(t, `{"n":2}`, lines.Text())
	return cmd
}

const (
	grown     = `{"n":1}` + "\n" + rewritten
	rewritten = `{"n":2}` + "\n"
)

func TestASignalDoesNotHideALoss(t *testing.T) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // else the command would inherit being ignored in the background
	defer signal.Reset(os.Interrupt)
	for _, ending := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		cmd := followAndRewrite(t, "", grown)
		require.NoError(t, cmd.Process.Signal(ending))
		assert.Equal(t, ending, endedBy(t, cmd))

		cmd = followAndRewrite(t, "", rewritten)
		require.NoError(t, cmd.Process.Signal(ending))
		assert.EqualError(t, cmd.Wait(), "exit status 1")
	}
}

func TestALimitDoesNotHideALoss(t *testing.T) {
	assert.NoError(t, followAndRewrite(t, "limit 2", grown).Wait())
	assert.EqualError(t, followAndRewrite(t, "limit 2", rewritten).Wait(), "exit status 1")
}
