package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/sources"
	"github.com/winnow/winnow/internal/lazyregexp"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/schema"
	"github.com/winnow/winnow/source"
)

// parseQuery leaves the text of the query in o, and checks its syntax alone. Apply checks the rest, together with the schema.
func (o *options) parseQuery(names plan.Names) (plan.Plan, error) {
	if o.queryFile != "" {
		steps, err := readFile(o.queryFile, func(text []byte) (plan.Plan, error) {
			o.query = string(text)
			return names.Parse(o.query)
		})
		if err != nil {
			return nil, fmt.Errorf("-f: %w\n-f reads the query from a file; to follow a log, use --follow", err)
		}
		return steps, nil
	}
	steps, err := names.Parse(o.query)
	if err == nil {
		return steps, nil
	}
	switch info, missing := os.Stat(o.query); {
	case missing == nil && !info.IsDir() || o.query == sources.Stdin:
		if _, err := names.Parse(o.files[len(o.files)-1]); err == nil {
			return nil, fmt.Errorf("%s is a file, and the query comes first; run: winnow %s", o.query, o.swappedArguments())
		}
		return nil, fmt.Errorf("%[1]s is a file, and the query comes first; for every row, run: winnow '' %[1]s", o.query)
	case o.query == ".":
		return nil, errors.New("the query that keeps every row is the empty one: winnow '' FILE")
	}
	if name := missingParam().FindStringSubmatch(err.Error()); name != nil {
		return nil, fmt.Errorf("query: %w\ngive it with --arg %s=TEXT, --argjson, --list or --table", err, name[1])
	}
	return nil, fmt.Errorf("query: %w", err)
}

var missingParam = lazyregexp.New(`the parameter :(\S+) is not given`)

// swappedArguments has the last argument first, quoted for a shell.
func (o *options) swappedArguments() string {
	last := len(o.files) - 1
	query := shellQuote(o.files[last])
	return strings.Join(append([]string{query, o.query}, o.files[:last]...), " ")
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func (o *options) buildQuery(from source.Source, steps plan.Plan, names plan.Names) (winnow.Query, error) {
	params := winnow.Params{}
	for name, param := range names.Params {
		params[name] = param
	}
	q := o.spilling(winnow.FromSource(from).Lateness(o.lateness))
	for _, path := range o.ruleFiles {
		rules, err := readFile(path, func(data []byte) ([]winnow.Rule, error) { return winnow.ParseRules(data, params) })
		if err != nil {
			return q, fmt.Errorf("--rules: %w", err)
		}
		q = q.Tag(rules...)
	}
	q = q.Apply(steps)
	if o.workers != 0 {
		q = q.Workers(o.workers)
	}
	if o.workers > o.bound.Cores() {
		q = q.Workers(o.bound.Cores())
	}
	if o.schemaFile != "" {
		s, err := readFile(o.schemaFile, schema.FromJSONSchema)
		if err != nil {
			return q, fmt.Errorf("--schema: %w", err)
		}
		q = q.WithSchema(s)
	}
	if o.checkRows {
		q = q.CheckRows()
	}
	if err := q.Err(); err != nil {
		return q, inFlags(err)
	}
	return q, nil
}

// readFile parses a file as UTF-8. PowerShell's ">" writes UTF-16.
func readFile[T any](path string, parse func([]byte) (T, error)) (parsed T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return parsed, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		parsed, err = parse(data)
	}
	if err != nil {
		return parsed, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}
