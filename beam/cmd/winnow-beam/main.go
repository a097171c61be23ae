// Command winnow-beam runs a winnow query over a file pattern on Apache Beam:
// on Prism, in this process, unless Beam's flags pick another runner.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark"

	"github.com/winnow/winnow"
	winnowbeam "github.com/winnow/winnow/beam"
	"github.com/winnow/winnow/internal/cli/render"
)

const usage = `Usage: winnow-beam [flags] QUERY PATTERN

Runs a winnow query over the files that match PATTERN, on Apache Beam. Writes
JSON Lines, in no order.

Example:
  winnow-beam 'http.status >= 500 | count by service' 'logs/*.jsonl.gz'

Exit status: 0 if all went well, 1 if the pipeline failed or rows were bad, 2
for a bad query or flag.

Flags, most of which are Beam's:
`

const exitOK, exitBadInput, exitBadUsage = 0, 1, 2

var (
	output     = flag.String("output", "", "winnow: write the rows to this `file` and the bad rows to file.bad, not to the terminal")
	at         = flag.String("at", "", "winnow: take the rows from this `path` in each top-level object")
	lenient    = flag.Bool("lenient", false, "winnow: accept NaN, Infinity and bytes that are not UTF-8")
	skipPrefix = flag.Bool("skip-prefix", false, `winnow: ignore what stands before a line's first {"`)
	rowBytes   = flag.Int("max-row-bytes", 64<<20, "winnow: a longer row is bad")
	depth      = flag.Int("max-depth", 512, "winnow: a row that nests deeper is bad")
	verbose    = flag.Bool("verbose", false, "winnow: show Beam's log, and its account of a failure")
)

// asFlags turns the library's names for its options into the command's.
var asFlags = strings.NewReplacer(
	"the Lenient option", "--lenient",
	"the SkipPrefix option", "--skip-prefix",
	"the MaxRowBytes option", "--max-row-bytes",
	"the MaxDepth option", "--max-depth",
	"the path for At", "--at",
)

func main() {
	// Every byte of input passes through a small heap. Without this, the collector takes a quarter of the time.
	ballast := make([]byte, 64<<20)
	flag.Usage = func() {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	beam.Init() // on a worker, it never returns
	if !*verbose && runsHere() {
		slog.SetDefault(slog.New(slog.DiscardHandler))
	}
	code, err := run(context.Background())
	if err != nil {
		complain(err.Error())
	}
	runtime.KeepAlive(ballast)
	os.Exit(code)
}

func complain(message string) {
	fmt.Fprintln(os.Stderr, "winnow-beam:", render.PrintableLines(asFlags.Replace(message)))
}

func runner() string { return cmp.Or(*runners.Runner, "prism") }

// runsHere reports whether the workers are goroutines of this process.
func runsHere() bool {
	return jobopts.IsLoopback() || strings.HasPrefix(strings.ToLower(runner()), "prism") && *jobopts.Endpoint == "" && *jobopts.EnvironmentType == ""
}

// beamsTrace matches the dump of a stage that Beam puts before the error of a DoFn.
var beamsTrace = regexp.MustCompile(`(?s)^.*DoFn\[[^\n]*\] failed:\n`)

func run(ctx context.Context) (code int, _ error) {
	p, err := build()
	if err != nil {
		return exitBadUsage, err
	}
	result, err := beam.Run(ctx, runner(), p)
	if err != nil && !*verbose {
		return exitBadInput, errors.New(beamsTrace.ReplaceAllString(err.Error(), ""))
	} else if err != nil {
		return exitBadInput, err
	}
	switch bad := countBadRows(result); {
	case bad == 0:
		return exitOK, nil
	case *output == "":
		return exitBadInput, nil
	default:
		return exitBadInput, fmt.Errorf("%d bad row(s) are in %s.bad", bad, *output)
	}
}

func build() (*beam.Pipeline, error) {
	switch {
	case flag.NArg() != 2:
		return nil, errors.New("it takes flags, then a query, then one pattern, quoted to keep it from the shell\nRun winnow-beam --help for usage")
	case *output == "" && !runsHere():
		return nil, errors.New("workers on other machines cannot write to this terminal: give --output")
	case *jobopts.Async && runsHere():
		return nil, errors.New("--async would end this process, and with it the workers")
	}
	if err := checkOutput(*output, flag.Arg(1)); err != nil {
		return nil, err
	}
	steps, err := winnow.Parse(flag.Arg(0))
	if err != nil {
		return nil, fmt.Errorf("query: %w", err)
	}
	options := []winnow.InputOption{winnow.At(*at), winnow.MaxRowBytes(*rowBytes), winnow.MaxDepth(*depth)}
	if *lenient {
		options = append(options, winnow.Lenient())
	}
	if *skipPrefix {
		options = append(options, winnow.SkipPrefix())
	}
	p, s := beam.NewPipelineWithRoot()
	rows, bad, err := winnowbeam.Apply(s, steps, winnowbeam.Read(s, flag.Arg(1)), options...)
	if err != nil {
		return nil, err
	}
	write(s, *output, rows, bad)
	return p, nil
}
