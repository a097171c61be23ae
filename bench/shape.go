package main

import (
	"fmt"
	"strings"
)

// A shape names the fields of a set that play each part in the queries. No query reads two fields of one object.
type shape struct {
	set     string
	rows    int    // that make 500 MB
	columns string // all of them, for DuckDB

	id           string // unique, and at the top of a row
	label, value string // a string, and the value that a tenth of the rows have
	code         string // an integer, which is at times 500 or more
	measure      string // a number, which is at times over 250
	text, needle string // a string that few rows share, and a part of some
	key          string // with 8 values
	// bulk is the fields that make up most of a row's text, and bulkColumns their columns.
	bulk, bulkColumns string
}

const cdnBulk = "ts: 'VARCHAR', id: 'VARCHAR', client: 'STRUCT(ip VARCHAR, country VARCHAR, asn INTEGER)', " +
	"request: 'STRUCT(method VARCHAR, host VARCHAR, path VARCHAR)', agent: 'VARCHAR'"

var cdn = shape{
	set: "cdn", rows: 1_500_000, columns: cdnBulk + ", pop: 'VARCHAR', status: 'INTEGER', bytes: 'BIGINT', ttfb_ms: 'DOUBLE', cache: 'VARCHAR'",
	id: "id", label: "cache", value: "STALE", code: "status", measure: "ttfb_ms", text: "request.path", needle: "/video/", key: "pop",
	bulk: "id, ts, client.ip, request.host, request.path, agent", bulkColumns: cdnBulk,
}

// column is how DuckDB is told of one field.
func column(path, sqlType string) string {
	keys := strings.Split(path, ".")
	for i := len(keys) - 1; i > 0; i-- {
		sqlType = fmt.Sprintf("STRUCT(%s %s)", keys[i], sqlType)
	}
	return fmt.Sprintf("%s: '%s'", keys[0], sqlType)
}

// spelled fills in the fields of a job. In its SQL, "FROM t" reads just those that the statement names.
func (s shape) spelled(j job) job {
	fields := []struct{ part, path, sqlType string }{
		{"ID", s.id, "VARCHAR"}, {"LABEL", s.label, "VARCHAR"}, {"CODE", s.code, "INTEGER"},
		{"MEASURE", s.measure, "DOUBLE"}, {"TEXT", s.text, "VARCHAR"}, {"KEY", s.key, "VARCHAR"},
	}
	pairs := []string{"VALUE", s.value, "NEEDLE", s.needle, "BULK", s.bulk}
	for _, f := range fields {
		pairs = append(pairs, f.part, f.path)
	}
	names := strings.NewReplacer(pairs...)
	j.query = names.Replace(j.query)
	for i, sql := range j.sql {
		var columns []string
		for _, f := range fields {
			if strings.Contains(sql, f.part) {
				columns = append(columns, column(f.path, f.sqlType))
			}
		}
		j.sql[i] = strings.Replace(names.Replace(sql), "FROM t", "FROM "+typed(strings.Join(columns, ", ")), 1)
	}
	return j
}

func (s shape) numeric() job {
	return s.spelled(job{
		name: "numeric", query: `CODE >= 500 and MEASURE > 250 | count`, agree: ordered("count"),
		sql: []string{"SELECT count(*) AS count FROM t WHERE CODE >= 500 AND MEASURE > 250"},
	})
}

func (s shape) group() job {
	return s.spelled(job{
		name: "group", query: `stats count(), avg(MEASURE) as avg by KEY as key`, agree: unordered("key", "count", "avg"),
		sql: []string{"SELECT KEY AS key, count(*) AS count, avg(MEASURE) AS avg FROM t GROUP BY 1"},
	})
}

// scanJobs are the five workloads that run in flat memory.
func (s shape) scanJobs() []job {
	return []job{s.spelled(job{
		name: "filter", query: `LABEL == "VALUE"`, agree: ordered(s.id),
		sql: []string{"SELECT json FROM " + wholeRows + " WHERE json->>'$.LABEL' = 'VALUE'", "SELECT * FROM " + typed(s.columns) + " WHERE LABEL = 'VALUE'"},
	}), s.numeric(), s.spelled(job{
		name: "substring", query: `TEXT contains "NEEDLE" | count`, agree: ordered("count"),
		sql: []string{
			"SELECT count(*) AS count FROM t WHERE contains(TEXT, 'NEEDLE')",
			"SELECT count(*) AS count FROM " + wholeRows + " WHERE contains(json->>'$.TEXT', 'NEEDLE')",
		},
	}), s.group(), s.spelled(job{
		name: "top", query: `sort MEASURE desc | limit 10`, agree: ordered(s.id),
		sql: []string{
			"SELECT json FROM " + wholeRows + " ORDER BY (json->>'$.MEASURE')::DOUBLE DESC LIMIT 10",
			"SELECT * FROM " + typed(s.columns) + " ORDER BY MEASURE DESC LIMIT 10",
		},
	})}
}

// heavyJobs keep something of every row.
func (s shape) heavyJobs() []job {
	return []job{s.spelled(job{
		name: "a group for each row, then the top 10", query: `stats count(), sum(MEASURE) as sum by ID as id | sort sum desc | limit 10`, agree: ordered("id", "count", "sum"),
		sql: []string{"SELECT ID AS id, count(*) AS count, sum(MEASURE) AS sum FROM t GROUP BY 1 ORDER BY sum DESC LIMIT 10"},
	}), s.spelled(job{
		name: "count_distinct of a unique id", query: `stats count_distinct(ID) as count`, agree: ordered("count"),
		sql: []string{"SELECT count(DISTINCT ID) AS count FROM t"},
	}), s.spelled(job{
		name: "a percentile in 8 groups", query: `stats percentile(MEASURE, 99) as p99 by KEY as key`, agree: unordered("key", "p99"),
		sql: []string{"SELECT KEY AS key, quantile_cont(MEASURE, 0.99) AS p99 FROM t GROUP BY 1"},
	}), s.spelled(job{
		name: "a full sort by the id", query: `sort ID | select ID as id, MEASURE as measure`, agree: hashed("id", "measure"),
		sql: []string{"SELECT ID AS id, MEASURE AS measure FROM t ORDER BY 1"},
	}), s.spelled(job{ // DuckDB's sort is not stable, so the two agree on the keys alone
		name: "a full sort by text with common prefixes", query: `sort TEXT | select TEXT as text, MEASURE as measure`, agree: hashed("text"),
		sql: []string{"SELECT TEXT AS text, MEASURE AS measure FROM t ORDER BY 1"},
	})}
}

// spillJobs keep all or most of every row.
func (s shape) spillJobs() []job {
	return []job{s.spelled(job{
		name: "a sort", query: `sort ID`, agree: hashed(s.id),
		sql: []string{"SELECT json FROM " + wholeRows + " ORDER BY json->>'$.ID'", "SELECT * FROM " + typed(s.columns) + " ORDER BY ID"},
	}), s.spelled(job{
		name: "a group", query: `stats count() as n, max(MEASURE) as most by BULK | stats count(), max(n) as n, max(most) as most`, agree: ordered("count", "n", "most"),
		sql: []string{"SELECT count(*) AS count, max(n) AS n, max(most) AS most FROM (SELECT count(*) AS n, max(MEASURE) AS most FROM " +
			typed(s.bulkColumns+", "+column(s.measure, "DOUBLE")) + " GROUP BY BULK)"},
	})}
}
