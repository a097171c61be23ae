package jsonfile_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/jsonfile"
)

// oneByOne hides the run's own sink, so that each file is read in its turn.
func oneByOne(files source.Source) source.Source {
	return source.Func(func(ctx context.Context, sink source.Sink) error {
		return files.Read(ctx, struct{ source.Sink }{sink})
	})
}

func drawRows(g sample.Gen) (rows []string) {
	for i := range sample.Pick(g, 0, 1, 3, 30, 200) {
		rows = append(rows, fmt.Sprintf(`{"n":%d,"s":"%c%d","o":{"k":[%d]}}`, i, 'a'+g.Rand.IntN(3), g.Rand.IntN(3), g.Rand.IntN(99)))
		if g.Rand.IntN(60) == 0 {
			rows = append(rows, sample.Pick(g, `{"n":"7","s":[]}`, `{"n":`, "oops,", "[", ` {"n":1}`, `{"s":"`+strings.Repeat("long", 100)+`"}`))
		}
	}
	return rows
}

// drawFiles saves files that one option reads. Some are cut short, or missing.
func drawFiles(t *testing.T, g sample.Gen) (names []string, option winnow.InputOption) {
	layout := trial.Layouts[sample.Pick(g, append(slices.Sorted(maps.Keys(trial.Layouts)), "lines", "lines", "lines")...)]
	for i := range 2 + g.Rand.IntN(20) {
		pack := packings[sample.Pick(g, "plain", "plain", "plain", "gzip", "gzip members", "UTF-16LE")]
		if g.Rand.IntN(20) == 0 {
			pack = zstandard
		}
		content := pack(layout.Write(drawRows(g)))
		switch g.Rand.IntN(80) {
		case 0:
			content = content[:len(content)*3/4]
		case 1:
			names = append(names, "missing")
		}
		names = append(names, save(t, fmt.Sprint(i), content))
	}
	if layout.Option == nil {
		return names, sample.Pick(g, nil, nil, nil, winnow.KeepText(), winnow.Logfmt(), winnow.Docker())
	}
	return names, layout.Option
}

func TestPropertyFilesSideBySideReadAsOneByOne(t *testing.T) {
	t.Chdir(t.TempDir())
	queries := []string{
		"", "select $file, $line, s", "n > 25 | limit 9", "n > 5 | select $file, $line | offset 40 | limit 3", "n == 2 | distinct s", "n < 2 | tail 4",
		"stats count(), first(s), last(s), min(s), max_by(s, n), list(o.k), count_distinct(s) by s", "count by $file", "count by $file, $line", "stats last(s), list(o) by n, s",
		"sort s desc, n | select $file, $line, s", "sort o.k[0] | limit 5", "sort s | limit 2 by s", "stats last(s) by window(n, 10s)",
	}
	trial.ForAll(t, 30, func(g sample.Gen) error {
		names, option := drawFiles(t, g)
		files := jsonfile.Open(names, option)
		for range 4 {
			query, workers, size := sample.Pick(g, queries...), 1+g.Rand.IntN(4), sample.Pick(g, 7, 100, 300, 1000, 10_000)
			want := trial.Transcript(t, winnow.FromSource(oneByOne(files)).Workers(1), query)
			got := trial.Transcript(t, trial.InBatchesOf(winnow.FromSource(files).Workers(workers), size), query)
			if got != want {
				return fmt.Errorf("%q on %d workers, in batches of %d:\n%s\nand not\n%s", query, workers, size, got, want)
			}
		}
		return nil
	})
}

func TestRowsThatAreReadAheadKeepTheirText(t *testing.T) {
	t.Chdir(t.TempDir())
	var names []string
	for i := range 12 {
		names = append(names, save(t, fmt.Sprint(i), gzipped(sample.Numbered(fmt.Sprintf(`{"s":"file %d, row %%d"}`, i), "\n", 100))))
	}
	want, err := winnow.FromSource(oneByOne(jsonfile.Open(names))).Rows(t.Context())
	require.NoError(t, err)
	got, err := trial.InBatchesOf(winnow.FromSource(jsonfile.Open(names)).Workers(3), 400).Rows(t.Context())
	require.NoError(t, err)
	assert.Len(t, got, 1200)
	assert.Equal(t, want, got)
}

// saveMany saves more text than a run reads before its workers start.
func saveMany(t *testing.T, files int) (names []string) {
	t.Chdir(t.TempDir())
	packed := gzipped(strings.Repeat(line+"\n", 1000))
	for i := range files {
		names = append(names, save(t, fmt.Sprint(i), packed))
	}
	return names
}

func TestALimitReportsNoFileThatItDidNotNeed(t *testing.T) {
	names := saveMany(t, 10)
	for _, broken := range []string{"missing", save(t, "cut", gzipped("{}")[:12])} {
		q := winnow.FromSource(jsonfile.Open(append(names, broken, names[0]))).Workers(4)
		count, err := q.Limit(10_000).Count(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 10_000, count)
		_, err = q.Limit(10_001).Count(t.Context())
		assert.ErrorContains(t, err, broken)
	}
}

func openFiles(t *testing.T) int {
	open, err := os.ReadDir("/proc/self/fd")
	if err != nil {
		t.Skip("this system does not list the open files")
	}
	return len(open)
}

func TestFewFilesAreOpenAndNoneIsLeft(t *testing.T) {
	const workers = 2
	q := trial.InBatchesOf(winnow.FromSource(jsonfile.Open(saveMany(t, 60))).Workers(workers), 20_000)
	before := openFiles(t)
	for ending, end := range map[string]func(context.CancelFunc) (goesOn bool){
		"break":  func(context.CancelFunc) bool { return false },
		"cancel": func(cancel context.CancelFunc) bool { cancel(); return true },
		"panic":  func(context.CancelFunc) bool { panic("in the caller's loop") },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		rows, last := 0, error(nil)
		loop := func() {
			for _, last = range q.Iter(ctx) {
				if rows++; rows%500 == 0 {
					assert.LessOrEqual(t, openFiles(t), before+4*workers, ending)
				}
				if rows == 20_000 && !end(cancel) {
					break
				}
			}
		}
		if ending == "panic" {
			assert.Panics(t, loop)
		} else {
			loop()
		}
		assert.ErrorIs(t, last, ctx.Err(), ending)
		assert.Equal(t, before, openFiles(t), ending)
		cancel()
	}
}

func TestLargeWindowsTakeTurnsUnderABound(t *testing.T) {
	t.Chdir(t.TempDir())
	names := []string{save(t, "a", gzipped("{}")), save(t, "b", zstandard("{}{}")), save(t, "c", zstandard("{}")), save(t, "d", "{}")}
	q := trial.InBatchesOf(winnow.FromSource(jsonfile.Open(slices.Repeat(names, 5))).Workers(4).MaxHeldBytes(1<<20), 2)
	count, err := q.Count(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 25, count)
}

func TestMemoryStaysFlatOverManyFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	n := trial.Scaled(150_000)
	names := slices.Repeat([]string{save(t, "a", gzipped(strings.Repeat(line+"\n", n)))}, 8)
	rows, growth, err := trial.HeapGrowth(t.Context(), trial.Query(t, jsonfile.Open(names), "select id").Workers(2))
	require.NoError(t, err)
	assert.Equal(t, 8*n, rows)
	assert.Less(t, growth, int64(50<<20))
}
