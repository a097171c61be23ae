package cli

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// ran returns all that a run shows: its rows, its messages and its exit status.
func ran(t *testing.T, args ...string) string {
	var stdout, stderr strings.Builder
	status := Run(t.Context(), args, strings.NewReader(`{"id":"stdin"}`), &stdout, &stderr)
	return fmt.Sprint(stdout.String(), stderr.String(), status)
}

// filler is more than a run reads before it starts its workers, or passes over any line.
var filler = strings.Repeat(`{"id":"filler","message":"neither short nor long, as they go"}`+"\n", 10_000)

func TestManyFilesGiveTheirMessagesInOrder(t *testing.T) {
	t.Chdir(t.TempDir())
	var names []string
	for i := range 20 {
		text := []string{filler + `{"id":"last"}`, "{}\noops\n", "\x1F\x8B\x08", "", "a,b\n1,2\n3,4\n", `[{"id":1},oops,` + filler}[i%6]
		names = append(names, fmt.Sprint(i))
		require.NoError(t, os.WriteFile(names[i], []byte(text), 0o600))
	}
	args := append([]string{"--max-warnings=0", `id != "filler" | select $file, $line`}, append(names, "-", "0", "2")...)
	alone := ran(t, append([]string{"--workers=1"}, args...)...)
	assert.Regexp(t, `(?s)"18","\$line":10001}.*"stdin".*winnow: 1:2: .*reading "2".*4 looks like CSV.*winnow: 5:1:.*winnow: 7:2: .*1\z`, alone)
	assert.Equal(t, alone, ran(t, append([]string{"--workers=4"}, args...)...))
	assert.Equal(t, `{"id":"last"}`+"\n0", ran(t, append([]string{"--workers=4", `id == "last" | limit 1`}, names...)...))
}

func TestAFileThatFailsAmongLongRowsLeavesTheNextToBeRead(t *testing.T) {
	t.Chdir(t.TempDir())
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte(strings.Repeat(`{"id":"`+strings.Repeat("long", 25_000)+`"}`+"\n", 10)))
	require.NoError(t, err)
	require.NoError(t, w.Flush()) // with no Close, it is cut
	require.NoError(t, os.WriteFile("cut", packed.Bytes(), 0o600))
	require.NoError(t, os.WriteFile("next", []byte("{}\n"), 0o600))
	for _, workers := range []string{"1", "4"} {
		assert.Regexp(t, `(?s)^{"count":11}\n.*reading "cut" at line 11.*1\z`, ran(t, "--workers", workers, "count", "cut", "next"))
	}
}

func TestSkippingLeavesTheHintsAndTheContextTrue(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("f", []byte(filler+`{"late":1}`+"\n"+filler+`{"id":"needle"}`+"\n"+filler), 0o600))
	for _, args := range [][]string{
		{`id == "needle" | select $line`}, {`"NEEDLE"`}, {`id == "needle" and late == null`}, {`id == "needle" and lost == null`},
		{`id == "Needle"`}, {"-C1", `id == "needle"`},
	} {
		assert.Equal(t, ran(t, append(args, "f")...), ran(t, append(args, "f", "--bad-rows=skip")...), args)
	}
}
