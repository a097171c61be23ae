package jsonfile_test

import (
	"context"
	"log"
	"os"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/source/jsonfile"
)

func ExampleOpen() {
	logs := jsonfile.Open([]string{"../../examples/access.jsonl"}) // .gz and .zst files read alike
	err := winnow.FromSource(logs).
		Where(winnow.Ge("http.status", 500)).
		Aggregate(aggregate.Count()).
		WriteJSON(context.Background(), os.Stdout)
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"count":7}
}
