package sqlite_test

import (
	"context"
	"database/sql"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/sqlite"
)

func TestPropertyScrollGivesTheSortedRowsOfATable(t *testing.T) {
	trial.ForAll(t, 40, func(g sample.Gen) error {
		db := open(t)
		defer func() { _ = db.Close() }()
		table := sqlite.Table(db, "t", drawTable(t, g, db)...)
		first, err := winnow.FromSource(table).First(t.Context())
		require.NoError(t, err)
		var keys []string
		for _, name := range append(awkwardNames, "id") {
			if _, ok := first[name]; ok {
				keys = append(keys, fmt.Sprintf("[%q]", name))
			}
		}
		for range 8 {
			text := sample.Pick(g, "", "", "id > 3 | ", "id % 2 == 0 | ") + "sort "
			for i := range 1 + g.Rand.IntN(2) {
				text += []string{"", ", "}[i] + sample.Pick(g, keys...) + sample.Pick(g, "", " desc") + sample.Pick(g, "", " nulls first")
			}
			want := trial.Run(trial.Query(t, source.Func(table.Read), text+", id"))
			got, err := trial.Scrolled(trial.Query(t, table, text), "id", 1+g.Rand.IntN(6))
			if err != nil || fmt.Sprint(got) != fmt.Sprint(want.Rows) {
				return fmt.Errorf("%s gives\n%v, %w\nand not\n%v\n%s", text, got, err, want, trial.Outcome(t, sqlite.Table(db, "sqlite_master"), "select sql"))
			}
		}
		return nil
	})
}

func TestIndexedTextIsSortedInSQLUnlessItMaySpellATime(t *testing.T) {
	for _, k := range []struct {
		text     any
		isPushed bool
	}{
		{"Sunil", true}, {"0f8fad5b-d9cb-469f-a165-70867728950e", true}, {"é", true}, {"a\x00b", true}, {"\xff", true}, {"", true}, {nil, true},
		{[]byte("b"), false}, {"2026-03-01T01:00:00+02:00", false}, {"2026/03/01", false}, {"01/Mar/2026:12:00:00 +0000", false},
		{"20260301T120000Z", false}, {"/Date(0)/", false}, {"Sun, 01 Mar 2026 12:00:00 GMT", false}, {"sUN, 01 Mar 2026 12:00:00 GMT", false},
	} {
		db := open(t, "CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE); CREATE INDEX byName ON t (name COLLATE BINARY)")
		exec(t, db, "INSERT INTO t (name) VALUES ('a'), (?), ('B'), ('1'), ('3'), ('a'), (NULL)", k.text)
		table := sqlite.Table(db, "t")
		pushed, _ := physical(t, db, winnow.FromSource(table).Sort("name"))
		assert.Equal(t, k.isPushed, pushed == "sort", k.text)
		got, err := trial.Scrolled(winnow.FromSource(table).Sort("name"), "id", 1)
		require.NoError(t, err)
		assert.Equal(t, trial.Run(winnow.FromSource(source.Func(table.Read)).Sort("name")).Rows, got, k.text)
	}
}

func TestTextInUTF16IsSortedByTheEngine(t *testing.T) {
	db, err := sql.Open("sqlite", ":memory:")
	require.NoError(t, err)
	defer func() { _ = db.Close() }()
	db.SetMaxOpenConns(1)
	exec(t, db, "PRAGMA encoding = 'UTF-16le'; CREATE TABLE t (name TEXT UNIQUE); INSERT INTO t VALUES ('Ā'), ('b')")
	rows, err := winnow.FromSource(sqlite.Table(db, "t")).Sort("name").Rows(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{{"name": "b"}, {"name": "Ā"}}, rows)
}

// A recorder keeps the commands of the latest run.
type recorder struct {
	source.Source
	commands []source.Command
}

func (r *recorder) Prepare(ctx context.Context, offer source.Offer) (source.Scan, error) {
	scan, err := source.Prepare(ctx, r.Source, offer)
	r.commands = scan.Commands
	return scan, err
}

func TestEveryPageUsesAnIndex(t *testing.T) {
	db, table := logs(t, 2000)
	for _, sort := range []string{"id desc", "latency", "latency desc nulls first", "time desc", "service, time"} {
		r := &recorder{Source: table}
		q := trial.Apply(t, winnow.FromSource(r).Where(winnow.Ne("status", 500)).Expose("id", "latency", "time", "service"), "sort "+sort)
		token := ""
		for range 3 {
			rows, next, err := q.Scroll(t.Context(), "id", token, 20)
			require.NoError(t, err)
			assert.Len(t, rows, 20)
			assert.Contains(t, r.commands[len(r.commands)-1].Text, "LIMIT", sort)
			for i, details := range queryPlans(t, db, r.commands) {
				assert.NotContains(t, details, "B-TREE FOR ORDER BY", r.commands[i].Text)
				if token != "" {
					assert.NotContains(t, details, "SCAN t", r.commands[i].Text)
				}
			}
			token = next
		}
	}
}

func BenchmarkScroll(b *testing.B) {
	db, table := logs(b, 150_000)
	exec(b, db, "UPDATE logs SET doc = 'user ' || (id * 7919 % 50001); CREATE INDEX byDoc ON logs (doc)")
	view := winnow.FromSource(table).Where(winnow.Ne("status", 500)).Expose("id", "latency", "time", "doc")
	trial.BenchmarkPages(b, view, "id", "latency desc", "time", "doc")
}
