package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/winnow/winnow/internal/cli/render"
	"github.com/winnow/winnow/internal/cli/sources"
	"github.com/winnow/winnow/internal/window"
	"github.com/winnow/winnow/source"
)

type options struct {
	query, queryFile string
	files            []string

	output     render.Format
	color      colorChoice
	exitStatus bool
	lookFlags

	format                     source.Syntax
	at                         string
	skipPrefix, strict, follow bool
	maxRowBytes, maxDepth      int
	lateness                   time.Duration
	policy                     badRowPolicy
	maxWarnings                int
	webFlags

	paramFlags
	spillFlags
	ruleFiles              []string
	schemaFile             string
	checkRows, inferSchema bool

	explain, plan, version, help bool
	workers                      int
	completion                   shell
}

// A flagGroup is a section of the help.
type flagGroup struct {
	title string
	*pflag.FlagSet
}

func (o *options) flagGroups() []flagGroup {
	group := func(title string) flagGroup {
		g := flagGroup{title, pflag.NewFlagSet(title, pflag.ContinueOnError)}
		g.SortFlags = false
		return g
	}
	out := group("Output")
	out.VarP(oneOf(&o.output, render.JSON, render.Log, render.Pretty, render.Table, render.CSV, render.Raw, render.Bars), "output", "o", "a `format`: json (default) log pretty table csv raw bars")
	out.Var(oneOf(&o.color, colorAuto, colorAlways, colorNever), "color", "`when` to colour: auto (default), always or never")
	out.Var(&o.zone, "tz", "show times in this `zone`, such as Europe/Oslo or local")
	out.IntVarP(&o.context, "context", "C", 0, "also give `N` rows before and after each match")
	out.BoolVarP(&o.exitStatus, "exit-status", "e", false, "exit 0 if a row came out, and else 1")

	in := group("Input")
	in.BoolVarP(&o.follow, "follow", "F", false, "go on reading as the files grow or rotate")
	in.DurationVar(&o.lateness, "lateness", window.DefaultLateness, "with -F, a window waits this `time` (default 5s)")
	in.Var(oneOf(&o.format, jsonInput, source.Logfmt, source.CRI, source.Docker), "format", "the input's `format`: json (default) logfmt cri docker")
	in.Var(once(&o.at), "at", "take the rows from this `path` in each object")
	in.BoolVar(&o.skipPrefix, "skip-prefix", false, "ignore what stands before a line's first object")
	in.BoolVar(&o.strict, "strict", false, "refuse NaN, Infinity and bytes that are not UTF-8")
	in.Var(oneOf(&o.policy, warn, skip, fail, keep), "bad-rows", "a `policy`: warn (default), skip, fail or keep")
	in.IntVar(&o.maxWarnings, "max-warnings", 5, "show only `N` bad rows (default 5; 0 for all)")
	in.IntVar(&o.maxRowBytes, "max-row-bytes", 64<<20, "a row longer than `N` is bad (default 64 MiB)")
	in.IntVar(&o.maxDepth, "max-depth", 512, "a row deeper than `N` is bad (default 512)")

	web := group("URLs")
	o.webFlags.addTo(web.FlagSet)

	query := group("The query")
	query.VarP(once(&o.queryFile), "from-file", "f", "read the query from this `file`")
	o.paramFlags.addTo(query.FlagSet)
	query.StringArrayVar(&o.ruleFiles, "rules", nil, "first give rows $tags by the rules in this `file`")
	query.Var(once(&o.schemaFile), "schema", "check the query by the JSON Schema in this `file`")
	query.BoolVar(&o.checkRows, "check-rows", false, "make a row that breaks --schema a bad row")
	query.IntVar(&o.workers, "workers", 0, "use `N` cores (default all, up to 16)")
	o.spillFlags.addTo(query.FlagSet)

	instead := group("Instead of rows")
	instead.BoolVar(&o.describe, "describe", false, "sum up each path of the rows; the query is optional")
	instead.BoolVar(&o.explain, "explain", false, "print the query's plan as JSON")
	instead.BoolVar(&o.plan, "plan", false, "print how the query would run")
	instead.BoolVar(&o.inferSchema, "infer-schema", false, "take no query, and print a JSON Schema of the rows")
	instead.Var(oneOf(&o.completion, noShell, bash, zsh, fish, powershell), "completion", "a script for the `shell` bash, zsh, fish or powershell")
	instead.BoolVar(&o.version, "version", false, "print the version")
	instead.BoolVarP(&o.help, "help", "h", false, "print this help")
	return []flagGroup{out, in, web, query, instead}
}

func (o *options) flags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("winnow", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	for _, group := range o.flagGroups() {
		flags.AddFlagSet(group.FlagSet)
	}
	return flags
}

func parseFlags(args []string) (*options, error) {
	o := new(options)
	flags := o.flags()
	if err := flags.Parse(args); err != nil || o.help || o.version || o.completion != noShell {
		return o, err
	}
	o.files = flags.Args()
	o.namesOutput, o.hasContext = flags.Changed("output"), flags.Changed("context")
	if o.takesQuery() {
		if len(o.files) == 0 || isURL(o.files[0]) {
			return o, errors.New("the query is missing")
		}
		o.query, o.files = o.files[0], o.files[1:]
	}
	if len(o.files) == 0 {
		o.files = []string{sources.Stdin}
	}
	return o, o.conflict()
}

func (o *options) conflict() error {
	switch {
	case isURL(o.schemaFile) || isURL(o.queryFile) || slices.ContainsFunc(o.ruleFiles, isURL):
		return errors.New("-f, --schema and --rules take a file, not a URL")
	case o.checkRows && o.schemaFile == "":
		return errors.New("--check-rows needs --schema")
	case o.inferSchema && o.follow:
		return errors.New("--infer-schema waits for the end of the input, and with --follow there is none")
	case o.lateness < 0:
		return errors.New("--lateness takes 0s or more")
	case o.maxWarnings < 0:
		return errors.New("--max-warnings takes 0 or more")
	}
	return o.lookConflict()
}

// A single is a flag that cannot be repeated, since ignoring the first value would change the answer in silence.
type single struct {
	value *string
	isSet bool
}

func once(value *string) *single { return &single{value: value} }

func (s *single) String() string { return *s.value }
func (s *single) Type() string   { return "string" }

func (s *single) Set(value string) error {
	if s.isSet {
		return errors.New("it can be given only once")
	}
	*s.value, s.isSet = value, true
	return nil
}

// A choice is a flag that takes one of some words.
type choice[T ~string] struct {
	value *T
	words []T
}

// oneOf has the first word as its default.
func oneOf[T ~string](value *T, words ...T) choice[T] {
	*value = words[0]
	return choice[T]{value, words}
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return "word" }

func (c choice[T]) Set(word string) error {
	if words := c.choices(); !slices.Contains(words, word) {
		return fmt.Errorf("it takes %s or %s", strings.Join(words[:len(words)-1], ", "), words[len(words)-1])
	}
	*c.value = T(word)
	return nil
}

func (c choice[T]) choices() (words []string) {
	for _, word := range c.words {
		if word != "" {
			words = append(words, string(word))
		}
	}
	return words
}

// asFlags turns the library's names for things into the command's.
var asFlags = strings.NewReplacer(
	"use the Lenient option", "leave out --strict",
	"the SkipPrefix option", "--skip-prefix",
	"the MaxRowBytes option", "--max-row-bytes",
	"the MaxDepth option", "--max-depth",
	"the Lateness setting", "--lateness",
	"the path for At", "--at",
	"the At option with the path", "--at",
	"the NextURL option with the path", "--next-url",
	"the Cursor option with the path ", "--cursor NAME=",
	"the NextURL option", "--next-url",
	"the Cursor option", "--cursor",
	"the Offset option", "--offset",
	"the PageNumber option", "--page-number",
	"the OnePage option", "--one-page",
	"the source is endless, and this step would wait for its end; put a limit before it",
	"with --follow the input is endless, and this step would wait for its end; put a limit before it, or run it on a terminal, without -C, to watch the result",
	"the source is endless", "with --follow the input is endless",
)

func inFlags(err error) error { return errors.New(asFlags.Replace(err.Error())) }
