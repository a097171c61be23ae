package sqlite_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/sourcetest"
	"github.com/winnow/winnow/source/sqlite"
)

func TestJSONIndexKeepsTheRowsThatSQLReadsOtherwise(t *testing.T) {
	db, _ := logs(t, 2000)
	exec(t, db, `CREATE INDEX byUser ON logs (json_extract(doc, '$.user.id')); INSERT INTO logs (doc) VALUES
		('{"user.id":7}'), ('{"user":{},"user.id":7}'), ('{"user":[{"id":1},{"id":7}]}'), ('{"user":{"id":[1,7]}}'), ('{"user":{"\u0069d":7}}'), ('{"user.id":8}'), ('{}')`)
	documents := sqlite.JSONColumn(db, "logs", "doc", sqlite.JSONIndex("user.id"))
	for _, filter := range []string{`user.id == 7`, `user.id in [7, "a"]`, `user.id between 6.5 and 7.5`, `user.id >= 7 and user.id <= 7`} {
		assert.Equal(t, `{"count":6}`, trial.Outcome(t, documents, filter+" | count"), filter)
		pushed, plans := physical(t, db, trial.Query(t, documents, filter))
		assert.Equal(t, "filter", pushed, filter)
		assert.NotRegexp(t, `SCAN t(;|$)`, strings.Join(plans, "; "), filter)
	}

	exec(t, db, `INSERT INTO logs (doc) VALUES ('{"tags":["a","b"]}'), ('{"tags":"b"}')`)
	assert.Equal(t, `{"count":2}`, trial.Outcome(t, sqlite.JSONColumn(db, "logs", "doc", sqlite.JSONIndex("tags")), `tags == "b" | count`))
}

func TestATimeInAnotherLayoutIsAnError(t *testing.T) {
	const late = `time >= "2026-03-01T00:01:30Z"`
	refusal := func(stray string) string {
		return fmt.Sprintf(`key "50": UTCTime: the text %q is not a UTC time in the layout`, stray)
	}
	for _, stray := range []string{"2026-03-01 00:00:35-01:00", "2026/03/01 00:01:35", "2026-03-01T00:01:35Z", "2026-03-01 00:01:35.5"} {
		db, table := logs(t, 100)
		exec(t, db, `UPDATE logs SET time = ? WHERE id = 50; DROP INDEX byService`, stray)
		assert.Contains(t, trial.Outcome(t, table, "sort time | select id"), refusal(stray))

		exec(t, db, `DROP INDEX byTime`)
		for _, query := range []string{late, late + " | count", "sort time desc | limit 1"} {
			assert.Contains(t, trial.Outcome(t, table, query), refusal(stray), query)
		}
	}

	for layout, c := range map[string]struct{ format, stray string }{
		time.DateTime: {"%F %T", "2026-03-01T00:00:50Z"}, time.RFC3339: {"%FT%TZ", "2026-03-01 00:00:50"}, time.DateOnly: {"%F", "2026-03-01 00:00:50"},
	} {
		db, _ := logs(t, 100)
		exec(t, db, `UPDATE logs SET time = iif(id = 50, ?, strftime(?, time)); DROP INDEX byTime`, c.stray, c.format)
		table := sqlite.Table(db, "logs", sqlite.UTCTime("time", layout))
		const query = `service == "s1" and time between "2026-03-01T00:00:40Z" and "2026-03-01T00:01:00Z" | count`
		assert.Contains(t, trial.Outcome(t, table, query), refusal(c.stray), layout)

		exec(t, db, `DELETE FROM logs WHERE id = 50`)
		pushed, plans := physical(t, db, trial.Query(t, table, query))
		assert.Equal(t, "filter, count", pushed)
		assert.NotRegexp(t, `SCAN t|\(service=\?\)`, strings.Join(plans, "; "), layout)
	}
}

func TestTiesInTheOrderOfAViewDoNotDependOnThePlan(t *testing.T) {
	db, _ := logs(t, 200)
	exec(t, db, `CREATE VIEW v AS SELECT status, id, latency FROM logs`)
	assert.NoError(t, sourcetest.Test(t.Context(), sqlite.Table(db, "v", sqlite.OrderBy("status")), `latency between 100 and 900`, `latency between 100 and 900 | offset 2 | limit 3`))
}
