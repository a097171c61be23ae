package window_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
)

// A draw is a query with a window, and its rows. Times and lengths are in milliseconds.
type draw struct {
	size, step int64
	aggregates string
	before     string // the keys before the window
	after      string
	rows       []winnow.Row
	times      []int64
}

var aggregates = []string{
	"count()", "sum(n)", "avg(n)", "min(n)", "max(n)", "stddev(n)", "median(n)", "count_distinct(n)", "sum(n) / count() as mean",
	"first(s)", "last(s)", "list(s)", "list_distinct(s)", "min_by(i, n)", "max_by(i, n)",
}

func newDraw(g sample.Gen) (d draw) {
	d.step = sample.Pick(g, int64(1), 250, 700, 1000, 3000)
	d.size = d.step*sample.Pick(g, int64(1), 2, 3, 6, 20) + sample.Pick(g, 0, 0, g.Rand.Int64N(d.step))
	var picked []string
	for _, i := range g.Rand.Perm(len(aggregates))[:1+g.Rand.IntN(4)] {
		picked = append(picked, aggregates[i])
	}
	d.aggregates = strings.Join(picked, ", ")
	d.before, d.after = sample.Pick(g, "", "k, "), sample.Pick(g, "", "", ", j")
	now, disorder := -5*d.step, sample.Pick(g, 1, d.step, 2*d.size)
	for i := range g.Rand.IntN(60) {
		now += g.Rand.Int64N(sample.Pick(g, d.step/4+1, d.step/4+1, d.step+1, 2*d.size))
		at := now - g.Rand.Int64N(disorder)
		row := winnow.Row{"i": i, "t": spell(at), "j": g.Rand.IntN(2), "k": sample.Pick[any](g, "a", "a", "b", nil, []any{"a", "c"})}
		row["n"], row["s"] = sample.Pick[any](g, 1, 2, 2, 0.1, nil), sample.Pick[any](g, "x", "y", "z", nil)
		d.rows, d.times = append(d.rows, row), append(d.times, at)
	}
	return d
}

func spell(milliseconds int64) string {
	return time.UnixMilli(milliseconds).UTC().Format(time.RFC3339Nano)
}

func (d draw) text(key string) string {
	return fmt.Sprintf("stats %s by %s%s as w%s", d.aggregates, d.before, key, d.after)
}

func (d draw) query() string { return d.text(fmt.Sprintf("window(t, %dms, %dms)", d.size, d.step)) }

// starts returns those of the windows that hold a time, the latest first.
func (d draw) starts(at int64) (starts []int64) {
	for start := (at/d.step + 1) * d.step; start > at-d.size; start -= d.step {
		if start <= at {
			starts = append(starts, start)
		}
	}
	return starts
}

// model copies each row into each of its windows, and takes the plain stats of one window after another.
func (d draw) model(t *testing.T, isLate map[int]bool) string {
	windows := map[int64][]winnow.Row{}
	for i, row := range d.rows {
		for _, start := range d.starts(d.times[i]) {
			if !isLate[i] {
				own := maps.Clone(row)
				own["start"] = spell(start)
				windows[start] = append(windows[start], own)
			}
		}
	}
	var copies []winnow.Row
	for _, start := range slices.Sorted(maps.Keys(windows)) {
		copies = append(copies, windows[start]...)
	}
	return written(trial.Apply(t, winnow.From(copies), d.text("start")))
}

func written(q winnow.Query) string {
	var text strings.Builder
	if err := q.WriteJSON(background, &text); err != nil {
		fmt.Fprint(&text, "error: ", err)
	}
	return text.String()
}

func (d draw) lines() (text []byte) {
	for _, row := range d.rows {
		line, _ := json.Marshal(row)
		text = append(append(text, line...), '\n')
	}
	return text
}

func (d draw) differ(input, got, want string) error {
	if got == want {
		return nil
	}
	return fmt.Errorf("%s, over %s:\n%sgot:\n%swant:\n%s", d.query(), input, d.lines(), got, want)
}

func TestPropertyAFiniteInputGivesEveryWindow(t *testing.T) {
	trial.ForAll(t, 500, func(g sample.Gen) error {
		d := newDraw(g)
		want := d.model(t, nil)
		for input, q := range map[string]winnow.Query{
			"maps":          winnow.From(d.rows),
			"bounded maps":  winnow.From(d.rows).MaxHeldBytes(1 << 20),
			"batches":       trial.InBatchesOf(winnow.From(d.rows).Workers(2), 1+g.Rand.IntN(3)),
			"chunks":        trial.InBatchesOf(winnow.FromBytes(d.lines()).Workers(3), 50+g.Rand.IntN(400)),
			"an index":      winnow.NewIndex(d.rows).Query(),
			"a limited one": endless(rowsOf(d.rows)).Limit(1000),
		} {
			if err := d.differ(input, written(trial.Apply(t, q, d.query())), want); err != nil {
				return err
			}
		}
		return nil
	})
}

func rowsOf(rows []winnow.Row) source.Source {
	return source.Seq(func(yield func(winnow.Row, error) bool) {
		for _, row := range rows {
			if !yield(row, nil) {
				return
			}
		}
	})
}

// late returns the rows that belong to a window which has closed when they come.
func (d draw) late(lateness int64) map[int]bool {
	isLate, newest := map[int]bool{}, int64(-1<<62)
	for i, at := range d.times {
		if slices.Min(d.starts(at))+d.size+lateness <= newest {
			isLate[i] = true
		}
		newest = max(newest, at)
	}
	return isLate
}

func TestPropertyAnEndlessInputGivesTheWindowsOfTheRowsInTime(t *testing.T) {
	trial.ForAll(t, 400, func(g sample.Gen) (err error) {
		d := newDraw(g)
		lateness := sample.Pick(g, 0, d.step, d.size, 10*d.size)
		isLate := d.late(lateness)
		want := d.model(t, isLate) + fmt.Sprint(isLate)
		synctest.Test(t, func(t *testing.T) {
			for input, from := range map[string]source.Source{"rows": rowsOf(d.rows), "text": textOf(strings.NewReader(string(d.lines())))} {
				reported := map[int]bool{}
				q := endless(from).Lateness(time.Duration(lateness) * time.Millisecond).OnBadRow(func(bad *winnow.RowError) error {
					reported[bad.Line+bad.Position-1] = strings.Contains(bad.Error(), "too late")
					return nil
				})
				got := written(trial.Apply(t, trial.InBatchesOf(q.Workers(2), 50+g.Rand.IntN(400)), d.query()))
				if err == nil {
					err = d.differ(fmt.Sprint(input, " with lateness ", lateness), got+fmt.Sprint(reported), want)
				}
			}
		})
		return err
	})
}
