package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	winnowbeam "github.com/winnow/winnow/beam"
	"github.com/winnow/winnow/internal/cli/render"
)

func init() {
	register.Function2x1(describe)
	register.Function1x0(complain)
	register.DoFn1x1[string, error](new(printFn))
	register.DoFn3x1[context.Context, string, func(*string) bool, error](new(saveFn))
	register.Iter1[string]()
}

// write sends the outputs to a file and its .bad, or with no file to the terminal.
func write(s beam.Scope, file string, rows, bad beam.PCollection) {
	messages := beam.ParDo(s, describe, bad)
	if file == "" {
		beam.ParDo0(s, new(printFn), rows)
		beam.ParDo0(s, complain, messages)
		return
	}
	// For no rows, textio.Write would leave the file of an earlier run as it is.
	beam.ParDo0(s, new(saveFn), beam.Create(s, file), beam.SideInput{Input: rows})
	beam.ParDo0(s, new(saveFn), beam.Create(s, file+".bad"), beam.SideInput{Input: messages})
}

// checkOutput refuses files that this run or the next would read, and those that are no ordinary files.
func checkOutput(output, pattern string) error {
	if output == "" {
		return nil
	}
	for _, name := range []string{output, output + ".bad"} {
		info, err := os.Stat(name)
		if err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("--output: %s is not an ordinary file", name)
		}
		inputs, _ := filepath.Glob(pattern) // a bad pattern is reported when it is read
		if mayMatch(pattern, name) || slices.ContainsFunc(append(inputs, pattern), func(input string) bool {
			other, _ := os.Stat(input)
			return os.SameFile(info, other)
		}) {
			return fmt.Errorf("--output: the pattern takes %s for an input too; write to another place", name)
		}
	}
	return nil
}

func mayMatch(pattern, name string) bool {
	if prefix, _, isDeep := strings.Cut(pattern, "**"); isDeep && strings.Contains(pattern, "://") {
		return strings.HasPrefix(name, prefix[:strings.IndexAny(prefix+"*", "*?[")])
	}
	if filepath.IsAbs(pattern) {
		name, _ = filepath.Abs(name)
	} else if here, err := os.Getwd(); err == nil && filepath.IsAbs(name) {
		name, _ = filepath.Rel(here, name)
	}
	matches, _ := filepath.Match(filepath.Clean(pattern), filepath.Clean(name))
	return matches
}

var badRows = beam.NewCounter("winnow", "bad_rows")

func describe(ctx context.Context, bad winnowbeam.BadRow) string {
	badRows.Inc(ctx, 1)
	return asFlags.Replace(bad.String())
}

func countBadRows(result beam.PipelineResult) (n int64) {
	if result == nil {
		return 0 // a dry run
	}
	for _, counter := range result.Metrics().AllMetrics().Counters() {
		if counter.Key.Namespace == "winnow" {
			n += counter.Result()
		}
	}
	return n
}

// printFn writes whole lines at a time, so that those of two bundles do not mix. Its escapes keep
// a terminal safe, and each value as it was.
type printFn struct{ lines []byte }

func (f *printFn) ProcessElement(row string) error {
	f.lines = append(append(f.lines, render.Printable(row)...), '\n')
	if len(f.lines) < 32<<10 {
		return nil
	}
	return f.FinishBundle()
}

func (f *printFn) FinishBundle() error {
	_, err := os.Stdout.Write(f.lines)
	f.lines = f.lines[:0]
	return err
}

type saveFn struct{}

func (*saveFn) ProcessElement(ctx context.Context, name string, lines func(*string) bool) error {
	files, err := filesystem.New(ctx, name)
	if err != nil {
		return err
	}
	file, err := files.OpenWrite(ctx, name)
	if err != nil {
		return errors.Join(err, files.Close())
	}
	to := bufio.NewWriterSize(file, 1<<20)
	for line := ""; lines(&line); {
		_, _ = to.WriteString(line) // Flush reports the first error
		_ = to.WriteByte('\n')
	}
	return errors.Join(to.Flush(), file.Close(), files.Close())
}
