package winnow_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
)

// spillLog has unique ids, ties, numbers of each form, arrays, and rows that are bad in two ways.
func spillLog(rows int) []byte {
	var text []byte
	for i := range rows {
		n := []string{fmt.Sprint(i * 7919 % 1009), fmt.Sprint(i%97, ".50"), fmt.Sprint(1<<53 + int64(i%5)), "null"}[i%4]
		if i%501 == 500 {
			n = `{"no":"number"}`
		}
		text = fmt.Appendf(text, `{"id":"u%d","k":%d,"n":%s,"took":"%dms","tags":["t%d","t%d"],"text":"disk %d is full"}`+"\n", i*7919%rows, i%700, n, i%50, i%3, i%11, i%13)
		if i%999 == 998 {
			text = append(text, "junk\n"...)
		}
	}
	return text
}

func TestSpillingChangesNoAnswer(t *testing.T) {
	log, dir := spillLog(3000), t.TempDir()
	for _, text := range []string{
		`sort k desc, n`,
		`sort k | select id, $line, n + 1`,
		`sort k | limit 2000 | select $line`,
		`sort n | limit 2 by k | select id, $line`,
		`set k = -k | drop text | unnest tags | sort k | tail 50`,
		`search "disk 12" in text | select id, $score`,
		`distinct k, n`,
		`limit 1 by id`,
		`limit 3 by k | select $line`,
		`stats count(), sum(n), first(k), max_by(took, k) by id`,
		`stats count_distinct(n), p90(n), list(id), list_distinct(tags) by k`,
		`stats count_distinct(id), median(n), p99(duration(took)), list(n)`,
		`stats count_distinct(id), min(n) by tags`,
		`count by k | sort count desc, k desc | limit 5`,
		`stats count(), max(n) as most by id, text | count > 0 | stats count(), sum(most) by text`,
		`stats min(n), first(text) as text by id | min_n > 5 | select text + 1`,
		`count by id | sort id | distinct id | stats count_distinct(id), last(id)`,
	} {
		want := trial.Transcript(t, winnow.FromBytes(log), text)
		for _, workers := range []int{1, 3} {
			q := trial.InBatchesOf(winnow.FromBytes(log), 8<<10).Workers(workers).MaxHeldBytes(6 << 10).SpillTo(dir)
			assert.Equal(t, want, trial.Transcript(t, q, text), "%s on %d", text, workers)
			assert.ErrorIs(t, trial.Apply(t, q, text).MaxSpillBytes(1000).SkipBadRows().WriteJSON(t.Context(), io.Discard), winnow.ErrMaxSpillBytes, text)
		}
	}
}

func TestOnlySpillToSpillsAndOnlyPastTheBound(t *testing.T) {
	nowhere := filepath.Join(t.TempDir(), "nowhere")
	for _, text := range []string{`sort id`, `count by id`, `distinct id`, `stats count_distinct(id)`} {
		q := trial.Apply(t, winnow.FromBytes(spillLog(400)), text)
		require.ErrorIs(t, q.MaxHeldBytes(1000).WriteJSON(t.Context(), io.Discard), winnow.ErrMaxHeldBytes, text)
		require.NoError(t, q.MaxHeldBytes(1<<20).SpillTo(nowhere).WriteJSON(t.Context(), io.Discard), text)
		err := q.MaxHeldBytes(1000).SpillTo(nowhere).SkipBadRows().WriteJSON(t.Context(), io.Discard)
		require.ErrorIs(t, err, fs.ErrNotExist, text)
		assert.ErrorContains(t, err, "nowhere", text)
	}
}

func TestSpillSettingsAreChecked(t *testing.T) {
	q := winnow.FromBytes(nil)
	assert.ErrorContains(t, q.SpillTo("dir").Err(), "needs MaxHeldBytes")
	assert.ErrorContains(t, q.MaxHeldBytes(1).SpillTo("").Err(), "needs a folder")
	assert.ErrorContains(t, q.MaxSpillBytes(0).Err(), "above zero")
	_, err := winnow.FromBytes(spillLog(400)).MaxSpillBytes(100).SpillTo(t.TempDir()).MaxHeldBytes(1).Sort("id").Rows(t.Context())
	assert.ErrorIs(t, err, winnow.ErrMaxSpillBytes, "in any order")
}

// openFilesIn counts those of this process, named or not.
func openFilesIn(t *testing.T, dir string) (count int) {
	links, _ := filepath.Glob("/proc/self/fd/*")
	if len(links) == 0 {
		t.Skip("the system does not list open files")
	}
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, dir) {
			count++
		}
	}
	return count
}

func TestSpillFilesEndWithTheRun(t *testing.T) {
	log, dir := spillLog(2000), t.TempDir()
	for _, text := range []string{`sort id`, `count by id`, `stats p50(k) by id`, `distinct id | offset 400`} {
		q := trial.Apply(t, winnow.FromBytes(log), text).MaxHeldBytes(16 << 10).SpillTo(dir).SkipBadRows()
		for name, atFirstRow := range map[string]func(cancel func()) (goOn bool){
			"its end": func(func()) bool { return true },
			"a break": func(func()) bool { return false },
			"cancel":  func(cancel func()) bool { cancel(); return true },
			"a panic": func(func()) bool { panic("in the caller's loop") },
		} {
			func() {
				defer func() { _ = recover() }()
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				isFirst := true
				for _, err := range q.Iter(ctx) {
					assert.True(t, err == nil || errors.Is(err, context.Canceled), err)
					if isFirst {
						assert.Positive(t, openFilesIn(t, dir), text)
					}
					if isFirst && !atFirstRow(cancel) {
						break
					}
					isFirst = false
				}
			}()
			assert.Zero(t, openFilesIn(t, dir), "%s, after %s", text, name)
		}
		require.ErrorIs(t, q.MaxSpillBytes(20<<10).WriteJSON(t.Context(), io.Discard), winnow.ErrMaxSpillBytes)
		assert.Zero(t, openFilesIn(t, dir), text)
	}
}

type spilledEvent struct {
	N    int8
	At   time.Time
	Tags []string
}

func TestGoValuesComeBackFromTheDisk(t *testing.T) {
	var events []spilledEvent
	for i := range 100 {
		events = append(events, spilledEvent{int8(i * 37 % 100), time.Unix(int64(i), 0).In(time.FixedZone("", 3600)), []string{fmt.Sprint(i)}})
	}
	oneByOne := source.Func(func(_ context.Context, sink source.Sink) error {
		var err error
		for _, event := range events {
			err = errors.Join(err, sink.Row(event))
		}
		return err
	})
	for name, q := range map[string]winnow.Query{"a slice": winnow.From(events), "a source": winnow.FromSource(oneByOne)} {
		for _, text := range []string{`sort N`, `sort N | select At, N`, `stats first(At), list(N), max(At) by N`} {
			want := trial.Transcript(t, q, text)
			assert.Equal(t, want, trial.Transcript(t, q.MaxHeldBytes(500).SpillTo(t.TempDir()), text), "%s: %s", name, text)
			assert.Equal(t, trial.Run(trial.Apply(t, q, text)), trial.Run(trial.Apply(t, q.MaxHeldBytes(500).SpillTo(t.TempDir()), text)), "%s: %s", name, text)
		}
		want, err := winnow.Collect[spilledEvent](t.Context(), q.Sort("N"))
		require.NoError(t, err)
		got, err := winnow.Collect[spilledEvent](t.Context(), q.Sort("N").MaxHeldBytes(500).SpillTo(t.TempDir()))
		require.NoError(t, err)
		assert.Equal(t, want, got, name)
	}
}

func TestOneGroupsListMustFitInMemory(t *testing.T) {
	log := strings.Repeat(`{"k":1,"s":"`+strings.Repeat("x", 10_000)+`"}`+"\n", 600)
	for _, bound := range []int{100 << 10, 5 << 20} { // it is too large once it is merged, or as it is first spilled
		for _, text := range []string{`stats list(s)`, `stats list(s) by k`} {
			err := trial.Apply(t, winnow.FromBytes([]byte(log)), text).MaxHeldBytes(bound).SpillTo(t.TempDir()).WriteJSON(t.Context(), io.Discard)
			require.ErrorIs(t, err, winnow.ErrMaxHeldBytes, text)
			assert.ErrorContains(t, err, "the lists of one group")
		}
	}
}

func TestASortSpillsEarlyBesideAStepThatCannot(t *testing.T) {
	const rows = 2400 // of 10 kB, so that either step alone nearly fills the bound
	log := strings.Repeat(`{"s":"`+strings.Repeat("x", 10_000)+`"}`+"\n", rows)
	q := winnow.FromBytes([]byte(log)).Tail(rows).Sort("k").MaxHeldBytes(25 << 20).SpillTo(t.TempDir())
	assert.Equal(t, rows, strings.Count(trial.Written(q).Lines, "\n"))
}

type unwritable struct{}

var errUnwritable = errors.New("it has no JSON form")

func (unwritable) MarshalJSON() ([]byte, error) { return nil, errUnwritable }

func TestABadRowKeepsItsCauseThroughASort(t *testing.T) {
	q := winnow.From([]winnow.Row{{"k": 1, "v": unwritable{}}})
	for _, q := range []winnow.Query{q, q.MaxHeldBytes(1).SpillTo(t.TempDir())} {
		_, err := trial.Apply(t, q, `sort k | where v > 1`).Rows(t.Context())
		assert.ErrorIs(t, err, errUnwritable)
	}
}
