package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	_ "modernc.org/sqlite"

	"github.com/winnow/winnow/bench/data"
	"github.com/winnow/winnow/source/sqlite"
)

const timeLayout = "2006-01-02T15:04:05.000Z"

// database returns the access set as an ordinary table, with its text in a second one.
func (c config) database() *sql.DB {
	path := c.kept(fmt.Sprintf("access-%d-%d.db", c.seed, c.rows), func(path string) {
		db := must(sql.Open("sqlite", path))
		tx := must(db.Begin())
		must(tx.Exec(`CREATE TABLE documents (doc TEXT);
			CREATE TABLE requests (id INTEGER PRIMARY KEY, time TEXT, level TEXT, service TEXT, message TEXT, status INTEGER, latency_ms REAL, user_id INTEGER)`))
		columns, document := must(tx.Prepare(`INSERT INTO requests VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)`)), must(tx.Prepare(`INSERT INTO documents VALUES (?)`))
		c.eachAccessRow(func(r data.AccessRow, text string) {
			must(columns.Exec(r.Time.UTC().Format(timeLayout), r.Level, r.Service, r.Message, r.HTTP.Status, r.Latency, r.User.ID))
			must(document.Exec(text))
		})
		for _, column := range []string{"time", "service", "latency_ms", "user_id"} {
			must(tx.Exec(fmt.Sprintf(`CREATE INDEX by_%s ON requests (%[1]s)`, column)))
		}
		check(errors.Join(tx.Commit(), db.Close()))
	})
	return must(sql.Open("sqlite", path))
}

// query is how rows are fetched by hand.
func query(db *sql.DB, text string) (found []row) {
	rows := must(db.QueryContext(context.Background(), text))
	names := must(rows.Columns())
	values, fields := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		fields[i] = &values[i]
	}
	for rows.Next() {
		check(rows.Scan(fields...))
		r := make(row, len(names))
		for i, name := range names {
			r[name] = values[i]
		}
		found = append(found, r)
	}
	check(rows.Err())
	return found
}

func sqliteQueries(c config) {
	t := table{config: c, id: "sources/sqlite", title: "SQLite against hand-written SQL", columns: raceColumns}
	db := sync.OnceValue(c.database)
	for _, w := range []struct {
		name, query, sql string
		target           float64
	}{
		{"indexed filter, one value", `latency_ms == 99.5`, `SELECT * FROM requests WHERE latency_ms = 99.5`, 1 / 1.2},
		{"indexed filter, a range", `user_id between 5000 and 6000`, `SELECT * FROM requests WHERE user_id BETWEEN 5000 AND 6000`, 1 / 1.2},
		{"indexed filter, a time range", `time between datetime("2026-03-01T00:10:00Z") and datetime("2026-03-01T00:25:00Z")`,
			`SELECT * FROM requests WHERE time BETWEEN '2026-03-01T00:10:00.000Z' AND '2026-03-01T00:25:00.000Z'`, 1 / 1.2},
		{"top 10", `sort latency_ms desc | limit 10`, `SELECT * FROM requests ORDER BY latency_ms DESC LIMIT 10`, 1 / 1.2},
		{"count", `count`, `SELECT count(*) AS count FROM requests`, 1 / 1.2},
		{"count of a string", `service == "api" | count`, `SELECT count(*) AS count FROM requests WHERE service = 'api'`, 1 / 1.2},
		{"count of a range", `latency_ms > 250 | count`, `SELECT count(*) AS count FROM requests WHERE latency_ms > 250`, 1 / 1.2},
		{"count, no index", `status >= 500 | count`, `SELECT count(*) AS count FROM requests WHERE status >= 500`, 1 / 1.2},
		{"top 10, no index", `sort status desc | limit 10`, `SELECT * FROM requests ORDER BY status DESC LIMIT 10`, 1 / 1.2},
		{"group, in the engine", `count by level`, `SELECT level, count(*) AS count FROM requests GROUP BY level`, 0},
	} {
		t.race(w.name, func() race {
			requests := sqlite.Table(db(), "requests", sqlite.UTCTime("time", timeLayout))
			return race{
				winnow: inProcess("winnow", func() []row { return must(parsed(requests, w.query).Rows(context.Background())) }, inAnyOrder),
				peers:  []contender{inProcess("SQL", func() []row { return query(db(), w.sql) }, inAnyOrder)},
				target: w.target, grace: time.Millisecond,
			}
		})
	}
	t.race("count in a JSON column, no index", func() race {
		documents := sqlite.JSONColumn(db(), "documents", "doc")
		return race{
			winnow: inProcess("winnow", func() []row { return must(parsed(documents, `http.status >= 500 | count`).Rows(context.Background())) }, inAnyOrder),
			peers: []contender{inProcess("SQL", func() []row {
				return query(db(), `SELECT count(*) AS count FROM documents WHERE doc ->> '$.http.status' >= 500`)
			}, inAnyOrder)},
		}
	})
}
