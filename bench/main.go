// Command bench measures winnow against its peers, checks that their answers agree, and
// writes the ratios beside their targets to results.md and the manual. README.md has the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"time"
)

const (
	usualRows = 1_000_000
	usualRuns = 5
	// slow matches the rows that are measured only when -only names them.
	slow = `sources/|wide/\d{4,}/`
)

type config struct {
	dir     string // for the data and the command
	seed    uint64
	rows    int
	runs    int
	least   time.Duration // that a row is measured for
	wants   func(row string) bool
	through *regexp.Regexp // picks the columns of the wide table
	release string         // the commit to compare with
	prepare bool
	*report
}

func main() {
	var c config
	flag.StringVar(&c.dir, "dir", filepath.Join(os.TempDir(), "winnow-bench"), "where to keep the generated data")
	flag.Uint64Var(&c.seed, "seed", 1, "seed of the generators")
	flag.IntVar(&c.rows, "rows", usualRows, "scales every set; with another value, nothing is saved")
	flag.IntVar(&c.runs, "runs", usualRuns, "least number of interleaved runs; with fewer, nothing is saved")
	flag.DurationVar(&c.least, "time", time.Second, "least time to spend on a row; those of every feature spend a quarter of it")
	flag.StringVar(&c.release, "release", "8000f24", "the `commit` of the release to compare with")
	flag.BoolVar(&c.prepare, "prepare", false, "generate the data and build the programs, but measure nothing")
	only := flag.String("only", "", "measure only the rows whose names begin with this pattern, such as duckdb/cdn, heavy or wide/100/contains")
	tenfold := flag.Bool("tenfold", false, "measure the heavy work at ten times the size, and nothing else")
	onlyHeldOut := flag.Bool("held-out", false, "measure the set that is kept for a last check, and nothing else")
	through := flag.String("through", "", "keep only the wide table's columns that match this pattern, such as maps|command; nothing is saved")
	save := flag.Bool("save", true, "put the rows in results.json, and write results.md, the chart and the manual's tables from that")
	flag.Parse()
	log.SetFlags(0)
	c.wants, c.through = selection(*only, *tenfold, *onlyHeldOut), must(regexp.Compile(*through))
	c.dir = must(filepath.Abs(c.dir))
	check(os.MkdirAll(c.dir, 0o755))

	c.report = &report{setup: describeSetup(c.seed)}
	if *save && c.rows == usualRows && c.runs >= usualRuns && *through == "" && !c.prepare {
		c.open("results.json")
	}
	fmt.Println(c.setup)
	for _, part := range []func(config){
		commands, heavyWork, heldOut, expressions, inputs, specialists, logView, memory, singleEvents, tagging,
		decodedRows, againstRelease, smallWork, indexed, changingIndex, slogRecords, sources, wideTables,
	} {
		part(c)
	}
	if c.path != "" {
		c.publish()
	}
	if c.failures > 0 {
		log.Fatalf("%d rows failed", c.failures)
	}
}

// selection returns the test of a row's name. A table that has a flag is measured by that flag alone.
func selection(only string, tenfold, heldOut bool) func(row string) bool {
	begins := func(pattern string) func(string) bool {
		return must(regexp.Compile("^(?:" + pattern + ")")).MatchString
	}
	isNamed, isSlow, isTenfold, isHeldOut := begins(only), begins(slow), begins("tenfold/"), begins("held-out/")
	return func(row string) bool {
		if tenfold || heldOut {
			return isNamed(row) && (tenfold && isTenfold(row) || heldOut && isHeldOut(row))
		}
		return isNamed(row) && !isTenfold(row) && !isHeldOut(row) && (only != "" || !isSlow(row))
	}
}

// scaled returns a size that is given for the default number of rows.
func (c config) scaled(n int) int { return max(n*c.rows/usualRows, 100) }

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
