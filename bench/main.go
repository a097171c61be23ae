// Command bench measures winnow against its peers, checks that their answers
// agree, and prints the ratios beside their targets as Markdown tables.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"
)

type config struct {
	dir     string // for the data and the command
	seed    uint64
	rows    int
	runs    int
	least   time.Duration // that a row is measured for
	only    *regexp.Regexp
	through *regexp.Regexp // picks the columns of the wide table
	*report
}

func main() {
	c := config{report: new(report)}
	flag.StringVar(&c.dir, "dir", filepath.Join(os.TempDir(), "winnow-bench"), "where to keep the generated data")
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the generators")
	flag.IntVar(&c.rows, "rows", 1_000_000, "rows of access and mixed; the other sizes scale with it")
	flag.IntVar(&c.runs, "runs", 5, "least number of interleaved runs")
	flag.DurationVar(&c.least, "time", 2*time.Second, "least time to spend on a row; the wide table spends a quarter of it")
	only := flag.String("only", "", "measure only the rows whose names begin with this pattern, such as duckdb/access, decoded or wide/100/contains")
	through := flag.String("through", "", "keep only the wide table's columns that match this pattern, such as maps|command")
	chartFile := flag.String("chart", "", "draw the ratios that have targets in this SVG `file`")
	flag.Parse()
	log.SetFlags(0)
	c.only, c.through = must(regexp.Compile("^(?:"+*only+")")), must(regexp.Compile(*through))
	check(os.MkdirAll(c.dir, 0o755))

	fmt.Printf("%s %s/%s, %d cores, seed %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), c.seed)
	commands(c)
	expressions(c)
	inputs(c)
	memory(c)
	singleEvents(c)
	tagging(c)
	decodedRows(c)
	indexed(c)
	changingIndex(c)
	slogRecords(c)
	sources(c)
	wideTables(c)
	if *chartFile != "" {
		check(os.WriteFile(*chartFile, chart(c.bars), 0o644))
	}
	if c.disagreements > 0 {
		log.Fatalf("the answers disagree in %d rows", c.disagreements)
	}
}

// scaled returns a size that is given for the default number of rows.
func (c config) scaled(n int) int { return max(n*c.rows/1_000_000, 100) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
