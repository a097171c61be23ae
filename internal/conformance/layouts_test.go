package conformance_test

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// The inputs are long enough for workers to guess by what the first rows have shown.
func TestPropertyEveryLayoutHasOneOutcome(t *testing.T) {
	path, names := filepath.Join(t.TempDir(), "rows"), slices.Sorted(maps.Keys(trial.Layouts))
	trial.ForAllDrawn(t, 250, func(sample.Gen) (sample.Query, []any) { return nil, nil }, func(tr trial.Trial) error {
		g := tr.Gen()
		l, text := trial.Layouts[sample.Pick(g, names...)], ""
		for range 1 + g.Rand.IntN(2) {
			var rows []string
			for i := range 60 {
				row := fmt.Sprintf(`{"a":%d,"k":[%s]}`, i, sample.Numbered(`{"a":#}`, ",", g.Rand.IntN(1<<g.Rand.IntN(5))))
				if g.Rand.IntN(8) == 0 {
					row = sample.Pick(g, `{"a":"7"}`, `{"a":"7","s":"},{"}`, `{"a":1e999}`, "{\"a\":\n1}", "\n{}", `3`)
				} else if g.Rand.IntN(200) == 0 {
					row = row[:g.Rand.IntN(len(row))]
				}
				rows = append(rows, row)
			}
			text += l.Write(rows) + sample.Pick(g, "", "\n")
		}
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		file, err := os.Open(path)
		require.NoError(t, err)
		defer file.Close() //nolint:errcheck // it is only read

		options := []winnow.InputOption{l.Option, winnow.MaxRowBytes(200)}
		query := sample.Pick(g, "a > 3", "stats sum(a)", "sort a desc | a > 3", "offset 1 | a > 3 | limit 50")
		want := trial.Transcript(t, winnow.FromBytes([]byte(text), options...).Workers(1), query)
		for name, q := range map[string]winnow.Query{
			"bytes":  winnow.FromBytes([]byte(text), options...),
			"file":   winnow.FromJSON(file, options...),
			"stream": winnow.FromJSON(struct{ io.Reader }{strings.NewReader(text)}, options...),
		} {
			workers, size := 1+g.Rand.IntN(3), 10+g.Rand.IntN(200)
			if got := trial.Transcript(t, trial.InBatchesOf(q.Workers(workers), size), query); got != want {
				return fmt.Errorf("%s of %q as %s, %d workers, chunks of %d:\n%s\nand not\n%s", query, text, name, workers, size, got, want)
			}
		}
		return nil
	})
}

func TestColumnsOnALongLine(t *testing.T) {
	rows := slices.Repeat([]string{`{"a":1}`}, 1000)
	rows[900] = `{"a":"1"}`
	q := trial.InBatchesOf(winnow.FromBytes([]byte("\n"+trial.Layouts["array on one line"].Write(rows))).Workers(2), 100)
	for _, text := range []string{"a > 0", "sort a | a > 0", "offset 1 | a > 0"} {
		_, err := trial.Apply(t, q, text).Count(ctx)
		var bad *winnow.RowError
		require.ErrorAs(t, err, &bad)
		assert.Equal(t, []int{2, 2 + 900*len(`{"a":1},`)}, []int{bad.Line, bad.Column}, text)
	}
}

func TestAFileThatChangesWhileItIsRead(t *testing.T) {
	const rows = 1000
	text, path := strings.Repeat("{\"a\":1}\n", rows), filepath.Join(t.TempDir(), "rows")
	read := func(workers, size int, newText string) (n int, last error) {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		file, err := os.OpenFile(path, os.O_RDWR, 0)
		require.NoError(t, err)
		defer file.Close() //nolint:errcheck // nothing depends on it
		_, err = file.Seek(int64(len(text)/2), io.SeekStart)
		require.NoError(t, err)
		for _, last = range trial.InBatchesOf(winnow.FromJSON(file).Workers(workers), size).Iter(ctx) {
			if n++; n == 1 {
				require.NoError(t, file.Truncate(int64(len(newText))))
				_, err = file.WriteAt([]byte(newText), 0)
				require.NoError(t, err)
			}
		}
		return n, last
	}
	for _, way := range [][2]int{{1, 50}, {3, 50}, {1, 100}, {3, 100}} { // at 50, the rows count as long
		workers, size := way[0], way[1]
		n, err := read(workers, size, text+text)
		require.NoError(t, err)
		assert.Equal(t, rows/2+rows, n, "from where it stood to its new end")
		_, err = read(workers, size, text[:len(text)*3/4])
		assert.ErrorContains(t, err, "the file has become shorter")
		n, err = read(workers, size, strings.ToUpper(text+text))
		assert.ErrorContains(t, err, "the file was truncated or rewritten while it was being read")
		assert.Less(t, n, rows/2)
	}
}

func TestAWrappedFileThatShrinksIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rows")
	require.NoError(t, os.WriteFile(path, []byte(strings.Repeat("{\"a\":1}\n", 10_000)), 0o600))
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close() //nolint:errcheck // nothing depends on it
	var last error
	for _, last = range winnow.FromJSON(struct{ *os.File }{file}).Workers(1).Iter(ctx) {
		require.NoError(t, os.Truncate(path, 40_000))
	}
	assert.ErrorContains(t, last, "the file has become shorter")
}
