package winnow_test

import (
	"bytes"
	"encoding/json"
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
)

// A layout is one way to write rows down.
type layout struct {
	start, gap, end string
	indent          string // of rows that span lines
	option          winnow.InputOption
}

var layouts = map[string]layout{
	"lines":               {gap: "\n"},
	"prefixed lines":      {gap: "\nweb-1 | ", option: winnow.SkipPrefix()},
	"lines among junk":    {gap: "\njunk\n"},
	"objects on one line": {},
	"indented objects":    {gap: "\n", indent: " "},
	"array on one line":   {start: "[", gap: ",", end: "]"},
	"array of lines":      {start: "[\n", gap: ",\n", end: "\n]\n"},
	"indented array":      {start: "[\n ", gap: ",\n ", end: "\n]\n", indent: " "},
	"envelope":            {start: `{"n":1,"rows":[`, gap: ",", end: `],"next":null}`, option: winnow.At("rows")},
}

func (l layout) write(rows []string) string {
	if rows = slices.Clone(rows); l.indent != "" {
		for i, row := range rows {
			var indented bytes.Buffer
			if json.Indent(&indented, []byte(row), l.gap[strings.Index(l.gap, "\n")+1:], l.indent) == nil {
				rows[i] = indented.String()
			}
		}
	}
	return l.start + strings.Join(rows, l.gap) + l.end
}

// The inputs are long enough for workers to guess by what the first rows have shown.
func TestPropertyEveryLayoutHasOneOutcome(t *testing.T) {
	path, names := filepath.Join(t.TempDir(), "rows"), slices.Sorted(maps.Keys(layouts))
	forAll(t, 250, func(sample.Gen) (sample.Query, []any) { return nil, nil }, func(tr trial) error {
		g := tr.gen()
		l, text := layouts[sample.Pick(g, names...)], ""
		for range 1 + g.Rand.IntN(2) {
			var rows []string
			for i := range 60 {
				row := fmt.Sprintf(`{"a":%d,"k":[%s]}`, i, numbered(`{"a":#}`, ",", g.Rand.IntN(1<<g.Rand.IntN(5))))
				if g.Rand.IntN(8) == 0 {
					row = sample.Pick(g, `{"a":"7"}`, `{"a":"7","s":"},{"}`, `{"a":1e999}`, "{\"a\":\n1}", "\n{}", `3`)
				} else if g.Rand.IntN(200) == 0 {
					row = row[:g.Rand.IntN(len(row))]
				}
				rows = append(rows, row)
			}
			text += l.write(rows) + sample.Pick(g, "", "\n")
		}
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		file, err := os.Open(path)
		require.NoError(t, err)
		defer file.Close() //nolint:errcheck // it is only read

		options := []winnow.InputOption{l.option, winnow.MaxRowBytes(200)}
		query := sample.Pick(g, "a > 3", "stats sum(a)", "sort a desc | a > 3", "offset 1 | a > 3 | limit 50")
		want := transcript(t, winnow.FromBytes([]byte(text), options...).Workers(1), query)
		for name, q := range map[string]winnow.Query{
			"bytes":  winnow.FromBytes([]byte(text), options...),
			"file":   winnow.FromJSON(file, options...),
			"stream": winnow.FromJSON(struct{ io.Reader }{strings.NewReader(text)}, options...),
		} {
			workers, size := 1+g.Rand.IntN(3), 10+g.Rand.IntN(200)
			if got := transcript(t, q.Workers(workers).InBatchesOf(size), query); got != want {
				return fmt.Errorf("%s of %q as %s, %d workers, pieces of %d:\n%s\nand not\n%s", query, text, name, workers, size, got, want)
			}
		}
		return nil
	})
}

func TestColumnsOnALongLine(t *testing.T) {
	rows := slices.Repeat([]string{`{"a":1}`}, 1000)
	rows[900] = `{"a":"1"}`
	q := winnow.FromBytes([]byte("\n" + layouts["array on one line"].write(rows))).Workers(2).InBatchesOf(100)
	for _, text := range []string{"a > 0", "sort a | a > 0", "offset 1 | a > 0"} {
		_, err := apply(t, q, text).Count(ctx)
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
		for _, last = range winnow.FromJSON(file).Workers(workers).InBatchesOf(size).Iter(ctx) {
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

func BenchmarkLayouts(b *testing.B) {
	_, _, lines := requests(b, 60_000)
	rows := strings.Split(strings.TrimSpace(string(lines)), "\n")
	path := filepath.Join(b.TempDir(), "rows")
	run := func(name, text string, option winnow.InputOption) {
		b.Run(name, func(b *testing.B) {
			require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				file, err := os.Open(path)
				require.NoError(b, err)
				require.NoError(b, apply(b, winnow.FromJSON(file, option), "latency_ms > 250 | count").SkipBadRows().WriteJSON(ctx, io.Discard))
				require.NoError(b, file.Close())
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(layouts)) {
		run(name, layouts[name].write(rows), layouts[name].option)
	}
	envelopes := func(size int) string {
		return strings.Repeat(layouts["envelope"].write(rows[:size])+"\n", len(rows)/size)
	}
	run("little to scan", strings.Repeat(`{"s":"`+strings.Repeat("x", 4000)+"\"}\n", 10_000), nil)
	run("long rows", envelopes(4000), nil)
	run("short envelopes", envelopes(100), winnow.At("rows"))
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
