package main

import (
	"slices"
)

// typed turns detection off, or else DuckDB samples the file when it is given a single column.
func typed(columns string) string {
	return "read_ndjson('FILE', records=true, auto_detect=false, columns={" + columns + "})"
}

const (
	wholeRows  = "read_ndjson_objects('FILE')"
	httpColumn = "http: 'STRUCT(status INTEGER)'"
)

// logJobs are the five workloads, on a set whose rows have all these columns.
func logJobs(all string) []job {
	return []job{{
		name: "filter", query: `level == "error"`, agree: ordered("trace_id"),
		sql:    []string{"SELECT json FROM " + wholeRows + " WHERE json->>'level' = 'error'", "SELECT * FROM " + typed(all) + " WHERE level = 'error'"},
		jq:     `inputs | select(.level == "error")`,
		miller: []string{"filter", `$level == "error"`},
	}, {
		name: "numeric", query: `http.status >= 500 and latency_ms > 250 | count`, agree: ordered("count"),
		sql:    []string{"SELECT count(*) AS count FROM " + typed(httpColumn+", latency_ms: 'DOUBLE'") + " WHERE http.status >= 500 AND latency_ms > 250"},
		jq:     `{count: (reduce (inputs | select(.latency_ms > 250 and (.http // {}).status >= 500)) as $row (0; . + 1))}`,
		miller: []string{"filter", `is_present($http) && is_present($latency_ms) && $http["status"] >= 500 && $latency_ms > 250`, "then", "count"},
	}, {
		name: "substring", query: `message contains "timeout" | count`, agree: ordered("count"),
		sql: []string{
			"SELECT count(*) AS count FROM " + typed("message: 'VARCHAR'") + " WHERE contains(message, 'timeout')",
			"SELECT count(*) AS count FROM " + wholeRows + " WHERE contains(json->>'message', 'timeout')",
		},
		jq:     `{count: (reduce (inputs | select(.message | contains("timeout"))) as $row (0; . + 1))}`,
		miller: []string{"filter", `contains($message, "timeout")`, "then", "count"},
	}, {
		name: "group", query: `stats count(), avg(latency_ms) by service`, agree: unordered("service", "count", "avg_latency_ms"),
		sql: []string{"SELECT service, count(*) AS count, avg(latency_ms) AS avg_latency_ms FROM " + typed("service: 'VARCHAR', latency_ms: 'DOUBLE'") + " GROUP BY service"},
		jq: `reduce inputs as $row ({}; .[$row.service] |= ((. // [0, 0, 0]) | if $row.latency_ms then [.[0] + 1, .[1] + 1, .[2] + $row.latency_ms] else [.[0] + 1, .[1], .[2]] end))` +
			` | to_entries[] | {service: .key, count: .value[0], avg_latency_ms: (.value[2] / .value[1])}`,
		miller: []string{
			"stats1", "-a", "count,mean", "-f", "level,latency_ms", "-g", "service",
			"then", "rename", "level_count,count,latency_ms_mean,avg_latency_ms",
		},
	}, {
		name: "top", query: `sort latency_ms desc | limit 10`, agree: ordered("trace_id"),
		sql: []string{
			"SELECT json FROM " + wholeRows + " ORDER BY (json->>'latency_ms')::DOUBLE DESC LIMIT 10",
			"SELECT * FROM " + typed(all) + " ORDER BY latency_ms DESC LIMIT 10",
		},
		jq:     `reduce (inputs | select(.latency_ms)) as $row ([]; if length < 10 or $row.latency_ms > .[-1].latency_ms then (. + [$row] | sort_by(-.latency_ms))[:10] else . end) | .[]`,
		miller: []string{"top", "-n", "10", "-f", "latency_ms", "-a"},
	}}
}

const (
	logColumns    = "time: 'VARCHAR', level: 'VARCHAR', service: 'VARCHAR', message: 'VARCHAR', http: 'STRUCT(method VARCHAR, path VARCHAR, status INTEGER)', latency_ms: 'DOUBLE', trace_id: 'VARCHAR'"
	accessColumns = logColumns + ", user: 'STRUCT(id BIGINT, country VARCHAR)', tags: 'VARCHAR[]'"
	mixedColumns  = accessColumns + ", host: 'VARCHAR', pid: 'INTEGER', cached: 'BOOLEAN', caller: 'VARCHAR', error: 'VARCHAR', bytes: 'INTEGER', region: 'VARCHAR', version: 'VARCHAR', stack: 'VARCHAR'"
	eventsColumns = logColumns + `, "order": 'JSON'`
)

var goListJobs = []job{{
	name: "count", query: `Imports == "unsafe" | stats count(), max(len(GoFiles)) as most`, agree: ordered("count", "most"),
	sql: []string{"SELECT count(*) AS count, max(len(GoFiles)) AS most FROM read_json('FILE', format='unstructured', columns={Imports: 'VARCHAR[]', GoFiles: 'VARCHAR[]'})" +
		" WHERE list_contains(Imports, 'unsafe')"},
	jq: `[inputs | select(any((.Imports // [])[]; . == "unsafe")) | .GoFiles | length] | {count: length, most: max}`,
}}

var goTestJobs = []job{{
	name: "group", query: `count by Package, Action`, agree: unordered("Package", "Action", "count"),
	sql:    []string{"SELECT Package, Action, count(*) AS count FROM " + typed("Package: 'VARCHAR', Action: 'VARCHAR'") + " GROUP BY ALL"},
	jq:     `[inputs | {Package, Action}] | group_by(.)[] | .[0] + {count: length}`,
	miller: []string{"count", "-g", "Package,Action"},
}}

// commands races the winnow command against other commands, each on one warm file.
func commands(c config) {
	// DuckDB gets 500 MB or more, since its start would flatter winnow. The others start at once, and take too long over so much.
	generated := func(set string, large, small int) [2]func() string {
		return [2]func() string{func() string { return c.file(set, c.scaled(large)) }, func() string { return c.file(set, c.scaled(small)) }}
	}
	fromGo := func(name string, args ...string) [2]func() string {
		file := func() string { return c.goOutput(name, args...) }
		return [2]func() string{file, file}
	}
	sets := []struct {
		name   string
		files  [2]func() string // for DuckDB, and for the others
		jobs   []job
		target float64 // against DuckDB
	}{
		{"cdn", generated("cdn", cdn.rows, 0), cdn.scanJobs(), 3},
		{"access", generated("access", largeAccess, 150_000), logJobs(accessColumns), 3},
		{"mixed", generated("mixed", 1_400_000, 150_000), logJobs(mixedColumns), 2},
		{"events", generated("events", 75_000, 3200), logJobs(eventsColumns), 3},
		{"audit", generated("audit", 520_000, 0), auditJobs, 2},
		{"go list", fromGo("go-list.json", "list", "-json", "-deps", "std"), goListJobs, 0},
		{"go test", fromGo("go-test.jsonl", "test", "-json", "-short", "strings", "sort", "bytes", "strconv", "encoding/json"), goTestJobs, 0},
	}
	duckdb := table{config: c, id: "duckdb", title: "Scans against DuckDB", columns: raceColumns}
	others := table{config: c, id: "jq", title: "The command against jq, jaq and Miller", columns: raceColumns}
	for _, set := range sets {
		for _, j := range set.jobs {
			duckdb.race(set.name+" "+j.name, func() race { return c.againstDuckDB(j, set.files[0](), set.target) })
		}
	}
	for _, set := range sets {
		for _, j := range set.jobs {
			if j.jq != "" {
				others.race(set.name+" "+j.name, func() race {
					file := set.files[1]()
					return race{winnow: j.command("winnow", c.winnow(), j.query, file), peers: j.jqLike(file), bytes: sizeOf(file), target: 10}
				})
			}
		}
	}
}

// largeAccess is the rows of the access set that make 500 MB.
const largeAccess = 1_400_000

func (c config) againstDuckDB(j job, file string, target float64, flags ...string) race {
	ours := j.command("winnow", c.winnow(), slices.Concat(flags, []string{j.query, file})...)
	return race{winnow: ours, peers: j.duckDB(file), bytes: sizeOf(file), target: target}
}
