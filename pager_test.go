package winnow_test

import (
	"context"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/source"
)

func TestTheEarlyPagesOfALargeInputDoNotReadItAll(t *testing.T) {
	const rows, size, early = 20_000, 100, 1024
	seen := 0
	pages := winnow.From(slices.Repeat([]winnow.Row{{}}, rows)).Where(winnow.Func(func(winnow.Row) bool { seen++; return true })).Paginate(size)
	for range 5 {
		_, err := pages.Next(ctx)
		require.NoError(t, err)
	}
	assert.Equal(t, size+early, seen)
	rest, err := trial.AllPages(pages)
	require.NoError(t, err)
	assert.Equal(t, []int{rows - 5*size, size + early + rows}, []int{len(rest), seen})
}

func TestAllPagesShareOneNow(t *testing.T) {
	rows := []winnow.Row{{}, {}}
	pages := winnow.From(rows).Where(winnow.Gt("t", plan.Now{})).Paginate(1)
	rows[0]["t"] = time.Now().Add(time.Nanosecond)
	rows[1]["t"] = rows[0]["t"]
	found, err := trial.AllPages(pages)
	require.NoError(t, err)
	assert.Len(t, found, 2)
}

func TestAPagerOutlivesTheContextOfOneCall(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	r, w := io.Pipe()
	go func() { _, _ = io.WriteString(w, "{}\n{}\n") }()
	pages := winnow.FromJSON(r).Paginate(1)
	for range 2 {
		brief, cancel := context.WithCancel(ctx)
		rows, err := pages.Next(brief)
		cancel()
		require.NoError(t, err)
		assert.Len(t, rows, 1)
	}
	brief, cancel := context.WithTimeout(ctx, time.Millisecond*20)
	defer cancel()
	_, err := pages.Next(brief)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = pages.Total(ctx)
	require.Error(t, err, "what was read is not all there is")
	rows, err := pages.Page(ctx, 2)
	require.NoError(t, err)
	assert.Len(t, rows, 1)
}

func TestAWaitingRunEndsWithItsPager(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	var ended atomic.Int32
	start := func() *winnow.Pager {
		pages := winnow.FromSource(source.Func(func(_ context.Context, sink source.Sink) error {
			defer ended.Add(1)
			return sink.JSON("", sample.NewEndless("", "{}\n"))
		})).Workers(2).SkipBadRows().Paginate(100_000)
		_, err := pages.Next(ctx)
		require.NoError(t, err)
		return pages
	}
	pages := start()
	pages.Close()
	assert.EqualValues(t, 1, ended.Load())
	_, err := pages.Next(ctx)
	require.ErrorContains(t, err, "closed")

	for start(); ended.Load() < 2; {
		runtime.GC()
	}
}

func TestAPanicInAWaitingRunIsNoEndOfTheRows(t *testing.T) {
	pages := winnow.FromJSON(strings.NewReader("{}")).Where(winnow.Func(func(winnow.Row) bool { panic("mine") })).Paginate(1)
	assert.PanicsWithValue(t, "mine", func() { _, _ = pages.Next(ctx) })
	_, err := pages.Next(ctx)
	assert.Error(t, err)
}

func TestAPagerKeepsNoPartOfItsInput(t *testing.T) {
	data := []byte(`{"s":"abc"}`)
	pages := winnow.FromBytes(data).Search("ac", "s").Paginate(2)
	want, err := pages.Hits(ctx, 1)
	require.NoError(t, err)
	require.Equal(t, []winnow.Span{{Start: 0, End: 1}, {Start: 2, End: 3}}, want[0].Matches[0].Spans)
	clear(data)
	got, err := pages.Hits(ctx, 1)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestCloseEndsACallThatWaits(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	r, w := io.Pipe()
	pages, failed := winnow.FromJSON(r).Paginate(2), make(chan error)
	go func() {
		_, err := pages.Next(ctx)
		failed <- err
	}()
	_, err := io.WriteString(w, "{}\n")
	require.NoError(t, err)
	brief, cancel := context.WithTimeout(ctx, time.Millisecond)
	defer cancel()
	_, err = pages.Total(brief)
	require.ErrorIs(t, err, context.DeadlineExceeded)
	pages.Close()
	assert.ErrorContains(t, <-failed, "closed")
}
