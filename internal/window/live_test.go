package window_test

import (
	"context"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
)

var background = context.Background()

func endless(from source.Source) winnow.Query {
	return winnow.FromSource(source.WithHints(from, source.Hints{Endless: true}))
}

func textOf(r io.Reader) source.Source {
	return source.Func(func(_ context.Context, sink source.Sink) error { return sink.JSON("pipe", r) })
}

// A live is a query that runs on a fake clock. Times are in seconds from when it began.
type live struct {
	*testing.T
	began time.Time
	send  func(json string)
	seen  chan string
}

// onEachSource plays a scene over a channel, a pipe and the entries of a store.
func onEachSource(t *testing.T, text string, play func(*live)) {
	for _, kind := range []string{"channel", "pipe", "entries"} {
		t.Run(kind, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := &live{T: t, began: time.Now(), seen: make(chan string, 100)}
				ctx, cancel := context.WithCancel(t.Context())
				go l.run(ctx, trial.Apply(t, endless(l.open(kind)), text))
				play(l)
				l.expect("")
				cancel()
				for range l.seen { // until the run has ended
				}
			})
		})
	}
}

func (l *live) open(kind string) source.Source {
	if kind == "pipe" {
		r, w := io.Pipe()
		l.send = func(json string) { _, _ = fmt.Fprintln(w, json) }
		return textOf(r)
	}
	if kind == "channel" {
		rows := make(chan winnow.Row)
		l.send = func(json string) {
			decoded, err := winnow.FromBytes([]byte(json)).Rows(background)
			require.NoError(l, err)
			rows <- decoded[0]
		}
		return source.Chan(rows)
	}
	texts := make(chan string)
	l.send = func(json string) { texts <- json }
	return source.Func(func(ctx context.Context, sink source.Sink) (err error) {
		for send := sink.Entries("store"); err == nil; {
			select {
			case text := <-texts:
				err = send(source.Entry{JSON: text})
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		return err
	})
}

func (l *live) run(ctx context.Context, q winnow.Query) {
	defer close(l.seen)
	q = q.OnBadRow(func(bad *winnow.RowError) error {
		cause, _, _ := strings.Cut(bad.Err.Error(), ":")
		l.seen <- "(" + cause + ")"
		return nil
	})
	for row, err := range q.Iter(ctx) {
		if err != nil {
			l.seen <- err.Error()
			return
		}
		l.seen <- fmt.Sprint(row["w"].(time.Time).Sub(l.began).Seconds(), ":", row["count"])
	}
	l.seen <- "end"
}

func (l *live) rowsAt(seconds ...int) {
	for _, s := range seconds {
		l.send(fmt.Sprintf(`{"t":%d}`, l.began.Unix()+int64(s)))
	}
}

// after lets some seconds go by, and a little more.
func (l *live) after(seconds int) {
	time.Sleep(time.Duration(seconds)*time.Second + 100*time.Millisecond)
}

func (l *live) expect(want string) {
	l.Helper()
	synctest.Wait()
	var got []string
	for len(l.seen) > 0 {
		got = append(got, <-l.seen)
	}
	assert.Equal(l, want, strings.Join(got, " "))
}

const (
	perMinute = `count by window(datetime(t, "s"), 1m) as w`
	late      = "(the row is too late)"
)

func TestAWindowClosesWhenANewerRowPassesTheLateness(t *testing.T) {
	onEachSource(t, perMinute, func(l *live) {
		l.rowsAt(-600, -536, -541)
		l.expect("")
		l.rowsAt(-535)
		l.expect("-600:2")
		l.rowsAt(-541, -540, -100)
		l.expect(late + " -540:3")
	})
}

func TestARowIsLateIfAnyOfItsWindowsHasClosed(t *testing.T) {
	onEachSource(t, `count by window(datetime(t, "s"), 1m, 30s) as w`, func(l *live) {
		l.rowsAt(-590, -565)
		l.expect("-630:1")
		l.rowsAt(-571, -100)
		l.expect(late + " -600:2 -570:1")
	})
}

func TestAQuietInputClosesItsWindows(t *testing.T) {
	onEachSource(t, perMinute, func(l *live) {
		l.rowsAt(0)
		l.after(20)
		l.rowsAt(20)
		l.after(44)
		l.expect("")
		l.after(1)
		l.expect("0:2")
		l.rowsAt(59)
		l.expect(late)
	})
}

func TestAPauseMakesNoRowLateForAWindowThatWasEmpty(t *testing.T) {
	onEachSource(t, perMinute, func(l *live) {
		l.rowsAt(-6000)
		l.after(600)
		l.rowsAt(-5940, -5000)
		l.expect("-6000:1 -5940:1")
	})
}

func TestRowsThatAFilterDropsKeepNoWindowOpen(t *testing.T) {
	onEachSource(t, `exists(t) | `+perMinute, func(l *live) {
		l.rowsAt(0)
		for range 6600 {
			time.Sleep(10 * time.Millisecond)
			l.send(`{}`)
		}
		l.expect("0:1")
	})
}

func TestATimeAheadOfTheClockAdvancesNothing(t *testing.T) {
	onEachSource(t, perMinute, func(l *live) {
		l.rowsAt(-10, 130, 1e9, -9)
		l.expect("")
		l.after(14)
		l.expect("-60:2")
		l.rowsAt(14)
		l.after(170)
		l.expect("0:1")
		l.after(1)
		l.expect("120:1")
	})
}

func TestALimitEndsARunWhileItsSourceWaits(t *testing.T) {
	onEachSource(t, `count by window(datetime(t, "s"), 1m, 10s) as w | limit 2`, func(l *live) {
		l.rowsAt(0)
		l.after(30)
		l.expect("-50:1 -40:1 end")
	})
}

func TestWindowsOfWindows(t *testing.T) {
	onEachSource(t, perMinute+` | stats max(count) as count by window(w, 2m) as w`, func(l *live) {
		l.rowsAt(-600, -540, -539, -480, -400)
		l.expect("")
		l.rowsAt(-300)
		l.expect("-600:2")
	})
}

func TestARowWithNoTimeIsBad(t *testing.T) {
	onEachSource(t, perMinute, func(l *live) {
		l.send(`{}`)
		l.expect("(the row has no time, so it is in no window)")
	})
}

func TestAWindowMayCloseInTheMiddleOfARow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const row = `{"k":"A","e":["1999-01-01","1999-01-02","1999-01-03"]}` + "\n"
		q := trial.Apply(t, endless(textOf(strings.NewReader(row))), `set low = lower(k) | unnest e | count by low, k, window(e, 1d) as w | select upper(low) as up, k, count`)
		assert.Equal(t, strings.Repeat(`{"up":"A","k":"A","count":1}`+"\n", 3), written(q))
	})
}

func TestClosedWindowsAreFreed(t *testing.T) {
	from := source.Seq(func(yield func(winnow.Row, error) bool) {
		for i := range 20_000 {
			if !yield(winnow.Row{"t": time.Unix(int64(i), 0), "k": i, "s": "item"}, nil) {
				return
			}
		}
	})
	const text = `stats count(), list(s), first(s) by k, window(t, 6s, 2s)`
	synctest.Test(t, func(t *testing.T) {
		assert.Equal(t, 60_000, strings.Count(written(trial.Apply(t, endless(from).MaxHeldBytes(32<<10), text)), "\n"))
	})
	_, err := trial.Apply(t, winnow.FromSource(from).MaxHeldBytes(32<<10), text).Rows(background)
	assert.ErrorIs(t, err, winnow.ErrMaxHeldBytes, "a finite input holds them all")
}

func TestASourceFailsAndPanicsAsItDoesWithNoWindow(t *testing.T) {
	failing := source.Func(func(context.Context, source.Sink) error { return io.ErrUnexpectedEOF })
	assert.Equal(t, "error: unexpected EOF", written(trial.Apply(t, endless(failing), perMinute)))
	panicking := source.Func(func(context.Context, source.Sink) error { panic("own") })
	assert.PanicsWithValue(t, "own", func() { written(trial.Apply(t, endless(panicking), perMinute)) })
}
