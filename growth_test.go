package winnow_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

// growing are jobs of size n that could easily cost n squared.
var growing = []struct {
	name         string
	usual        int
	input, query func(n int) string
}{
	{"broken lines", 20_000, func(n int) string { return sample.Numbered(`{"a":#,"b":"cut`, "\n", n) }, fixed("count")},
	{"lines that each open an object", 20_000, func(n int) string { return sample.Numbered(`{"a":`, "\n", n) }, fixed("count")},
	{"lines that each open an array", 20_000, func(n int) string { return sample.Numbered(`[{"a":#},`, "\n", n) }, fixed("count")},
	{"open lines above a long one", 25_000, func(n int) string { // both sizes are past the input at which the read buffer grows
		return strings.Repeat("{\"a\":\n", n/200) + "[" + sample.Numbered("#", ",", 20*n) + "x"
	}, fixed("count")},
	{"cut elements", 5000, func(n int) string { return "[\n" + sample.Numbered(" {},\n {\"a\":[#,", "\n", n) }, fixed("count")},
	{"cut rows that span lines", 5000, func(n int) string { return sample.Numbered("{\n \"a\": [\n  {\n   \"b\": #\n  },", "\n", n) }, fixed("count")},
	{"arrays on one line", 20_000, func(n int) string { return sample.Numbered(`[{"a":#}]`, "", n) + "x" }, fixed("count")},
	{"cut rows between zeros", 20_000, func(n int) string { return sample.Numbered(`{"a":#,"b`, "\x00", n) }, fixed("count")},
	{"one array on one line", 20_000, func(n int) string { return "[" + sample.Numbered(`{"a":#}`, ",", n) + "]" }, fixed("a > 5 | count")},
	{"one array in one row", 20_000, func(n int) string { return `{"a":[` + sample.Numbered(`{"b":#}`, ",", n) + "]}" }, fixed("count by a.b | count")},
	{"wide rows", 2000, wideRows, fixed(`text(.) != "x" | distinct . | count`)},
	{"wide rows, every key selected", 2000, wideRows, func(n int) string { return "select " + sample.Numbered("k#", ",", n) }},
	{"wide rows, selected twice", 2000, wideRows, func(n int) string { return strings.Repeat("select "+sample.Numbered("k#", ",", n)+"|", 2) + "count" }},
	{"a long in list of times", 5000, func(n int) string { return `{"a":[` + sample.Numbered("#", ",", n) + "]}" }, func(n int) string { return "a in [" + sample.Numbered("now-#s", ",", n) + "]" }},
	{"a long in list", 5000, func(n int) string { return sample.Numbered(`{"a":"id#"}`, "\n", n) }, func(n int) string { return "a in [" + sample.Numbered(`"id#"`, ",", n) + "]" }},
	{"distinct paths", 3000, fixed(`{"a":1}`), func(n int) string { return sample.Numbered("a#.b.c == 1", " or ", n) }},
	{"many steps", 1000, fixed(`{"a":1}`), func(n int) string { return sample.Numbered("sort a | limit 9", "|", n) }},
}

func fixed(text string) func(int) string { return func(int) string { return text } }

func wideRows(n int) string { return strings.Repeat("{"+sample.Numbered(`"k#":#`, ",", n)+"}\n", 5) }

func runGrowing(t testing.TB, input, query string) {
	q := winnow.FromJSON(iotest.HalfReader(strings.NewReader(input))).Workers(1).SkipBadRows()
	require.NoError(t, trial.Apply(t, q, query).WriteJSON(ctx, io.Discard))
}

func TestMemoryGrowsLinearly(t *testing.T) {
	for _, job := range growing {
		cost := func(n int) int {
			input, query := job.input(n), job.query(n)
			return trial.Allocated(func() { runGrowing(t, input, query) })
		}
		assert.Less(t, cost(job.usual), 20*cost(job.usual/10), job.name)
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, job := range growing {
		for _, times := range []int{1, 10} {
			input, query := job.input(times*job.usual), job.query(times*job.usual)
			b.Run(fmt.Sprintf("%s/%dx", job.name, times), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					runGrowing(b, input, query)
				}
			})
		}
	}
}

func TestThePathCacheStaysBounded(t *testing.T) {
	winnow.ClearCaches()
	before := trial.LiveHeap()
	for i := range 30_000 {
		_, err := winnow.ParsePath(fmt.Sprintf("a.b%d.%s", i, strings.Repeat("x", i%2000+1)))
		require.NoError(t, err)
	}
	assert.Less(t, trial.LiveHeap()-before, 8*mebibyte)
}
