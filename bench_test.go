package winnow_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/schema"
)

type request struct {
	Time    time.Time `json:"time"`
	Level   string    `json:"level"`
	Service string    `json:"service"`
	Message string    `json:"message"`
	HTTP    struct {
		Path   string `json:"path"`
		Status int    `json:"status"`
	} `json:"http"`
	Latency float64  `json:"latency_ms"`
	User    int      `json:"user"`
	Tags    []string `json:"tags"`
	Items   []item   `json:"items"`
}

type item struct {
	SKU string `json:"sku"`
	Qty int    `json:"qty"`
}

// requests returns the same rows as structs, as maps and as JSON Lines.
func requests(t testing.TB, n int) (structs []request, maps []winnow.Row, lines []byte) {
	dice := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[dice.IntN(len(from))] }
	structs, maps = make([]request, n), make([]winnow.Row, n)
	for i := range structs {
		r := &structs[i]
		r.Time = time.UnixMilli(1772366400000 + int64(i*50+dice.IntN(500))).UTC()
		r.Level, r.Service = pick("info", "info", "info", "info", "warn", "error"), pick("api", "auth", "billing", "cart", "search")
		r.Message = pick("request completed", "upstream timeout after 3 attempts", `user "guest" signed in`)
		r.HTTP.Path, r.HTTP.Status = fmt.Sprint("/orders/", dice.IntN(1e5)), 200+100*dice.IntN(4)
		r.Latency, r.User = float64(dice.IntN(1e5))/100, dice.IntN(n)
		r.Tags = []string{pick("prod", "staging"), pick("web", "mobile", "canary")}
		r.Items = []item{{pick("A1", "B2"), dice.IntN(9)}, {pick("A3", "C4"), dice.IntN(9)}}
		line, err := json.Marshal(r)
		require.NoError(t, err)
		require.NoError(t, json.Unmarshal(line, &maps[i]))
		lines = append(append(lines, line...), '\n')
	}
	return structs, maps, lines
}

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
}

func BenchmarkQuery(b *testing.B) {
	for _, size := range []int{1000, 150_000} {
		structs, maps, lines := requests(b, size)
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

func compile(t testing.TB, text string) *winnow.Filter {
	cond, err := winnow.ParseCond(text)
	require.NoError(t, err)
	filter, err := winnow.Compile(cond)
	require.NoError(t, err)
	return filter
}

func BenchmarkMatch(b *testing.B) {
	structs, maps, lines := requests(b, 1000)
	events, filter := slices.Collect(bytes.Lines(lines)), compile(b, `level == "error" and http.status >= 500`)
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
	_, _, lines := requests(b, 1000)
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
		_, maps, lines := requests(b, size)
		for name, start := range map[string]func() winnow.Query{
			"maps":   func() winnow.Query { return winnow.From(maps) },
			"reader": func() winnow.Query { return winnow.FromJSON(bytes.NewReader(lines)) },
		} {
			for _, text := range []string{`level == "error"`, `sort latency_ms`} {
				for way, run := range map[string]func(winnow.Query){
					"limit": func(q winnow.Query) { _, _ = q.Limit(20).Rows(ctx) },
					"first": func(q winnow.Query) { p := q.Paginate(20); _, _ = p.Next(ctx); p.Close() },
					"rows":  func(q winnow.Query) { _, _ = q.Rows(ctx) },
					"walk":  func(q winnow.Query) { _, _ = walk(q.Paginate(20)) },
				} {
					b.Run(fmt.Sprintf("%s/%s/%d/%s", text, name, size, way), func(b *testing.B) {
						for b.Loop() {
							run(apply(b, start(), text))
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
	structs, maps, lines := requests(t, 50)
	events := slices.Collect(bytes.Lines(lines))
	for _, text := range []string{
		`level == "error" or http.status >= 500`,
		`message contains "GUEST" ignorecase or message matches 'time(out)?'`,
		`any(items, qty > 5 and sku startswith "A") or items.qty in [1, 2] or tags[-1] == "web"`,
		`time between now-1h and now or len(tags) > 5 or no.such.field == 1`,
	} {
		filter := compile(t, text)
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
	structs, maps, lines := requests(t, 5000)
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
	s := schema.Of[request]()
	b.Run("check a query", func(b *testing.B) {
		q := winnow.FromBytes(nil).Apply(steps).WithSchema(s)
		for b.Loop() {
			require.NoError(b, q.Err())
		}
	})
	for _, size := range []int{1000, 150_000} {
		_, _, lines := requests(b, size)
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
