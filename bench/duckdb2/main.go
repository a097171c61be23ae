// Command duckdb2 runs one statement in DuckDB 2.0, which comes as a Go module and not as a command.
// It is a module of its own, since it needs cgo and a large library.
package main

import (
	"database/sql"
	"log"
	"os"

	_ "github.com/duckdb/duckdb-go/v2"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: duckdb2 SQL")
	}
	db, err := sql.Open("duckdb", "")
	if err == nil {
		_, err = db.Exec(os.Args[1])
	}
	if err != nil {
		log.Fatal(err)
	}
}
