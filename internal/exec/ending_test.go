package exec_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/jsonfile"
)

// These tests measure no time. If a run did not end when it should, it would block or work for hours.

var errStop = errors.New("stop")

// endings are the ways to end a run at its nth row, each of which checks how it ended.
var endings = map[string]func(t *testing.T, q winnow.Query, n int){
	"cancel": func(t *testing.T, q winnow.Query, n int) {
		cancellable, cancel := context.WithCancel(ctx)
		defer cancel()
		var last error
		for _, last = range q.Iter(cancellable) {
			n--
			if n == 0 {
				go cancel() // while the run goes on to wait for more
			}
		}
		assert.ErrorIs(t, last, context.Canceled)
	},
	"leave the loop": func(t *testing.T, q winnow.Query, n int) {
		for _, err := range q.Iter(ctx) {
			require.NoError(t, err)
			n--
			if n == 0 {
				return
			}
		}
		t.Error("the rows ran out")
	},
	"limit": func(t *testing.T, q winnow.Query, n int) {
		count, err := q.Limit(n).Count(ctx)
		require.NoError(t, err)
		assert.Equal(t, n, count)
	},
	"failing writer": func(t *testing.T, q winnow.Query, n int) {
		assert.ErrorIs(t, q.Offset(n-1).WriteJSON(ctx, failingWriter{}), io.ErrClosedPipe)
	},
	"panic": func(t *testing.T, q winnow.Query, n int) {
		assert.PanicsWithError(t, errStop.Error(), func() {
			for _, err := range q.Offset(n - 1).Iter(ctx) {
				require.NoError(t, err)
				panic(errStop)
			}
		})
	},
}

func TestEndingARunWhileTheReaderIsBlocked(t *testing.T) {
	type pipe func() (io.ReadCloser, io.WriteCloser)
	pipes := map[string]pipe{
		"io.Pipe":  func() (io.ReadCloser, io.WriteCloser) { return io.Pipe() },
		"net.Pipe": func() (io.ReadCloser, io.WriteCloser) { return net.Pipe() },
	}
	if runtime.GOOS != "windows" { // where such a pipe has no deadlines
		pipes["os.Pipe"] = func() (io.ReadCloser, io.WriteCloser) {
			r, w, err := os.Pipe()
			require.NoError(t, err)
			return r, w
		}
	}
	const rows = 50
	for kind, open := range pipes {
		for how, end := range endings {
			for input, from := range map[string]func(io.Reader) winnow.Query{
				"alone":    func(r io.Reader) winnow.Query { return winnow.FromJSON(r).Workers(1) },
				"jsonfile": func(r io.Reader) winnow.Query { return winnow.FromSource(jsonfile.Stream("pipe", r)).Workers(3) },
			} {
				t.Run(kind+"/"+how+"/"+input, func(t *testing.T) {
					r, w := open()
					go w.Write(bytes.Repeat([]byte("{}\n"), rows)) //nolint:errcheck // the rows' arrival is checked
					end(t, trial.InBatchesOf(from(r), 40), rows)
					goleak.VerifyNone(t)
					assert.NoError(t, errors.Join(w.Close(), r.Close()))
				})
			}
		}
	}
}

func TestAReaderThatCannotBeInterruptedKeepsOneGoroutineUntilItReturns(t *testing.T) {
	r, w := io.Pipe()
	go w.Write([]byte("{}\n")) //nolint:errcheck // the row's arrival is checked
	endings["cancel"](t, winnow.FromJSON(struct{ io.Reader }{r}), 1)
	goleak.VerifyNone(t, goleak.IgnoreAnyFunction("io.(*pipe).read"))
	require.NoError(t, w.Close())
	goleak.VerifyNone(t)
}

func TestEndingARunOverEndlessInput(t *testing.T) {
	for how, end := range endings {
		t.Run(how, func(t *testing.T) {
			defer goleak.VerifyNone(t)
			end(t, winnow.FromJSON(sample.NewEndless("", `{"a":"`+strings.Repeat("x", 500)+"\"}\n")).Workers(3), 2000)
		})
	}
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic(errStop) }

func TestAFailureLeavesNoGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t)
	after := func(last io.Reader) winnow.Query {
		return trial.InBatchesOf(winnow.FromJSON(io.MultiReader(strings.NewReader(strings.Repeat("{}\n", 1000)), last)).Workers(3), 100)
	}
	_, err := after(iotest.ErrReader(errStop)).SkipBadRows().Count(ctx)
	require.ErrorIs(t, err, errStop)
	_, err = after(sample.NewEndless("", "junk\n")).OnBadRow(func(*winnow.RowError) error { return errStop }).Count(ctx)
	require.ErrorIs(t, err, errStop)
	_, err = after(sample.NewEndless("", "{}\n")).Sort("a").MaxHeldBytes(mebibyte).Rows(ctx)
	require.ErrorIs(t, err, winnow.ErrMaxHeldBytes)
	assert.PanicsWithError(t, errStop.Error(), func() { _, _ = after(panickingReader{}).Count(ctx) })
}

func TestCancellingEndsTheWorkOnOneRow(t *testing.T) {
	defer goleak.VerifyNone(t)
	row := winnow.Row{"s": strings.Repeat("a", 16*mebibyte)}
	row["list"] = []any{row, row}
	for _, text := range []string{
		`s matches '` + strings.Repeat("[ab]{1000}", 19) + `c'`,
		sample.Numbered(`s contains "b#" ignorecase`, " or ", 10_000),
		sample.Numbered(`s contains "a" ignorecase`, "| offset 0 |", 10_000),
		"not " + sample.NestedText("any(list, ", "or()", ")", 100),
		"select " + sample.Numbered("len(s) as c#", ",", 30_000),
		"sort " + sample.Numbered("len(s)", ",", 30_000),
		"distinct " + sample.Numbered("len(s)", ",", 30_000),
		"stats " + sample.Numbered("sum(len(s)) as c#", ",", 30_000),
		"count by " + sample.Numbered("len(s) as c#", ",", 30_000),
	} {
		for _, workers := range []int{1, 2} {
			cancellable, cancel := context.WithCancel(ctx)
			q := winnow.From([]winnow.Row{row}).Workers(workers).Where(winnow.Func(func(winnow.Row) bool {
				time.AfterFunc(5*time.Millisecond, cancel)
				return true
			})).Offset(0) // so that the Func runs before later tests
			var bad []error
			rows, err := trial.Apply(t, q, text).OnBadRow(func(e *winnow.RowError) error {
				bad = append(bad, e)
				return nil
			}).Rows(cancellable)
			require.ErrorIs(t, err, context.Canceled, "%.40s", text)
			assert.Empty(t, rows)
			assert.Empty(t, bad, "a test that was cut short is not a bad row")
		}
	}
}

func TestCancellingEndsTheWorkOnAWordOfRows(t *testing.T) {
	rows := slices.Repeat([]winnow.Row{{"s": strings.Repeat("я", 8*mebibyte)}}, 64)
	soon, cancel := context.WithTimeout(ctx, 5*time.Millisecond)
	defer cancel()
	_, err := trial.Apply(t, winnow.From(rows), sample.Numbered(`s contains "b#" ignorecase`, " or ", 64)).Count(soon)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
