package main

import (
	"bufio"
	"context"
	"errors"
	"os"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	winnowbeam "github.com/winnow/winnow/beam"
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

// printFn writes whole lines at a time, so that those of two bundles do not mix.
type printFn struct{ lines []byte }

func (f *printFn) ProcessElement(row string) error {
	if f.lines = append(append(f.lines, row...), '\n'); len(f.lines) < 32<<10 {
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
