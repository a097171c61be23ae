package winnow_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/schema"
)

// BenchmarkValues times reading, testing and writing values, on one worker.
func BenchmarkValues(b *testing.B) {
	for _, size := range []int{1000, 150_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for _, job := range valueJobs(b, size) {
				b.Run(job.name, func(b *testing.B) {
					for b.Loop() {
						require.NoError(b, job.run())
					}
					b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/row")
				})
			}
		})
	}
}

type valueJob struct {
	name string
	run  func() error
}

func valueJobs(t testing.TB, size int) []valueJob {
	structRows, mapRows, lines := sample.Requests(t, size)
	var asStrings, asObjects bytes.Buffer
	for line := range bytes.Lines(lines) {
		require.NoError(t, json.NewEncoder(&asStrings).Encode(winnow.Row{"log": string(line)}))
		fmt.Fprintf(&asObjects, "{\"batch\":[%s]}\n", bytes.TrimSpace(line))
	}
	from := func(data []byte) winnow.Query { return winnow.FromBytes(data).Workers(1) }
	raw, quoted, nested := from(lines), from(asStrings.Bytes()), from(asObjects.Bytes())
	maps, structs := winnow.From(mapRows).Workers(1), winnow.From(structRows).Workers(1)
	write := func(q winnow.Query, text string) func() error {
		q = trial.Apply(t, q, text)
		return func() error { return q.WriteJSON(ctx, io.Discard) }
	}
	rows := func(q winnow.Query) func() error {
		return func() error { _, err := q.Rows(ctx); return err }
	}
	return []valueJob{
		{"contains", write(maps, `message contains "attempts" | count`)},
		{"ignorecase", write(maps, `message contains "TIMEOUT" ignorecase | count`)},
		{"matches", write(raw, `message matches 'timeout after \d+' | count`)},
		{"matches classes", write(raw, `message matches '(?i)\b(signed|logged) (in|out)\b' | count`)},
		{"text rare", write(raw, `text(.) contains "/orders/123" | count`)},
		{"text common", write(raw, `text(.) contains "timeout" ignorecase | count`)},
		{"text of maps", write(maps, `text(.) contains "timeout" | count`)},
		{"json", write(quoted, `json(log).level == "error" | count`)},
		{"json thrice", write(quoted, `select json(log).level, json(log).user, json(log).http.status`)},
		{"any", write(raw, `any(items, qty > 5 and sku startswith "A") | count`)},
		{"array path", write(nested, `batch.level == "error" | count`)},
		{"bucket", write(raw, `select bucket(time, 5m)`)},
		{"sort time", write(raw, `sort time desc | limit 10`)},
		{"select", write(raw, `select service, message, http.status, latency_ms`)},
		{"write maps", write(maps, `offset 0`)},
		{"write structs", write(structs, `offset 0`)},
		{"rows", rows(raw)},
		{"rows of structs", rows(structs)},
		{"collect", func() error { _, err := winnow.Collect[sample.Request](ctx, raw); return err }},
		{"check rows", write(raw.WithSchema(schema.Of[sample.Request]()).CheckRows(), `count`)},
	}
}
