// Package sourcetest checks an implementation of source.Source against its own plain scan.
package sourcetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/syntax"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

const randomQueries = 300

// Test returns the first way in which s breaks the contract, or nil. It runs the
// given queries, and some hundred that it makes up from the rows, with and
// without pushdown. The same rows give the same queries.
//
// Every Read of s must give the same rows. A few dozen serve best, with ties,
// nulls, missing fields and values of mixed kinds among them.
func Test(ctx context.Context, s source.Source, queries ...string) error {
	if s == nil {
		return errors.New("the source is nil")
	}
	plain := source.Func(s.Read)
	rows, err := winnow.FromSource(plain).SkipBadRows().Rows(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("the plain scan: %w", err)
	case len(rows) == 0:
		return errors.New("the source has no rows to test with")
	}
	if first, second := run(ctx, plain, nil), run(ctx, plain, nil); !slices.Equal(first, second) {
		return fmt.Errorf("two plain scans differ: %s", difference(first, second))
	}
	if err := checkStops(ctx, s); err != nil {
		return err
	}

	var plans []plan.Plan
	for _, text := range queries {
		p, err := winnow.Parse(text)
		if err != nil {
			return err
		}
		plans = append(plans, p)
	}
	for g := newGenerator(rows); len(plans) < len(queries)+randomQueries; {
		if q := g.query(); q.Err() == nil {
			plans = append(plans, q.Explain())
		}
	}
	pushing := source.WithHints(s, source.Hints{Repeatable: source.HintsOf(s).Repeatable})
	for _, p := range plans {
		if want, got := run(ctx, plain, p), run(ctx, pushing, p); !slices.Equal(want, got) {
			physical, _ := winnow.FromSource(pushing).Apply(p).PhysicalPlan(ctx) // got has any error
			return fmt.Errorf("pushdown changes the answer to: %s\n%s\n%s", p, difference(want, got), physical)
		}
	}
	return ctx.Err()
}

// run returns a line for each row, bad row and error, in the order in which they came.
func run(ctx context.Context, s source.Source, p plan.Plan) (lines []string) {
	q := winnow.FromSource(s).Apply(p).OnBadRow(func(bad *source.RowError) error {
		// Lines and positions count only the rows that arrive.
		lines = append(lines, "bad "+(&source.RowError{Key: bad.Key, Field: bad.Field, Err: bad.Err}).Error())
		return nil
	})
	for row, err := range q.Iter(ctx) {
		if err != nil {
			return append(lines, "error "+err.Error())
		}
		var line bytes.Buffer
		if winnow.From([]winnow.Row{row}).WriteJSON(ctx, &line) != nil {
			fmt.Fprint(&line, row) // it has a NaN, say
		}
		lines = append(lines, "row "+strings.TrimSpace(line.String()))
	}
	return lines
}

func difference(want, got []string) string {
	want, got = append(want, "nothing more"), append(got, "nothing more")
	i := 0
	for want[i] == got[i] {
		i++
	}
	return fmt.Sprintf("result %d should be %s\nbut is %s", i+1, syntax.Brief(want[i], 400), syntax.Brief(got[i], 400))
}

// checkStops checks that both Read and a prepared scan stop when the sink returns an error.
func checkStops(ctx context.Context, s source.Source) error {
	prepared := func(ctx context.Context, sink source.Sink) error {
		scan, err := source.Prepare(ctx, s, source.Offer{})
		if err != nil {
			return err
		}
		defer scan.Close()
		return scan.Read(ctx, sink)
	}
	for _, read := range []source.Func{s.Read, prepared} {
		var sink refusingSink
		switch err := read(ctx, &sink); {
		case sink.calls > 1:
			return errors.New("the source goes on after an error from its sink")
		case !errors.Is(err, errRefused):
			return fmt.Errorf("the source does not return the error from its sink, but: %s", fmt.Sprint(err))
		}
	}
	return nil
}

var errRefused = errors.New("the sink takes no rows")

type refusingSink struct{ calls int }

func (s *refusingSink) Row(any) error {
	s.calls++
	return errRefused
}

func (s *refusingSink) JSON(string, io.Reader, ...source.Option) error { return s.Row(nil) }
func (s *refusingSink) BadRow(*source.RowError) error                  { return s.Row(nil) }

func (s *refusingSink) Entries(string, ...source.Option) func(source.Entry) error {
	return func(source.Entry) error { return s.Row(nil) }
}
