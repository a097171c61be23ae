package sqlite_test

import (
	"database/sql"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/sourcetest"
	"github.com/winnow/winnow/source/sqlite"
)

var (
	awkwardNames = []string{`a"; DROP TABLE t; --`, "a.b", "x y", "é", "?", "order", "rowid", "_ROWID_", "t", "0", "[a]", "'", "true"}
	types        = []string{"INTEGER", "REAL", "TEXT", "TEXT COLLATE NOCASE", "TEXT COLLATE RTRIM", "NUMERIC", "BLOB", "", "BOOLEAN", "DATETIME"}

	numbers = []any{0, 1, 1, 2, 5, 9, 10, -3, 0.5, 2.0, 1.0, math.Copysign(0, -1), 1e300, math.Inf(1), int64(1<<53 + 1), float64(1 << 53), int64(math.MaxInt64), float64(1 << 63), int64(math.MinInt64), 1234}
	texts   = []any{"", "a", "A", "a ", "ab", "é", "10", "9", "1.0", " 5", "info", "a\x00b", "\xff", "2026-03-01", "2026-03-01T01:00:00+02:00", "%", "YQ==", "true", "1", "0.5", "900ms"}
	blobs   = []any{[]byte{}, []byte("a"), []byte("10"), []byte("\x8A\x77\xE8"), []byte("\xD7\x6D\xF8"), []byte("\xB6\xBB\x9E")} // 1234 and true in base64
	layouts = []string{time.DateTime, time.RFC3339, time.DateOnly, "2006-01-02T15:04:05.000Z", "2006/01/02 15:04 MST"}
)

func quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// valueGenerator returns how the values of one column are drawn: mostly of one kind, and in some columns of any.
func valueGenerator(g sample.Gen, usual func() any) func() any {
	strays := sample.Pick(g, nil, nil, texts, blobs, numbers)
	return func() any {
		switch n := g.Rand.IntN(10); {
		case n == 0:
			return nil
		case n == 1 && strays != nil:
			return sample.Pick(g, strays...)
		}
		return usual()
	}
}

func drawTime(g sample.Gen, layout string) string {
	return time.Date(2026, 3, 1+g.Rand.IntN(2), 12, 0, g.Rand.IntN(3), g.Rand.IntN(3)*250e6, time.UTC).Format(layout)
}

// drawTable makes a table or view named t, and returns the options that are true of it.
func drawTable(t *testing.T, g sample.Gen, db *sql.DB) (options []sqlite.Option) {
	kind := sample.Pick(g, "plain", "plain", "rowid alias", "strict", "without rowid", "view", "ordered view", "ordered")
	columns, draws := []string{"id"}, []func() any{nil}
	definitions := []string{"id " + map[string]string{"rowid alias": "INTEGER PRIMARY KEY", "without rowid": "INT PRIMARY KEY DESC", "strict": "INT"}[kind]}
	names := len(awkwardNames)
	if strings.HasSuffix(kind, "view") {
		names-- // a view renames a column called true
	}
	for _, i := range g.Rand.Perm(names)[:3] {
		declared, pool := sample.Pick(g, types...), sample.Pick(g, numbers, numbers[:8], numbers[:3], texts)
		draw := valueGenerator(g, func() any { return sample.Pick(g, pool...) })
		if layout := sample.Pick(g, layouts...); declared == "DATETIME" {
			draw = func() any {
				return sample.Pick[any](g, drawTime(g, layout), drawTime(g, layout), drawTime(g, layout), nil)
			}
			if g.Rand.IntN(3) == 0 {
				draw = func() any { return sample.Pick[any](g, drawTime(g, layout), "", "soon", 1772366400, []byte("a")) }
			}
			options = append(options, sqlite.UTCTime(awkwardNames[i], layout))
		}
		if kind == "strict" && declared == "REAL" {
			draw = func() any { return sample.Pick(g, numbers...) }
		} else if kind == "strict" {
			declared = "ANY"
		}
		columns, draws, definitions = append(columns, quote(awkwardNames[i])), append(draws, draw), append(definitions, quote(awkwardNames[i])+" "+declared)
	}
	name := "t"
	if strings.HasSuffix(kind, "view") {
		name = "stored"
	}
	exec(t, db, fmt.Sprintf("CREATE TABLE %s (%s) %s", name, strings.Join(definitions, ", "), map[string]string{"strict": "STRICT", "without rowid": "WITHOUT ROWID"}[kind]))
	for _, id := range g.Rand.Perm(25) {
		exec(t, db, "INSERT INTO "+name+" VALUES (?, ?, ?, ?)", id-5, draws[1](), draws[2](), draws[3]())
	}
	for i := range g.Rand.IntN(4) {
		exec(t, db, fmt.Sprintf("CREATE INDEX i%d ON %s (%s %s %s)", i, name, sample.Pick(g, columns...), sample.Pick(g, "", "", "DESC", "COLLATE NOCASE"), sample.Pick(g, "", ", "+sample.Pick(g, columns...))))
	}
	if name == "stored" {
		// The second half has other affinities, and no times.
		more := ""
		if options == nil {
			more = fmt.Sprintf("UNION ALL SELECT id + 100, %s, %s, %s FROM stored WHERE id > 10", columns[2], columns[3], columns[1])
		}
		exec(t, db, "CREATE VIEW t AS SELECT * FROM stored "+sample.Pick(g, "", more))
	}
	if strings.HasPrefix(kind, "ordered") {
		options = append(options, sqlite.OrderBy("id"))
	}
	return options
}

func TestPropertyPushdownKeepsTheAnswersOfATable(t *testing.T) {
	trial.ForAll(t, 25, func(g sample.Gen) error {
		db := open(t)
		defer func() { _ = db.Close() }()
		if err := sourcetest.Test(t.Context(), sqlite.Table(db, "t", drawTable(t, g, db)...)); err != nil {
			return fmt.Errorf("%w\n%s", err, trial.Outcome(t, sqlite.Table(db, "sqlite_master"), "select sql"))
		}
		return nil
	})
}

func TestPropertyPushdownKeepsTheAnswersOfAJSONColumn(t *testing.T) {
	trial.ForAll(t, 10, func(g sample.Gen) error {
		db := open(t, "CREATE TABLE t (doc)", "CREATE INDEX byN ON t (json_extract(doc, '$.n'))")
		defer func() { _ = db.Close() }()
		layout := sample.Pick(g, layouts...)
		options := []sqlite.Option{sqlite.JSONIndex("n"), sqlite.JSONIndex(`u["it's.x"]`), sqlite.JSONIndex("p.q"), sqlite.JSONIndex("at"), sqlite.UTCTime("at", layout)}
		scalar := func() any {
			return sample.Pick[any](g, nil, true, false, 1, 0, "1", "true", "a", "A", "[1]", "a\x00b", g.Number())
		}
		for range 30 {
			row := map[string]any{"n": g.Number(), "u": map[string]any{"it's.x": scalar()}, "at": drawTime(g, layout), "v": g.Value()}
			switch g.Rand.IntN(8) {
			case 0:
				row["n"] = []any{g.Number(), g.Number()}
			case 1:
				row["u"] = []any{row["u"], map[string]any{"it's.x": scalar()}}
			case 2:
				row[sample.Pick(g, "p.q", "p")] = sample.Pick[any](g, 1, map[string]any{"q": scalar()})
			}
			delete(row, sample.Pick(g, "n", "u", "at", "", "", ""))
			exec(t, db, "INSERT INTO t VALUES (?)", sample.Text(row))
		}
		if g.Rand.IntN(3) == 0 {
			options = nil
			exec(t, db, `DROP INDEX byN; INSERT INTO t VALUES (NULL), (5), ('{"n":'), ('{n:1}'), ('{"n":1,"n":[2]}'), (x'7B7D')`)
		}
		return sourcetest.Test(t.Context(), sqlite.JSONColumn(db, "t", "doc", options...), append(trial.Queries(g, 30), "p.q == 1", "p.q > 0", "p.q == null")...)
	})
}
