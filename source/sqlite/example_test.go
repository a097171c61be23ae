package sqlite_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"time"

	_ "modernc.org/sqlite"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/source/sqlite"
)

func exampleDatabase() *sql.DB {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	db.SetMaxOpenConns(1) // each connection would have a memory of its own
	_, err = db.Exec(`
		CREATE TABLE requests (id INTEGER PRIMARY KEY, time TEXT, ms REAL NOT NULL, detail TEXT) STRICT;
		CREATE INDEX by_time ON requests (time);
		INSERT INTO requests (time, ms, detail) VALUES
			('2026-03-01 11:00:00', 900, '{"tags":["cold"]}'),
			('2026-03-01 12:00:00', 12.5, '{"tags":["warm"]}'),
			('2026-03-01 12:30:00', 250, '{"tags":["cold","retry"]}')`)
	if err != nil {
		log.Fatal(err)
	}
	return db
}

func ExampleTable() {
	ctx, db := context.Background(), exampleDatabase()
	defer func() { _ = db.Close() }()

	q := winnow.FromSource(sqlite.Table(db, "requests", sqlite.UTCTime("time", time.DateTime))).
		Where(winnow.Gt("ms", 100)).
		Sort("time", winnow.Desc).
		Limit(1).
		Select("time", "ms")
	physical, err := q.PhysicalPlan(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(physical.Pushed)
	fmt.Println(physical.Commands[len(physical.Commands)-1].Text)
	fmt.Println(q.Rows(ctx))
	// Output:
	// filter, sort, limit, fields
	// SELECT +t."time", +t."ms", +t."id" FROM "main"."requests" AS t WHERE t."ms" > ? ORDER BY t."time" DESC NULLS LAST, t."id" LIMIT ?
	// [map[ms:250 time:2026-03-01 12:30:00]] <nil>
}

func ExampleJSONColumn() {
	db := exampleDatabase()
	defer func() { _ = db.Close() }()

	err := winnow.FromSource(sqlite.JSONColumn(db, "requests", "detail")).
		Where(winnow.Eq("tags", "retry")).
		WriteJSON(context.Background(), os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"tags":["cold","retry"]}
}
