package sqlite_test

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	_ "modernc.org/sqlite"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/sourcetest"
	"github.com/winnow/winnow/source/sqlite"
)

func open(t testing.TB, statements ...string) *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "test.db")+"?_pragma=synchronous(off)&_pragma=journal_mode(wal)")
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	for _, statement := range statements {
		exec(t, db, statement)
	}
	return db
}

func exec(t testing.TB, db *sql.DB, statement string, args ...any) {
	t.Helper()
	_, err := db.Exec(statement, args...)
	require.NoError(t, err, statement)
}

// logs has a table of n requests, with an index on each of latency, time and (service, time).
func logs(t testing.TB, n int) (*sql.DB, source.Source) {
	db := open(t, `CREATE TABLE logs (id INTEGER PRIMARY KEY, time DATETIME, service TEXT, latency REAL, status INT, doc TEXT)`,
		fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
			INSERT INTO logs SELECT i, datetime(1772323200 + i, 'unixepoch'), 's' || (i %% 7), i * 7919 %% 10007 / 2.0, 200 + i %% 4 * 100, json_object('user', json_object('id', i)) FROM n`, n),
		`CREATE INDEX byLatency ON logs (latency); CREATE INDEX byTime ON logs (time); CREATE INDEX byService ON logs (service, time)`)
	return db, sqlite.Table(db, "logs", sqlite.UTCTime("time", time.DateTime))
}

// physical returns what was pushed, and SQLite's plan for each statement.
func physical(t *testing.T, db *sql.DB, q winnow.Query) (pushed string, plans []string) {
	p, err := q.PhysicalPlan(t.Context())
	require.NoError(t, err)
	return p.Pushed.String(), queryPlans(t, db, p.Commands)
}

func queryPlans(t *testing.T, db *sql.DB, commands []source.Command) (plans []string) {
	for _, command := range commands {
		rows, err := db.Query("EXPLAIN QUERY PLAN "+command.Text, command.Args...)
		require.NoError(t, err)
		var details []string
		for rows.Next() {
			var detail string
			require.NoError(t, rows.Scan(new(int), new(int), new(int), &detail))
			details = append(details, detail)
		}
		require.NoError(t, rows.Err())
		plans = append(plans, strings.Join(details, "; "))
	}
	return plans
}

func TestEveryStatementUsesAnIndex(t *testing.T) {
	db, table := logs(t, 2000)
	for _, c := range []struct{ query, pushed, plan string }{
		{`latency > 4990`, "filter", "INDEX byLatency (latency>?)"},
		{`latency > 10 and latency <= 12 | select id`, "filter, fields", "INDEX byLatency (latency>? AND latency<?)"},
		{`latency in [1, 2] or time < "2026-03-01 00:00:05"`, "filter", "MULTI-INDEX OR"},
		{`time >= datetime("2026-03-01T00:30:00Z")`, "filter", "INTEGER PRIMARY KEY (rowid>? AND rowid<?)"},
		{`time >= now-1h | limit 3`, "filter, limit", "INDEX byTime (time>?)"},
		{`latency < 3 and status >= 500`, "filter", "INDEX byLatency (latency<?)"},
		{`latency < 3 and status >= 500 | count`, "filter, count", "INDEX byLatency (latency<?)"},
		{`service == "s1" | count`, "filter, count", "COVERING INDEX byService (service=?)"},
		{`service == "s1" and time > datetime("2026-03-01T00:30:00Z")`, "filter", "INDEX byService (service=? AND time>?)"},
		{`service == "s1" | sort time desc | limit 10`, "filter, sort, limit", "INDEX byService (service=?)"},
		{`time >= "2026-03-01T00:30:00Z" | count`, "filter, count", "INDEX byTime (time>?)"},
		{`id == 7`, "filter", "INTEGER PRIMARY KEY (rowid=?)"},
		{`sort latency desc | offset 20 | limit 10`, "sort, offset, limit", "INDEX byLatency"},
		{`select id, latency as ms | sort ms | limit 10`, "sort, limit, fields", "INDEX byLatency"},
		{`doc matches "7" | sort datetime(time) desc | limit 1`, "sort", "INDEX byTime"},
		{`latency > 4990 | sort service | select id | count`, "filter, count", "COVERING INDEX byLatency"},
	} {
		pushed, plans := physical(t, db, trial.Query(t, table, c.query))
		assert.Equal(t, c.pushed, pushed, c.query)
		assert.Contains(t, plans[len(plans)-1], c.plan, c.query)
		assert.NotRegexp(t, `SCAN t(;|$)|B-TREE FOR ORDER BY;.*LIMIT`, strings.Join(plans, "; "), c.query)
		assert.Equal(t, trial.Outcome(t, source.Func(table.Read), c.query), trial.Outcome(t, table, c.query), c.query)
	}

	_, plans := physical(t, db, trial.Query(t, table, `latency > 1 | limit 5`))
	assert.Equal(t, "SCAN t", plans[len(plans)-1], "the first rows do, so the whole index is not searched")

	exec(t, db, `CREATE INDEX byUser ON logs (json_extract(doc, '$.user.id'))`)
	documents := sqlite.JSONColumn(db, "logs", "doc", sqlite.JSONIndex("user.id"))
	pushed, plans := physical(t, db, trial.Query(t, documents, `user.id == 7 | count`))
	assert.Equal(t, "filter", pushed)
	assert.Contains(t, plans[len(plans)-1], "INDEX byUser")
	pushed, _ = physical(t, db, trial.Query(t, sqlite.JSONColumn(db, "logs", "doc"), `user.id == 7 | count`))
	assert.Equal(t, "nothing", pushed)
}

func TestAStrayTextIsABadRowAndKeepsTheIndex(t *testing.T) {
	db, table := logs(t, 100)
	exec(t, db, `UPDATE logs SET latency = '2026-01-01' WHERE id = 50`)
	const query = `latency > 10 and latency < 12 | count`
	assert.Equal(t, `{"count":0} [bad logs, key "50": latency: cannot order the string "2026-01-01" against the number 10; write a time such as "2026-03-01 13:00" or now-1h]`, trial.Outcome(t, table, query))
	pushed, plans := physical(t, db, trial.Query(t, table, query))
	assert.Equal(t, "filter, fields", pushed)
	assert.Contains(t, plans[len(plans)-2], "INDEX byLatency (latency>? AND latency<?)")
}

func TestALookAlikeIsABadRow(t *testing.T) {
	db := open(t, `CREATE TABLE t (loose, n INT, s TEXT, flag BOOLEAN); CREATE INDEX i ON t (loose);
		INSERT INTO t VALUES (1234, 1234, '1234', 1), ('1234', x'D76DF8', '5', 'true')`)
	for query, badKey := range map[string]int{
		`loose == 1234`: 2, `loose == "1234"`: 1, `n == 1234`: 2, `n == "1234"`: 1, `s == 1234`: 1, `flag == true`: 2, `flag == "true"`: 1,
	} {
		want := fmt.Sprintf(`^\{"count":[01]\} \[bad t, key "%d": \w+: the \w+ \S+ only looks like`, badKey)
		assert.Regexp(t, want, trial.Outcome(t, sqlite.Table(db, "t"), query+" | count"), query)
	}
}

func TestValuesAreWhatIsStored(t *testing.T) {
	db := open(t, `CREATE TABLE t (z INT, on_ BOOLEAN, at DATETIME, b BLOB, twice AS (z * 2))`,
		`INSERT INTO t VALUES (9007199254740993, 1, '2026-03-01 12:00:00', x'61'), (NULL, 2, 5, x''), (1, 0, NULL, NULL)`)
	assert.Equal(t, `{"z":9007199254740993,"on_":true,"at":"2026-03-01 12:00:00","b":"YQ==","twice":18014398509481986} `+
		`{"z":null,"on_":2,"at":5,"b":"","twice":null} {"z":1,"on_":false,"at":null,"b":null,"twice":2}`, trial.Outcome(t, sqlite.Table(db, "T"), ""))
	assert.Equal(t, `{"count":0}`, trial.Outcome(t, sqlite.Table(db, "t"), `Z == 1 or nope == "nope" | count`), "names match exactly")
}

func TestUsersTextStaysText(t *testing.T) {
	const name = `a"; DROP TABLE t; --`
	db := open(t, "CREATE TABLE t (x)", fmt.Sprintf("CREATE TABLE %[1]s (%[1]s)", quote(name)))
	exec(t, db, "INSERT INTO "+quote(name)+" VALUES (?), (2)", "'; DROP TABLE t; --")
	q := winnow.FromSource(sqlite.Table(db, name)).Where(winnow.Eq(winnow.Key(name), "'; DROP TABLE t; --"))
	rows, err := q.Rows(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{{name: "'; DROP TABLE t; --"}}, rows)
	p, err := q.PhysicalPlan(t.Context())
	require.NoError(t, err)
	assert.NotContains(t, p.Commands[0].Text, "'; DROP")
	assert.Equal(t, `{"count":0}`, trial.Outcome(t, sqlite.Table(db, "t"), "count"), "t is still there")
}

func TestHugeConditionsAreLeftToTheEngine(t *testing.T) {
	_, table := logs(t, 50)
	ids, chain, nested := make([]int, 40_000), []winnow.Cond{}, winnow.Eq("id", 1)
	for i := range ids {
		ids[i] = i + 41
	}
	for _, id := range ids[:3000] {
		chain = append(chain, winnow.Eq("id", id))
	}
	for i := range 60 {
		nested = winnow.Or(winnow.Eq("id", i%9+2), winnow.And(winnow.Gt("id", 0), nested))
	}
	for _, c := range []winnow.Cond{winnow.In("id", ids), winnow.In("id", ids[:14_000]), winnow.Or(chain...), nested, winnow.And(winnow.Gt("id", 40), winnow.Lt("id", uint64(1<<63+1)))} {
		count, err := winnow.FromSource(table).Where(c).Count(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 10, count)
	}
}

func TestJSONColumn(t *testing.T) {
	db := open(t, `CREATE TABLE t (k TEXT, n INT, doc, PRIMARY KEY (k, n)) WITHOUT ROWID`,
		`INSERT INTO t VALUES ('a', 1, '{"a": 1}'), ('b', 2, '{"a":NaN}'), ('c', 3, NULL), ('d', 4, jsonb('{"a":1}')), ('e', 5, CAST('{"a":2}' AS BLOB))`)
	assert.Equal(t, `{"a": 1} {"a":2} [bad t, key "b, 2": NaN and Infinity are not JSON; use the Lenient option] `+
		`[bad t, key "c, 3": the column is NULL, not a JSON object] [bad t, key "d, 4": the column holds JSONB, not JSON text: read it through a view with json(column)]`,
		trial.Outcome(t, sqlite.JSONColumn(db, "t", "doc"), ""))
	assert.Equal(t, 3, strings.Count(trial.Outcome(t, sqlite.JSONColumn(db, "t", "doc"), "or()"), "[bad"))
	assert.Equal(t, `{"a": 1} {"a":NaN}`, trial.Outcome(t, sqlite.JSONColumn(db, "t", "doc", sqlite.Input(winnow.Lenient())), "limit 2"))
}

func TestMistakesAreLeftToTheRun(t *testing.T) {
	db, closed := open(t, `CREATE TABLE t (a, doc); INSERT INTO t VALUES ('2026-03-01 12:00:00', '{}')`), open(t)
	require.NoError(t, closed.Close())
	for want, s := range map[string]source.Source{
		`sqlite table "nope": there is no such table`:           sqlite.Table(db, "nope"),
		`"t\x00x": there is no such table`:                      sqlite.Table(db, "t\x00x"),
		"the database is nil":                                   sqlite.Table(nil, "t"),
		"database is closed":                                    sqlite.Table(closed, "t"),
		`there is no column "Doc": the columns are ["a" "doc"]`: sqlite.JSONColumn(db, "t", "Doc"),
		`there is no column "b"`:                                sqlite.Table(db, "t", sqlite.OrderBy("b")),
		"do not sort as text":                                   sqlite.Table(db, "t", sqlite.UTCTime("a", time.RFC3339Nano)),
		`"2026-03-01 12:00:00" is not a UTC time in the layout`: sqlite.Table(db, "t", sqlite.UTCTime("a", time.RFC3339)),
		"are for JSONColumn":                                    sqlite.Table(db, "t", sqlite.JSONIndex("a")),
		"has no JSONIndex":                                      sqlite.JSONColumn(db, "t", "doc", sqlite.UTCTime("a", time.DateTime)),
		"is a number":                                           sqlite.JSONColumn(db, "t", "doc", sqlite.JSONIndex("a[0]")),
		"are for streams":                                       sqlite.JSONColumn(db, "t", "doc", sqlite.Input(winnow.At("a"))),
	} {
		assert.Contains(t, trial.Outcome(t, s, "count"), want)
	}
	assert.Zero(t, db.Stats().InUse)
}

func TestARunIsOneSnapshotAndFreesItsConnection(t *testing.T) {
	db, table := logs(t, 1000)
	scan, err := source.Prepare(t.Context(), table, source.Offer{})
	require.NoError(t, err)
	exec(t, db, `DELETE FROM logs WHERE id > 500`)
	assert.Equal(t, `{"count":1000}`, trial.Outcome(t, scan.Read, "count"))
	scan.Close()

	ctx, cancel := context.WithCancel(t.Context())
	_, err = winnow.FromSource(table).Where(winnow.Func(func(winnow.Row) bool { cancel(); return true })).Rows(ctx)
	require.ErrorIs(t, err, context.Canceled)

	pages := trial.Query(t, table, "sort id desc | select id").Paginate(2)
	for _, want := range []int64{500, 498} {
		page, err := pages.Next(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, page[0]["id"])
	}
	pages.Close()
	assert.Zero(t, db.Stats().InUse)
}

func TestStoppingEarlyKeepsADatabaseInMemory(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	db := exampleDatabase()
	defer func() { _ = db.Close() }()
	exec(t, db, `CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000) SELECT i FROM n`)
	for _, last := range []int64{1, 128, 129, 1000, 3000} {
		for _, cancels := range []bool{false, true} {
			ctx, cancel := context.WithCancel(t.Context())
			want := int64(0)
			for row, err := range winnow.FromSource(sqlite.Table(db, "t")).Iter(ctx) {
				want++
				if err == nil && !assert.Equal(t, want, row["i"]) || want == last && !cancels {
					break
				} else if want == last {
					cancel()
				}
			}
			cancel()
			require.Equal(t, `{"count":3000}`, trial.Outcome(t, sqlite.Table(db, "t"), "count"))
		}
	}
}

func TestAStatementThatFailsLateIsNoShortResult(t *testing.T) {
	db, _ := logs(t, 1000)
	exec(t, db, `CREATE VIEW failing AS SELECT json(iif(id = 900, '{', doc)) AS doc FROM logs`)
	assert.Regexp(t, `^\[error sqlite table "failing": .*malformed JSON`, trial.Outcome(t, sqlite.JSONColumn(db, "failing", "doc"), "count"))
}

func TestSchema(t *testing.T) {
	db := open(t, `CREATE TABLE loose (id INTEGER PRIMARY KEY, name VARCHAR(9) NOT NULL, ok BOOL, at DATETIME, price DECIMAL(9, 2), other,
			state ENUM, wait INTERVAL, place POINT, n INT, day DATETEXT);
		INSERT INTO loose VALUES (1, 'a', 1, '2026-03-01', 1.5, x'00', 'open', '1 day', '(1,2)', 1.5, 5), (2, '2026-03-01', NULL, 5, 'n/a', 1, 3, 2, 0, 'n/a', NULL);
		CREATE TABLE strict (n INT, x REAL, s TEXT, b BLOB, a ANY) STRICT; INSERT INTO strict VALUES (1, 1.5, 'a', x'00', 'a'), (NULL, 1, 5, NULL, 1);
		CREATE VIEW mixed AS SELECT name FROM loose UNION ALL SELECT id FROM loose`)
	for table, c := range map[string]struct{ accepted, refused []string }{
		"loose": {
			[]string{`name contains "a" or name > now`, `at > now or at > 1`, `ok == true`, `other == "x" or other == 1`, `state == "open"`, `wait == "1 day"`, `place contains ","`, `n == 1.5 or n == "n/a"`},
			[]string{`nmae == "a"`, `ok == 1`, `name > 3`, `id == "1"`, `day == 5`, `n == true`},
		},
		"strict": {[]string{`n > 1 or x > 1.5 or s == "a" or b == "AA==" or a == 1 or a == "a"`}, []string{`n == "a"`, `x contains "1"`, `s == 1`, `b == 1`}},
		"mixed":  {[]string{`name == "a" or name == 1`}, []string{`id == 1`}},
	} {
		s, err := sqlite.Schema(t.Context(), db, table)
		require.NoError(t, err)
		check := func(text string) winnow.Query { return trial.Query(t, sqlite.Table(db, table), text).WithSchema(s) }
		assert.NoError(t, check("").CheckRows().WriteJSON(t.Context(), io.Discard), table)
		for _, text := range c.accepted {
			assert.NoError(t, check(text).Err(), text)
		}
		for _, text := range c.refused {
			assert.Error(t, check(text).Err(), text)
		}
	}
	_, err := sqlite.Schema(t.Context(), db, "nope")
	assert.ErrorContains(t, err, "no such table")
}

func TestMemoryStaysFlat(t *testing.T) {
	n := trial.Scaled(100_000)
	db, table := logs(t, n)
	for _, s := range []source.Source{table, sqlite.JSONColumn(db, "logs", "doc")} {
		rows, growth, err := trial.HeapGrowth(t.Context(), winnow.FromSource(s))
		require.NoError(t, err)
		assert.Equal(t, n, rows)
		assert.Less(t, growth, int64(1<<20))
	}
}

func BenchmarkTable(b *testing.B) {
	for _, n := range []int{1000, 200_000} {
		_, table := logs(b, n)
		for _, text := range []string{"latency > 4990", "sort latency desc | limit 10", `service == "s1" | count`, "count by service"} {
			q := trial.Query(b, table, text)
			b.Run(fmt.Sprint(n, "/", text), func(b *testing.B) {
				for b.Loop() {
					require.NoError(b, q.WriteJSON(b.Context(), io.Discard))
				}
			})
		}
	}
}

func TestAPagerOnOneConnection(t *testing.T) {
	for change, want := range map[string]string{
		`SELECT 1`: "[map[id:4] map[id:5] map[id:6]] <nil>",
		`INSERT INTO logs (id, status) VALUES (0, 8)`: "[map[id:0] map[id:4] map[id:5]] <nil>",
		`UPDATE logs SET status = 0 WHERE id = 50`:    "no longer has the rows",
		`UPDATE logs SET status = 50 WHERE id = 3`:    "no longer has the rows",
		`UPDATE logs SET status = 50 WHERE id <= 3`:   "no longer has the rows",
	} {
		db, table := logs(t, 100)
		db.SetMaxOpenConns(1)
		exec(t, db, `UPDATE logs SET status = 2 * id + 1`)
		pages := trial.Query(t, table, "sort status | select id").Paginate(3)
		_, err := pages.Next(t.Context())
		require.NoError(t, err)
		exec(t, db, change)
		assert.Contains(t, fmt.Sprint(pages.Next(t.Context())), want, change)
		total, err := pages.Total(t.Context())
		require.NoError(t, err)
		assert.GreaterOrEqual(t, total, 100)
		pages.Close()
	}
}

func TestTablesOfOtherKinds(t *testing.T) {
	db := open(t, `CREATE TABLE u (name TEXT COLLATE NOCASE); INSERT INTO u VALUES ('bob'), ('Bob'), ('BOB'), ('al');
		CREATE VIEW names AS SELECT DISTINCT name FROM u;
		CREATE VIRTUAL TABLE notes USING fts5(body, n); INSERT INTO notes VALUES ('a b', 2), ('b', 1), ('c', '3'), ('b', NULL)`)
	assert.NoError(t, sourcetest.Test(t.Context(), sqlite.Table(db, "names", sqlite.OrderBy("name")), `name == "Bob"`, `name != "bob" | count`, `name contains "B"`))
	assert.NoError(t, sourcetest.Test(t.Context(), sqlite.Table(db, "notes")))
	pushed, _ := physical(t, db, trial.Query(t, sqlite.Table(db, "notes"), `n == null | limit 1`))
	assert.Equal(t, "filter, limit", pushed)

	path := filepath.Join(t.TempDir(), "wide.db")
	wide, err := sql.Open("sqlite", path+"?_pragma=encoding('UTF-16le')")
	require.NoError(t, err)
	defer func() { _ = wide.Close() }()
	exec(t, wide, `CREATE TABLE t (at TEXT); CREATE INDEX i ON t (at); INSERT INTO t VALUES ('2026-03-01'), ('вчера'), ('2026-03-02'), ('aб'), ('aя')`)
	assert.NoError(t, sourcetest.Test(t.Context(), sqlite.Table(wide, "t", sqlite.UTCTime("at", time.DateOnly)), `at > datetime("2026-03-01") | count`, `at startswith "aб"`))
}

func TestIndexesOfOtherKinds(t *testing.T) {
	db := open(t, `CREATE TABLE t (email TEXT, owner TEXT, gone INT, kind TEXT, n INT, name TEXT);
		CREATE INDEX folded ON t (email COLLATE NOCASE); CREATE INDEX partial ON t (owner) WHERE gone = 0;
		CREATE INDEX pair ON t (kind, n); CREATE INDEX plain ON t (name)`)
	for query, want := range map[string]string{
		`email == "a"`:                 "INDEX folded (email=?)",
		`owner == "a" and gone == 0`:   "INDEX partial (owner=?)",
		`kind in ["a", "b"] and n > 5`: "INDEX pair (kind=? AND n>?)",
		`name startswith "abé"`:        "INDEX plain (name>? AND name<?)",
	} {
		_, plans := physical(t, db, trial.Query(t, sqlite.Table(db, "t"), query))
		assert.Contains(t, plans[len(plans)-1], want, query)
		assert.NotContains(t, strings.Join(plans, "; "), "SCAN t", query)
	}
}

func TestAScanThatFindsNothingStillSeesTheContextEnd(t *testing.T) {
	db := open(t, `CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) SELECT i FROM n`)
	p, err := trial.Query(t, sqlite.Table(db, "t"), "i == 1").PhysicalPlan(t.Context())
	require.NoError(t, err)
	var rows int
	require.NoError(t, db.QueryRow("SELECT count(*) FROM ("+p.Commands[0].Text+")", p.Commands[0].Args...).Scan(&rows))
	assert.Equal(t, 5, rows, "the match, and a row now and then at which the driver looks at the context")
}
