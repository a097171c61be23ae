package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/winnow/winnow"
)

const usage = `Usage: winnow [flags] QUERY [FILE|URL...]
       winnow [flags] --infer-schema [FILE|URL...]

Filter, sort and group JSON logs. Reads standard input if there is no FILE, or
for "-". Writes JSON Lines.

Examples:
  winnow 'level == "error"' app.log
  winnow 'http.status >= 500 | count by service | sort count desc' app.log
  winnow 'sort latency_ms desc | limit 10 | select time, http.path, latency_ms' app.log
  winnow -H "Authorization: Bearer $TOKEN" --at items 'count by state' https://example.com/issues

Flags:
%s
Exit status: 0 if all went well, 1 if input failed or rows were dropped with a
warning, 2 for a bad query or flag.
`

type options struct {
	query                  string
	files                  []string
	badRows                string
	workers                int
	input                  []winnow.InputOption
	headers                []string
	ruleFiles              []string
	at, nextURL            string
	schemaFile             string
	checkRows, inferSchema bool
	help                   bool
	usage                  string
}

// asFlags turns the library's names for its options into the command's.
var asFlags = strings.NewReplacer(
	"the Lenient option", "--lenient",
	"the SkipPrefix option", "--skip-prefix",
	"the MaxRowBytes option", "--max-row-bytes",
	"the MaxDepth option", "--max-depth",
	"the path for At", "--at",
)

func parseFlags(args []string) (o options, err error) {
	flags := pflag.NewFlagSet("winnow", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.StringVar(&o.badRows, "bad-rows", "warn", "what to do with a row that cannot be read: `warn|skip|fail`")
	flags.StringVar(&o.at, "at", "", "take the rows from this `path` in each top-level object")
	skipPrefix := flags.Bool("skip-prefix", false, `ignore what stands before a line's first {"`)
	lenient := flags.Bool("lenient", false, "accept NaN, Infinity and bytes that are not UTF-8")
	rowBytes := flags.Int("max-row-bytes", 64<<20, "a longer row is bad")
	depth := flags.Int("max-depth", 512, "a row that nests deeper is bad")
	flags.StringArrayVarP(&o.headers, "header", "H", nil, "send this `'Name: value'` to the URLs (may be repeated)")
	flags.StringVar(&o.nextURL, "next-url", "", "with --at, page by the URL at this `path` in each reply")
	flags.StringArrayVar(&o.ruleFiles, "rules", nil, "first tag the rows by the rules in this `file`; they gain $tags (may be repeated)")
	flags.StringVar(&o.schemaFile, "schema", "", "refuse a query that does not fit the JSON Schema in this `file`")
	flags.BoolVar(&o.checkRows, "check-rows", false, "make a row that breaks --schema a bad row")
	flags.BoolVar(&o.inferSchema, "infer-schema", false, "take no query, and print a JSON Schema of the rows")
	flags.IntVar(&o.workers, "workers", 0, "how many cores to use (default all, up to 16)")
	flags.BoolVarP(&o.help, "help", "h", false, "show this help")
	o.usage = fmt.Sprintf(usage, flags.FlagUsages())

	switch err := flags.Parse(args); {
	case err != nil || o.help:
		return o, err
	case (flags.NArg() == 0 || server(flags.Arg(0)) != "") && !o.inferSchema:
		return o, errors.New("the query is missing")
	case server(o.schemaFile) != "" || slices.ContainsFunc(o.ruleFiles, func(name string) bool { return server(name) != "" }):
		return o, errors.New("--schema and --rules take a file, not a URL")
	case o.checkRows && o.schemaFile == "":
		return o, errors.New("--check-rows needs --schema")
	case !slices.Contains([]string{"warn", "skip", "fail"}, o.badRows):
		return o, fmt.Errorf("--bad-rows takes warn, skip or fail, not %q", o.badRows)
	}
	if o.files = flags.Args(); !o.inferSchema {
		o.query, o.files = o.files[0], o.files[1:]
	}
	if len(o.files) == 0 {
		o.files = []string{"-"}
	}
	o.input = []winnow.InputOption{winnow.At(o.at), winnow.MaxRowBytes(*rowBytes), winnow.MaxDepth(*depth)}
	if *skipPrefix {
		o.input = append(o.input, winnow.SkipPrefix())
	}
	if *lenient {
		o.input = append(o.input, winnow.Lenient())
	}
	return o, nil
}
