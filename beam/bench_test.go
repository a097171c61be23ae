package winnowbeam

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/stretchr/testify/require"
)

var accessFile = flag.String("access", "", "the `file` of the set access, which the bench module generates")

func init() {
	register.DoFn3x0[string, func(string), func(string, float64)](new(decodeFn))
	register.Emitter2[string, float64]()
	register.Function2x1(larger)
	register.Function2x1(slowestRow)
	register.Function1x0(ignore)
}

func accessLines(b *testing.B) []string {
	if *accessFile == "" {
		b.Skip("it needs -access FILE")
	}
	data, err := os.ReadFile(*accessFile)
	require.NoError(b, err)
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
}

const (
	filterQuery = `level == "error" and http.status >= 500`
	groupQuery  = `stats max(latency_ms) as slowest by service`
)

// decodeFn is the peer: it does filterQuery, or the first half of groupQuery, with encoding/json.
type decodeFn struct{ Typed, Groups bool }

type access struct {
	Level, Service string
	HTTP           struct{ Status float64 }
	Latency        float64 `json:"latency_ms"`
}

func (f *decodeFn) decode(line string) (row access, err error) {
	if f.Typed {
		err = json.Unmarshal([]byte(line), &row)
		return row, err
	}
	var object map[string]any
	err = json.Unmarshal([]byte(line), &object)
	http, _ := object["http"].(map[string]any)
	row.Level, _ = object["level"].(string)
	row.Service, _ = object["service"].(string)
	row.HTTP.Status, _ = http["status"].(float64)
	row.Latency, _ = object["latency_ms"].(float64)
	return row, err
}

func (f *decodeFn) ProcessElement(line string, keep func(string), group func(string, float64)) {
	switch row, err := f.decode(line); {
	case err != nil:
	case f.Groups:
		group(row.Service, row.Latency)
	case row.Level == "error" && row.HTTP.Status >= 500:
		keep(line)
	}
}

func larger(a, b float64) float64 { return max(a, b) }
func ignore(string)               {}

func slowestRow(service string, latency float64) string {
	return fmt.Sprintf(`{"service":%q,"slowest":%v}`, service, latency)
}

func (j job) decode(peer decodeFn, lines beam.PCollection) *outcome {
	rows, latencies := beam.ParDo2(j.Scope, &peer, lines)
	if peer.Groups {
		rows = beam.ParDo(j.Scope, slowestRow, beam.CombinePerKey(j.Scope, larger, latencies))
	}
	return j.collect(rows)
}

// BenchmarkLines feeds one bundle from memory, and so uses one core. A side's own
// time is its pipeline's less that of one that ignores the lines. The sides take
// turns, and the medians are reported.
func BenchmarkLines(b *testing.B) {
	lines := accessLines(b)
	for _, w := range []struct {
		name, query string
		windows     *window.Fn
	}{
		{"filter", filterQuery, nil}, {"group", groupQuery, nil},
		{"fixed", groupQuery, windowings["fixed"]}, {"sliding", groupQuery, windowings["sliding"]},
	} {
		b.Run(w.name, func(b *testing.B) {
			times := map[string][]time.Duration{}
			measure := func(side string, build func(job, beam.PCollection) *outcome) *outcome {
				j := newJob(b)
				input := j.lines(lines...)
				if w.windows != nil {
					input = beam.WindowInto(j.Scope, w.windows, input)
				}
				got := build(j, input)
				runtime.GC()
				started := time.Now()
				require.NoError(b, j.run())
				times[side] = append(times[side], time.Since(started))
				return got
			}
			for b.Loop() {
				measure("feed", func(j job, input beam.PCollection) *outcome {
					beam.ParDo0(j.Scope, ignore, input)
					return nil
				})
				got := measure("winnow", func(j job, input beam.PCollection) *outcome { return j.apply(parse(b, w.query), input) })
				for side, typed := range map[string]bool{"map": false, "struct": true} {
					peer := measure(side, func(j job, input beam.PCollection) *outcome {
						return j.decode(decodeFn{Typed: typed, Groups: w.query == groupQuery}, input)
					})
					require.Equal(b, peer.answer(), got.answer())
				}
			}
			perRow := func(side string) float64 {
				return float64(slices.Sorted(slices.Values(times[side]))[len(times[side])/2]) / float64(len(lines))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(perRow("feed"), "feed-ns/row")
			for _, side := range []string{"winnow", "map", "struct"} {
				b.ReportMetric(perRow(side)-perRow("feed"), side+"-ns/row")
			}
		})
	}
}

// BenchmarkShuffle reports the bytes that one bundle sends to the runner.
func BenchmarkShuffle(b *testing.B) {
	lines := accessLines(b)
	for _, query := range []string{
		`stats count(), avg(latency_ms) by service`,
		`stats count(), avg(latency_ms) by service, http.status, user.country`,
		`stats count(), avg(latency_ms) by bucket(user.id, 10)`,
		`stats percentile(latency_ms, 99) by service`,
		`stats count_distinct(user.id) by service`,
	} {
		for _, rows := range []int{len(lines) / 10, len(lines)} {
			b.Run(fmt.Sprint(query, "/", rows), func(b *testing.B) {
				for b.Loop() {
					j := newJob(b)
					got := j.apply(parse(b, query), j.lines(lines[:rows]...))
					b.ReportMetric(float64(j.shuffled()), "bytes")
					b.ReportMetric(float64(len(got.rows)), "groups")
				}
			})
		}
	}
}
