//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Signals end a process, so these tests start this binary again as the command.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_WINNOW") != "" {
		main()
	}
	m.Run()
}

// start returns the command once it has written a row. Its input stays open.
func start(t *testing.T, input string, args ...string) (cmd *exec.Cmd, stdout io.Closer, stderr *strings.Builder) {
	cmd, stderr = exec.CommandContext(t.Context(), os.Args[0], args...), new(strings.Builder)
	cmd.Env, cmd.Stderr = append(os.Environ(), "RUN_AS_WINNOW=1"), stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	rows, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	go func() { _, _ = io.WriteString(stdin, input) }() // the command may end first
	_, err = bufio.NewReader(rows).ReadString('\n')
	require.NoError(t, err)
	return cmd, rows, stderr
}

func endedBy(t *testing.T, cmd *exec.Cmd) syscall.Signal {
	require.Error(t, cmd.Wait())
	return cmd.ProcessState.Sys().(syscall.WaitStatus).Signal()
}

var moreThanAPipeHolds = strings.Repeat(`{"a":"`+strings.Repeat("x", 1000)+"\"}\n", 2000)

func TestItEndsQuietlyWhenItsReaderLeaves(t *testing.T) {
	cmd, stdout, stderr := start(t, moreThanAPipeHolds, "")
	require.NoError(t, stdout.Close())
	assert.Equal(t, syscall.SIGPIPE, endedBy(t, cmd))
	assert.Empty(t, stderr.String())
}

func TestCtrlCEndsItEvenInAWriteThatIsBlocked(t *testing.T) {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // else the command would inherit being ignored in the background
	defer signal.Reset(os.Interrupt)
	cmd, _, _ := start(t, moreThanAPipeHolds, "--follow", "")
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.Equal(t, syscall.SIGINT, endedBy(t, cmd))
}
