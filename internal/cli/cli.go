// Package cli is the winnow command: a thin layer on the public API.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/schema"
)

// The exit codes.
const (
	exitOK       = 0
	exitBadInput = 1
	exitBadUsage = 2
)

// Run runs the command with the arguments after its name, and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	opts, err := parseFlags(args)
	switch {
	case err != nil:
		complain(stderr, fmt.Errorf("%w\nRun winnow --help for usage", err))
		return exitBadUsage
	case opts.help:
		_, _ = io.WriteString(stdout, opts.usage)
		return exitOK
	}
	q, err := opts.buildQuery(stdin)
	if err != nil {
		complain(stderr, err)
		return exitBadUsage
	}
	code := exitOK
	switch opts.badRows {
	case "skip":
		q = q.SkipBadRows()
	case "warn":
		q = q.OnBadRow(func(bad *winnow.RowError) error {
			complain(stderr, bad)
			code = exitBadInput
			return nil
		})
	}
	switch {
	case opts.inferSchema:
		err = writeSchema(ctx, q, stdout)
	case opts.ruleFiles != nil:
		err = q.WriteTagged(ctx, stdout)
	default:
		err = q.WriteJSON(ctx, stdout)
	}
	if err != nil {
		complain(stderr, err)
		return exitBadInput
	}
	return code
}

func (o options) buildQuery(stdin io.Reader) (winnow.Query, error) {
	steps, err := plan.Parse(o.query) // Apply checks it, together with the schema
	if err != nil {
		return winnow.Query{}, fmt.Errorf("query: %w", err)
	}
	// A source would leave mistakes in the options until the run.
	if err := winnow.FromBytes(nil, o.input...).Err(); err != nil {
		return winnow.Query{}, errors.New(asFlags.Replace(err.Error()))
	}
	inputs, err := o.inputs(stdin)
	if err != nil {
		return winnow.Query{}, err
	}
	q := winnow.FromSource(inputs)
	for _, path := range o.ruleFiles {
		rules, err := readFile(path, func(data []byte) ([]winnow.Rule, error) { return winnow.ParseRules(data) })
		if err != nil {
			return q, fmt.Errorf("--rules: %w", err)
		}
		q = q.Tag(rules...)
	}
	if q = q.Apply(steps); o.workers != 0 {
		q = q.Workers(o.workers)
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
	return q, q.Err()
}

func complain(stderr io.Writer, err error) {
	if bad, ok := errors.AsType[*winnow.RowError](err); ok {
		bad.Fix = asFlags.Replace(bad.Fix)
	}
	// File names and flags are the user's text too, and must not steer the terminal.
	message := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return unicode.ReplacementChar
		}
		return r
	}, err.Error())
	_, _ = fmt.Fprintln(stderr, "winnow:", message)
}
