package main

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/sample"
)

// writeLog returns the name of a file with so many rows of 100 bytes, each with an id of its own.
func writeLog(t *testing.T, rows int) string {
	if sample.RaceDetector {
		t.Skip("the race detector takes much memory of its own")
	}
	name, text := filepath.Join(t.TempDir(), "log.jsonl"), make([]byte, 0, 100*rows)
	for i := range rows {
		text = fmt.Appendf(text, `{"id":"%090d"}`+"\n", int64(i)*7919%int64(rows))
	}
	require.NoError(t, os.WriteFile(name, text, 0o600))
	return name
}

// after returns the command as a shell would run it after some setting, on a machine of many cores.
func after(t *testing.T, setting string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", setting + ` && exec "$@"`, "sh", os.Args[0]}, args...)...)
	cmd.Env = append(os.Environ(), "RUN_AS_WINNOW=1", "GOMAXPROCS=32")
	return cmd
}

// whileWriting starts a command, and returns its folder in /proc once it has begun to write more than a pipe holds.
func whileWriting(t *testing.T, cmd *exec.Cmd) (proc string) {
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return fmt.Sprint("/proc/", cmd.Process.Pid)
}

func TestItStaysWithinItsBoundAndAKillLeavesNothing(t *testing.T) {
	log := writeLog(t, 400_000)
	for _, query := range [][]string{{"sort id"}, {"count by id"}, {"-o", "csv", "limit 1 by id"}} {
		dir := t.TempDir()
		cmd := after(t, "true", append(query, "--memory", "64MiB", "--temp-dir", dir, log)...)
		proc := whileWriting(t, cmd)

		status, err := os.ReadFile(proc + "/status")
		require.NoError(t, err)
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		kibibytes, err := strconv.Atoi(strings.Fields(peak)[0])
		require.NoError(t, err)
		assert.LessOrEqual(t, kibibytes, 80<<10, query)

		links, _ := filepath.Glob(proc + "/fd/*")
		var targets string
		for _, link := range links {
			target, _ := os.Readlink(link)
			targets += target
		}
		assert.Contains(t, targets, dir, query)
		require.NoError(t, cmd.Process.Kill())
		require.Error(t, cmd.Wait())
		left, err := os.ReadDir(dir)
		require.NoError(t, err)
		assert.Empty(t, left, query)
	}
}

func TestItSpillsUnderUlimit(t *testing.T) {
	out, err := after(t, "ulimit -d 220000", "--memory", "8GiB", "count by id | count", writeLog(t, 400_000)).CombinedOutput()
	require.NoError(t, err, "%.500s", out)
	assert.Contains(t, string(out), ":400000}")
}

// A limit on the size of files fails a write as a full disk does.
func TestAFailedWriteToDiskIsAClearError(t *testing.T) {
	log, dir := writeLog(t, 200_000), t.TempDir()
	for _, query := range [][]string{{"sort id"}, {"count by id"}, {"distinct id | count"}, {"-o", "table", ""}} {
		cmd := after(t, "ulimit -f 100", append(query, "--memory", "64MiB", "--temp-dir", dir, log)...)
		var stderr strings.Builder
		cmd.Stderr = &stderr
		require.EqualError(t, cmd.Run(), "exit status 1", query)
		assert.Contains(t, stderr.String(), fmt.Sprintf("in %q: file too large; make room there, or name another folder with --temp-dir\n", dir))
	}
}
