package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnInputThatIsTheOutputIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("f", []byte("{}\n"), 0o600))
	require.NoError(t, os.Link("f", "link"))
	file, err := os.OpenFile("f", os.O_RDWR|os.O_APPEND, 0)
	require.NoError(t, err)
	defer file.Close() //nolint:errcheck // nothing is written
	for _, args := range [][]string{{"", "f"}, {"", "link"}, {"-F", "", "f"}, {""}} {
		var stderr strings.Builder
		assert.Equal(t, exitFailed, Run(t.Context(), args, file, file, &stderr), args)
		assert.Contains(t, stderr.String(), "is also the output", args)
	}
	text, err := os.ReadFile("f")
	require.NoError(t, err)
	assert.Equal(t, "{}\n", string(text))
}

// The files are large enough for workers, whose rows from before the failure must all count.
func TestTheRowsBeforeAFailureCount(t *testing.T) {
	t.Chdir(t.TempDir())
	var lines strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&lines, "{\"n\":%d}\n", i)
	}
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	require.NoError(t, err)
	_, _ = io.WriteString(zipper, lines.String()) // Flush repeats the error
	require.NoError(t, zipper.Flush())
	array := "[" + strings.ReplaceAll(lines.String(), "\n", ",") + "oops,{}]"
	for name, text := range map[string]string{"cut.gz": packed.String(), "array": array, "whole": lines.String()} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o600))
	}
	for _, workers := range []int{1, 3} {
		for query, want := range map[string]string{
			"count": `{"count":600000}`, "count by n | count == 3 | count": `{"count":200000}`, "sort n desc | limit 3 | stats sum(n)": `{"sum_n":599997}`,
		} {
			var stdout, stderr strings.Builder
			args := []string{"--bad-rows=skip", "--workers", strconv.Itoa(workers), query, "cut.gz", "array", "whole"}
			assert.Equal(t, exitFailed, Run(t.Context(), args, nil, &stdout, &stderr))
			assert.Equal(t, want+"\n", stdout.String(), args)
			assert.Regexp(t, `\Awinnow: reading "cut.gz" at line 200001: unexpected EOF\nwinnow: array:1:\d+: the array of rows is broken.*\n\z`, stderr.String())
		}
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(text []byte) (int, error) { return f(text) }

func TestAFileThatIsRotatedBeforeItsTurnIsReported(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"log.1", "log"} {
		require.NoError(t, os.WriteFile(name, []byte("{}\n"), 0o600))
	}
	rotate := writerFunc(func(text []byte) (int, error) { return len(text), os.Truncate("log", 0) })
	var stderr strings.Builder
	assert.Equal(t, exitFailed, Run(t.Context(), []string{"", "log.1", "log"}, nil, rotate, &stderr))
	assert.Contains(t, stderr.String(), `"log" was rotated`)
}
