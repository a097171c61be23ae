package winnow_test

import (
	"bytes"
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
	"github.com/winnow/winnow/schema"
)

var benchQueries = []struct{ name, text string }{
	{"filter", `level == "error" and http.status >= 500 and latency_ms > 100 | count`},
	{"any", `any(items, qty > 5 and sku startswith "A") and time > datetime("2026-03-01") | count`},
	{"ignorecase", `message contains "TIMEOUT" ignorecase | count`},
	{"select", `select service, http.status, latency_ms`},
	{"distinct", `distinct user | count`},
	{"top", `sort latency_ms desc | limit 10`},
	{"latest", `sort time desc | select time, message | limit 10`},
	{"sort", `sort service, latency_ms desc | offset 1 | count`},
	{"search", `search "ord 12" in http.path^2, message | limit 10`},
	{"tag", `tag "slow" when latency_ms > 900, "api" when service == "api", "web" when tags == "web" | count by $tags`},
	{"group", `stats count(), avg(latency_ms) by service`},
	{"many groups", `count by user | count`},
	{"percentile", `stats percentile(latency_ms, 99) by bucket(time, 5m)`},
	{"lower", `count by lower(message)`},
	{"first", `stats first(message) by service`},
	{"tail", `tail 10`},
}

func BenchmarkQuery(b *testing.B) {
	for _, size := range []int{1000, 150_000} {
		structs, maps, lines := sample.Requests(b, size)
		inputs := []struct {
			name  string
			start func() winnow.Query
		}{
			{"maps", func() winnow.Query { return winnow.From(maps) }},
			{"structs", func() winnow.Query { return winnow.From(structs) }},
			{"index", winnow.NewIndex(maps).Query},
			{"bytes", func() winnow.Query { return winnow.FromBytes(lines) }},
			{"reader", func() winnow.Query { return winnow.FromJSON(bytes.NewReader(lines)) }},
		}
		for _, query := range benchQueries {
			steps, err := winnow.Parse(query.text)
			require.NoError(b, err)
			for _, input := range inputs {
				b.Run(fmt.Sprintf("%s/%s/%d", query.name, input.name, size), func(b *testing.B) {
					for b.Loop() {
						require.NoError(b, input.start().Apply(steps).WriteJSON(ctx, io.Discard))
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/row")
				})
			}
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	structs, maps, lines := sample.Requests(b, 1000)
	events, filter := slices.Collect(bytes.Lines(lines)), trial.Compile(b, `level == "error" and http.status >= 500`)
	for name, match := range map[string]func(i int) (bool, error){
		"map":    func(i int) (bool, error) { return filter.Match(maps[i]) },
		"struct": func(i int) (bool, error) { return filter.Match(&structs[i]) },
		"json":   func(i int) (bool, error) { return filter.MatchJSON(events[i]) },
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				if _, err := match(i % len(events)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkTags(b *testing.B) {
	_, _, lines := sample.Requests(b, 1000)
	events := slices.Collect(bytes.Lines(lines))
	for _, when := range []string{`user == #`, `level == "error" and user == #`, `message contains "code #"`, `latency_ms between #.1 and #.2`} {
		for _, count := range []int{1, 10_000} {
			rules := numberedRules(b, when, count)
			b.Run(fmt.Sprintf("build/%s/%d", when, count), func(b *testing.B) {
				for b.Loop() {
					newTagger(b, rules...)
				}
			})
			tagger := newTagger(b, rules...)
			b.Run(fmt.Sprintf("json/%s/%d", when, count), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					if _, err := tagger.TagsJSON(events[i%len(events)]); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkPages(b *testing.B) {
	for _, size := range []int{1000, 150_000} {
		_, maps, lines := sample.Requests(b, size)
		for name, start := range map[string]func() winnow.Query{
			"maps":   func() winnow.Query { return winnow.From(maps) },
			"reader": func() winnow.Query { return winnow.FromJSON(bytes.NewReader(lines)) },
		} {
			for _, text := range []string{`level == "error"`, `sort latency_ms`} {
				for way, run := range map[string]func(winnow.Query){
					"limit": func(q winnow.Query) { _, _ = q.Limit(20).Rows(ctx) },
					"first": func(q winnow.Query) { p := q.Paginate(20); _, _ = p.Next(ctx); p.Close() },
					"rows":  func(q winnow.Query) { _, _ = q.Rows(ctx) },
					"walk":  func(q winnow.Query) { _, _ = trial.AllPages(q.Paginate(20)) },
				} {
					b.Run(fmt.Sprintf("%s/%s/%d/%s", text, name, size, way), func(b *testing.B) {
						for b.Loop() {
							run(trial.Apply(b, start(), text))
						}
					})
				}
			}
		}
	}
}

func TestMatchAllocatesNothing(t *testing.T) {
	if sample.RaceDetector {
		t.Skip("the race detector makes sync.Pool drop things")
	}
	structs, maps, lines := sample.Requests(t, 50)
	events := slices.Collect(bytes.Lines(lines))
	for _, text := range []string{
		`level == "error" or http.status >= 500`,
		`message contains "GUEST" ignorecase or message matches 'time(out)?'`,
		`any(items, qty > 5 and sku startswith "A") or items.qty in [1, 2] or tags[-1] == "web"`,
		`time between now-1h and now or len(tags) > 5 or no.such.field == 1`,
	} {
		filter := trial.Compile(t, text)
		matchAll := func() {
			for i := range events {
				_, errRaw := filter.MatchJSON(events[i])
				_, errMap := filter.Match(maps[i])
				_, errStruct := filter.Match(&structs[i])
				if errRaw != nil || errMap != nil || errStruct != nil {
					t.Fatal(errRaw, errMap, errStruct)
				}
			}
		}
		for range 100 { // a busy pattern builds its automaton, once
			matchAll()
		}
		assert.Zero(t, testing.AllocsPerRun(20, matchAll), text)
	}
}

func TestAllocationsDoNotGrowWithRows(t *testing.T) {
	structs, maps, lines := sample.Requests(t, 5000)
	for _, text := range []string{`level == "error" | count`, `stats avg(latency_ms) by service`, `sort latency_ms | limit 3`} {
		steps, err := winnow.Parse(text)
		require.NoError(t, err)
		for _, q := range []winnow.Query{winnow.From(maps), winnow.From(structs), winnow.FromBytes(lines)} {
			allocations := testing.AllocsPerRun(3, func() { require.NoError(t, q.Apply(steps).Workers(1).WriteJSON(ctx, io.Discard)) })
			assert.Less(t, allocations, 500.0, text)
		}
	}
}

func BenchmarkSchema(b *testing.B) {
	steps, err := winnow.Parse(benchQueries[0].text)
	require.NoError(b, err)
	s := schema.Of[sample.Request]()
	b.Run("check a query", func(b *testing.B) {
		q := winnow.FromBytes(nil).Apply(steps).WithSchema(s)
		for b.Loop() {
			require.NoError(b, q.Err())
		}
	})
	for _, size := range []int{1000, 150_000} {
		_, _, lines := sample.Requests(b, size)
		q := winnow.FromBytes(lines)
		for name, run := range map[string]func() error{
			"check rows": func() error { return q.Apply(steps).WithSchema(s).CheckRows().WriteJSON(ctx, io.Discard) },
			"infer":      func() error { _, err := schema.InferFrom(q.Iter(ctx)); return err },
		} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				b.SetBytes(int64(len(lines)))
				for b.Loop() {
					require.NoError(b, run())
				}
			})
		}
	}
}

func BenchmarkLayouts(b *testing.B) {
	_, _, lines := sample.Requests(b, 60_000)
	rows := strings.Split(strings.TrimSpace(string(lines)), "\n")
	path := filepath.Join(b.TempDir(), "rows")
	run := func(name, text string, option winnow.InputOption) {
		b.Run(name, func(b *testing.B) {
			require.NoError(b, os.WriteFile(path, []byte(text), 0o600))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				file, err := os.Open(path)
				require.NoError(b, err)
				require.NoError(b, trial.Apply(b, winnow.FromJSON(file, option), "latency_ms > 250 | count").SkipBadRows().WriteJSON(ctx, io.Discard))
				require.NoError(b, file.Close())
			}
		})
	}
	for _, name := range slices.Sorted(maps.Keys(trial.Layouts)) {
		run(name, trial.Layouts[name].Write(rows), trial.Layouts[name].Option)
	}
	envelopes := func(size int) string {
		return strings.Repeat(trial.Layouts["envelope"].Write(rows[:size])+"\n", len(rows)/size)
	}
	run("little to scan", strings.Repeat(`{"s":"`+strings.Repeat("x", 4000)+"\"}\n", 10_000), nil)
	run("long rows", envelopes(4000), nil)
	run("short envelopes", envelopes(100), winnow.At("rows"))
}
