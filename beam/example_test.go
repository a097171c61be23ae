package winnowbeam_test

import (
	"context"
	"fmt"
	"log"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"

	"github.com/winnow/winnow"
	winnowbeam "github.com/winnow/winnow/beam"
)

func init() {
	register.Function1x0(printRow)
	register.Function1x0(printBadRow)
}

func printRow(row string)               { fmt.Println(row) }
func printBadRow(bad winnowbeam.BadRow) { fmt.Println("bad:", bad) }

// A program calls beam.Init before this.
func ExampleApply() {
	steps, err := winnow.Parse(`status >= 500 | count by service`)
	if err != nil {
		log.Fatal(err)
	}
	pipeline, s := beam.NewPipelineWithRoot()
	lines := beam.Create(s, `{"service":"api","status":503}`, `{"service":"api","status":500}`, `{"service":"db","status":"502"}`)
	rows, bad, err := winnowbeam.Apply(s, steps, lines)
	if err != nil {
		log.Fatal(err)
	}
	beam.ParDo0(s, printRow, rows)
	beam.ParDo0(s, printBadRow, bad)
	if _, err := prism.Execute(context.Background(), pipeline); err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// {"service":"api","count":2}
	// bad: status: cannot order the string "502" against the number 500; use number(status): {"service":"db","status":"502"}
}

func ExampleRead() {
	steps, err := winnow.Parse(`sort latency_ms desc | limit 1 | select service, latency_ms`)
	if err != nil {
		log.Fatal(err)
	}
	pipeline, s := beam.NewPipelineWithRoot()
	rows, bad, err := winnowbeam.Apply(s, steps, winnowbeam.Read(s, "../examples/access*.jsonl"))
	if err != nil {
		log.Fatal(err)
	}
	beam.ParDo0(s, printRow, rows)
	beam.ParDo0(s, printBadRow, bad)
	if _, err := prism.Execute(context.Background(), pipeline); err != nil {
		log.Fatal(err)
	}
	// Output: {"service":"recommendations","latency_ms":847.09}
}
