package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/cli/sources"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// paramFlags give the values that a query writes as :NAME.
type paramFlags struct{ args, jsonArgs, lists, tables []string }

func (p *paramFlags) addTo(flags *pflag.FlagSet) {
	flags.StringArrayVar(&p.args, "arg", nil, "with `name=text`, :NAME is that string")
	flags.StringArrayVar(&p.jsonArgs, "argjson", nil, "with `name=json`, :NAME is that value")
	flags.StringArrayVar(&p.lists, "list", nil, "with `name=file`, :NAME is a list of its lines")
	flags.StringArrayVar(&p.tables, "table", nil, "with `name=file`, :NAME is its rows, for lookup")
}

func (o *options) readParams(ctx context.Context, stdin io.Reader) (plan.Names, error) {
	names := plan.Names{Params: map[string]plan.Param{}}
	for _, flag := range []struct {
		name, takes string
		values      []string
		read        func(string) (semantics.Value, error)
	}{
		{"--arg", "TEXT", o.args, func(text string) (semantics.Value, error) { return semantics.String(text), nil }},
		{"--argjson", "JSON", o.jsonArgs, readJSONArg},
		{"--list", "FILE", o.lists, o.readList},
		{"--table", "FILE", o.tables, func(path string) (semantics.Value, error) { return o.readTable(ctx, path, stdin) }},
	} {
		for _, given := range flag.values {
			name, value, hasValue := strings.Cut(given, "=")
			if !hasValue || !syntax.IsWord(name) {
				return names, fmt.Errorf("%s takes NAME=%s, not %.40q", flag.name, flag.takes, given)
			}
			if _, isTaken := names.Params[name]; isTaken {
				return names, fmt.Errorf("%s: the parameter :%s is given twice", flag.name, name)
			}
			v, err := flag.read(value)
			if err != nil {
				return names, fmt.Errorf("%s %s: %w", flag.name, name, err)
			}
			names.Params[name] = plan.NewParam(name, v)
		}
	}
	return names, nil
}

func readJSONArg(text string) (semantics.Value, error) {
	valid, problem := jsontext.Check(text)
	if problem != "" {
		return semantics.Value{}, fmt.Errorf("%s; for a string, use --arg", problem)
	}
	return semantics.Raw(valid), nil
}

func (o *options) readList(path string) (semantics.Value, error) {
	file, err := os.Open(path)
	if err != nil {
		return semantics.Value{}, err
	}
	defer file.Close() //nolint:errcheck // it is only read
	text := paramText{hold: o.holdParam}
	if _, err := io.Copy(&text, transform.NewReader(file, unicode.BOMOverride(transform.Nop))); err != nil {
		return semantics.Value{}, err
	}
	return linesOf(text.String()), nil
}

// paramText collects the lines of a table or a list, for as long as they fit in memory.
type paramText struct {
	strings.Builder
	hold func(bytes, rows int) error
}

func (t *paramText) Write(text []byte) (int, error) {
	if err := t.hold(len(text), bytes.Count(text, []byte("\n"))); err != nil {
		return 0, err
	}
	return t.Builder.Write(text)
}

// linesOf gives each line that is not blank, without the white space around it.
func linesOf(text string) semantics.Value {
	var lines []semantics.Value
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, semantics.String(line))
		}
	}
	return semantics.List(lines)
}

// readTable fails at a bad row, since leaving one out would lose its matches unseen.
// The flags that say where rows lie, and the headers for URLs, are for the main input.
func (o *options) readTable(ctx context.Context, path string, stdin io.Reader) (semantics.Value, error) {
	if path == sources.Stdin && slices.Contains(o.files, sources.Stdin) {
		return semantics.Value{}, errors.New("standard input is the main input; name a file for either")
	}
	plain := options{strict: o.strict, maxRowBytes: o.maxRowBytes, maxDepth: o.maxDepth}
	set := sources.New([]string{path}, sources.Options{Stdin: stdin, Format: plain.inputOptions()})
	set.AfterEach = func(bool) {}
	if err := set.Stat(nil); err != nil {
		return semantics.Value{}, err
	}
	text := paramText{hold: o.holdParam}
	if err := o.withLongestRow(winnow.FromSource(set)).WriteJSON(ctx, &text); err != nil {
		return semantics.Value{}, cmp.Or(o.holdParam(0, 0), err) // the first says it more plainly
	}
	var rows []semantics.Value
	for line := range strings.Lines(text.String()) {
		rows = append(rows, semantics.Raw(strings.TrimSuffix(line, "\n")))
	}
	return semantics.List(rows), nil
}
