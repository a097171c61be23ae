package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/bench/data"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/httpjson"
	"github.com/winnow/winnow/source/jsonfile"
	"github.com/winnow/winnow/source/redis"
	"github.com/winnow/winnow/source/sqlite"
)

func sources(c config) {
	sqliteQueries(c)
	var client func() *goredis.Client
	if installed("redis-server") {
		stop := func() {}
		defer func() { stop() }()
		client = sync.OnceValue(func() (client *goredis.Client) {
			client, stop = startRedis(c)
			return client
		})
	}
	redisWindow(c, client)
	wholeScans(c, client)
}

func parsed(s source.Source, text string) winnow.Query {
	return winnow.FromSource(s).Apply(must(winnow.Parse(text)))
}

func (c config) eachAccessLine(visit func([]byte)) {
	file := must(os.Open(c.file("access", c.rows)))
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		visit(lines.Bytes())
	}
	check(lines.Err())
	check(file.Close())
}

func (c config) eachAccessRow(visit func(r data.AccessRow, text string)) {
	c.eachAccessLine(func(line []byte) {
		var r data.AccessRow
		check(json.Unmarshal(line, &r))
		visit(r, string(line))
	})
}

// wholeScans takes every row of each source through the engine. client is nil if there is no Redis.
func wholeScans(c config, client func() *goredis.Client) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/lines" {
			http.ServeFile(w, r, c.file("access", c.rows))
			return
		}
		body, before := bufio.NewWriterSize(w, 64<<10), `{"data":[`
		c.eachAccessLine(func(line []byte) {
			must(body.WriteString(before))
			must(body.Write(line))
			before = ","
		})
		must(body.WriteString("]}"))
		check(body.Flush())
	}))
	defer server.Close()

	t := table{config: c, id: "sources/scan", title: "A whole scan of each source", columns: "source | time | live heap at a tenth | at its most"}
	for _, s := range []struct {
		name    string
		isThere bool
		open    func() source.Source
	}{
		{"file", true, func() source.Source { return jsonfile.Open([]string{c.file("access", c.rows)}) }},
		{"gzip file", true, func() source.Source { return jsonfile.Open([]string{c.gzipped(c.file("access", c.rows))}) }},
		{"zstd file", true, func() source.Source { return jsonfile.Open([]string{c.zstandard(c.file("access", c.rows))}) }},
		{"HTTP, JSON Lines", true, func() source.Source { return httpjson.Get(server.URL + "/lines") }},
		{"HTTP, one envelope", true, func() source.Source { return httpjson.Get(server.URL, httpjson.Input(winnow.At("data"))) }},
		{"SQLite table", true, func() source.Source { return sqlite.Table(c.database(), "requests") }},
		{"SQLite JSON column", true, func() source.Source { return sqlite.JSONColumn(c.database(), "documents", "doc") }},
		{"Redis sorted set", client != nil, func() source.Source { return redis.SortedSet(client(), "log", "n") }},
		{"Redis keys", client != nil, func() source.Source { return redis.Keys(client(), "row:*") }},
	} {
		if !s.isThere {
			t.lacks(s.name, "redis-server")
			continue
		}
		var from source.Source
		if !t.measures(s.name, func() { from = s.open() }) {
			continue
		}
		group := parsed(from, "stats count(), avg(latency_ms) by service")
		times := make([]time.Duration, t.runs)
		for i := range times {
			times[i] = timed(func() { must(group.Rows(context.Background())) })
		}
		growth := heapGrowth(parsed(from, "select service"), c.rows)
		t.row(s.name, brief(median(times)), fmt.Sprintf("%.1f MiB", growth[0]), fmt.Sprintf("%.1f MiB", slices.Max(growth)))
	}
}

// heapGrowth returns by how many MiB the live heap has grown at each tenth of the rows.
func heapGrowth(q winnow.Query, rows int) (growth []float64) {
	live := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	before, seen := live(), 0
	for _, err := range q.Iter(context.Background()) {
		check(err)
		if seen++; seen%(rows/10) == 0 {
			growth = append(growth, live()-before)
		}
	}
	if seen != rows {
		check(fmt.Errorf("the scan gave %d rows of %d", seen, rows))
	}
	return growth
}
