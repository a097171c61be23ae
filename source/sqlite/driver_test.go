package sqlite_test

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	modernc "modernc.org/sqlite"

	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
	"github.com/winnow/winnow/source/sourcetest"
	"github.com/winnow/winnow/source/sqlite"
)

func TestADriversTimeOptionsChangeNoAnswer(t *testing.T) {
	for _, options := range []string{"", "_texttotime=1", "_texttotime=1&_timezone=UTC&_inttotime=1&_time_format=sqlite"} {
		db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "test.db")+"?_pragma=synchronous(off)&"+options)
		require.NoError(t, err)
		t.Cleanup(func() { _ = db.Close() })
		exec(t, db, `CREATE TABLE "2026-01-01" ("2026-01-02" TEXT PRIMARY KEY, at DATETIME, other) WITHOUT ROWID;
			INSERT INTO "2026-01-01" VALUES ('2026-03-01', '2026-03-01 12:00:00', '=x'), ('2026-03-02T10:00', 1772323200, ''), ('a', NULL, x'61')`)

		table := sqlite.Table(db, "2026-01-01", sqlite.UTCTime("at", time.DateTime))
		assert.Equal(t, `{"2026-01-02":"2026-03-01","at":"2026-03-01 12:00:00","other":"=x"} {"2026-01-02":"2026-03-02T10:00","at":1772323200,"other":""} `+
			`{"2026-01-02":"a","at":null,"other":"YQ=="}`, trial.Outcome(t, table, ""), options)
		assert.NoError(t, sourcetest.Test(t.Context(), table, `["2026-01-02"] == "2026-03-01"`, `at contains " 12" | count`), options)
		assert.Contains(t, trial.Outcome(t, sqlite.JSONColumn(db, "2026-01-01", "at"), ""), `key "2026-03-02T10:00"`, options)
	}
}

// heedless opens connections that ignore the options of a transaction, as those of mattn/go-sqlite3 do.
type heedless string

type heedlessConn struct{ driver.Conn }

func (h heedless) Connect(context.Context) (driver.Conn, error) {
	conn, err := h.Driver().Open(string(h))
	return heedlessConn{conn}, err
}

func (heedless) Driver() driver.Driver { return &modernc.Driver{} }

func (c heedlessConn) BeginTx(ctx context.Context, _ driver.TxOptions) (driver.Tx, error) {
	return c.Conn.(driver.ConnBeginTx).BeginTx(ctx, driver.TxOptions{})
}

func TestARunTakesNoWriteLock(t *testing.T) {
	for _, lock := range []string{"immediate", "exclusive"} {
		db := sql.OpenDB(heedless(filepath.Join(t.TempDir(), "test.db") + "?_pragma=synchronous(off)&_pragma=journal_mode(wal)&_txlock=" + lock))
		t.Cleanup(func() { _ = db.Close() })
		exec(t, db, `CREATE TABLE t AS SELECT 1 AS n`)
		scan, err := source.Prepare(t.Context(), sqlite.Table(db, "t"), source.Offer{})
		require.NoError(t, err)
		_, err = db.Exec(`INSERT INTO t VALUES (2)`)
		assert.NoError(t, err, lock)
		assert.Equal(t, `{"n":1}`, trial.Outcome(t, scan.Read, ""), lock)
		scan.Close()
		assert.Equal(t, `{"n":1} {"n":2}`, trial.Outcome(t, sqlite.Table(db, "t"), ""), "the transaction has ended")
	}
}
