package winnowbeam

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/graph/window/trigger"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/testing/teststream"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
)

func init() {
	register.Function2x1(withWindow)
	register.Function2x2(aMinuteOn)
	register.Function1x2(timeOfLine)
}

func TestApplyRefusesWhileThePipelineIsBuilt(t *testing.T) {
	j := newJob(t)
	lines := j.lines()
	firesOften := beam.WindowInto(j.Scope, window.NewFixedWindows(time.Minute), lines, beam.Trigger(trigger.Always()))
	call := plan.Of(plan.Where{Cond: plan.Predicate{Func: func(winnow.Row) bool { return true }}})
	for _, c := range []struct {
		steps  plan.Plan
		lines  beam.PCollection
		option winnow.InputOption
		want   string
	}{
		{parse(t, `limit 1`), lines, nil, "limit 1: a collection has no order"},
		{parse(t, `offset 1`), lines, nil, "offset 1: a collection has no order"},
		{parse(t, `sort a`), lines, nil, "put a limit after it"},
		{parse(t, `distinct a`), lines, nil, "it keeps the first of several rows"},
		{call, lines, nil, "is Go code"},
		{plan.Of(plan.Limit{Count: -1}), lines, nil, "cannot be negative"},
		{nil, lines, winnow.MaxDepth(0), "the MaxDepth option is 0"},
		{nil, beam.PCollection{}, nil, "not part of a pipeline"},
		{nil, beam.Create(j.Scope, 1), nil, "the collection holds int"},
		{parse(t, `count by k | sort count | limit 1`), firesOften, nil, "would take each firing of a window for new rows"},
	} {
		_, _, err := Apply(j.Scope, c.steps, c.lines, c.option)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestEachElementIsAnInputOfItsOwn(t *testing.T) {
	j := newJob(t)
	long := `{"a":5,"s":"` + strings.Repeat("x", 5<<20) + `"}`
	texts := j.apply(parse(t, `a > 0 | select a`),
		j.lines("", " \r", "\ufeff{\"a\":1}\r", "{\n\"a\": 2\n}", `{"a":3}{"a":4}`, long, `{"a":"6"}`, "{\"a\":\"\xff\"}", `[{"a":7},`, `{"a":`))
	options := j.apply(parse(t, `stats sum(a)`), beam.Create(j.Scope, []byte(`web | {"r":[{"a":1},{"a":NaN}]}`)), winnow.At("r"), winnow.SkipPrefix(), winnow.Lenient())
	none := j.apply(parse(t, `stats count(), avg(a)`), j.lines())
	require.NoError(t, j.run())

	assert.Equal(t, strings.Fields(`{"a":1} {"a":2} {"a":3} {"a":4} {"a":5} {"a":7}`), texts.answer().Rows)
	assert.ElementsMatch(t, []BadRow{
		{Text: []byte(`{"a":"6"}`), Column: 1, Field: "a", Cause: `a: cannot order the string "6" against the number 0; use number(a)`},
		{Text: []byte("{\"a\":\"\xff\"}"), Column: 7, Cause: "byte 0xFF is not UTF-8; use the Lenient option"},
		{Text: []byte(`[{"a":7},`), Column: 10, Cause: "the array of rows is broken: the JSON is cut short"},
		{Text: []byte(`{"a":`), Column: 1, Cause: "the JSON is cut short"},
	}, texts.bad)
	assert.Equal(t, []string{`{"sum_a":NaN}`}, options.rows)
	assert.Equal(t, []string{`{"count":0,"avg_a":null}`}, none.rows)
}

func TestEveryWorkerHasTheNowOfTheQuery(t *testing.T) {
	q, _, err := newQuery(parse(t, `t == now-1h`), nil, time.Date(2001, 1, 1, 1, 0, 0, 5, time.UTC))
	require.NoError(t, err)
	j := newJob(t)
	const then = `{"t":"2001-01-01T00:00:00.000000005Z"}`
	rows, _, _ := beam.ParDo3(j.Scope, &phaseFn{Query: q}, j.lines(then, `{"t":"2001-01-01T00:00:00Z"}`))
	got := j.collect(rows)
	require.NoError(t, j.run())
	assert.Equal(t, []string{then}, got.rows)
}

func aMinuteOn(at beam.EventTime, line string) (beam.EventTime, string) { return at + 60_000, line }

func timeOfLine(line string) (beam.EventTime, string) {
	return beam.EventTime(1000 * len(line)), line
}

func TestABundleMayHoldSeveralWindowsThatItsTimestampsHaveLeft(t *testing.T) {
	j := newJob(t)
	early, late := `{"n":1}`, `{"n":1000000}`
	lines := beam.WindowInto(j.Scope, window.NewFixedWindows(10*time.Second), beam.ParDo(j.Scope, timeOfLine, j.lines(early, early, late, early, late)))
	rows, _, err := Apply(j.Scope, parse(t, `stats sum(n)`), beam.ParDo(j.Scope, aMinuteOn, lines))
	require.NoError(t, err)
	got := j.collect(beam.ParDo(j.Scope, withWindow, rows))
	require.NoError(t, j.run())
	assert.ElementsMatch(t, []string{`0-10:{"sum_n":3}`, `10-20:{"sum_n":2000000}`}, got.rows)
}

func TestStatsFollowATrigger(t *testing.T) {
	events := teststream.NewConfig()
	for n := range 4 {
		require.NoError(t, events.AddElements(1_000, fmt.Sprintf(`{"n":%d}`, 1<<n)))
	}
	require.NoError(t, events.AdvanceWatermarkToInfinity())
	j := newJob(t)
	pairs := beam.WindowInto(j.Scope, window.NewGlobalWindows(), teststream.Create(j.Scope, events),
		beam.Trigger(trigger.Repeat(trigger.AfterCount(2))), beam.PanesAccumulate())
	got := j.apply(parse(t, `stats sum(n)`), pairs)
	require.NoError(t, j.run())
	assert.Equal(t, []string{`{"sum_n":15}`, `{"sum_n":3}`}, slices.Compact(got.answer().Rows))
}

func withWindow(w beam.Window, row string) string {
	in := w.(window.IntervalWindow)
	return fmt.Sprintf("%d-%d:%s", in.Start/1000, in.End/1000, row)
}

func TestStatsFollowTheWindowsOfAnUnboundedCollection(t *testing.T) {
	events := teststream.NewConfig()
	require.NoError(t, events.AddElements(1_000, `{"k":"a","n":0.1}`, `{"k":"b","n":5}`))
	require.NoError(t, events.AdvanceWatermark(5_000))
	require.NoError(t, events.AddElements(7_000, `{"k":"a","n":0.2}`, `junk`))
	require.NoError(t, events.AdvanceWatermark(20_000))
	require.NoError(t, events.AddElements(31_000, `{"k":"a","n":1}`))
	require.NoError(t, events.AdvanceWatermarkToInfinity())
	j := newJob(t)
	stream := teststream.Create(j.Scope, events)

	tens := window.NewFixedWindows(10 * time.Second)
	cases := []struct {
		windows     *window.Fn
		query, want string
		got         *outcome
	}{
		{windows: tens, query: `stats sum(n) by k`, want: `0-10:{"k":"a","sum_n":0.3} 0-10:{"k":"b","sum_n":5} 30-40:{"k":"a","sum_n":1}`},
		{windows: tens, query: `k == "b" | count`, want: `0-10:{"count":1} 30-40:{"count":0}`},
		{windows: tens, query: `sort n desc | limit 1 | select n`, want: `0-10:{"n":5} 30-40:{"n":1}`},
		{windows: tens, query: `count by k | sort count desc | limit 1`, want: `0-10:{"k":"a","count":2} 30-40:{"k":"a","count":1}`},
		{windows: tens, query: `select k | distinct k`, want: `0-10:{"k":"a"} 0-10:{"k":"b"} 30-40:{"k":"a"}`},
		{windows: window.NewSlidingWindows(20*time.Second, 40*time.Second), query: `count`, want: `-20-20:{"count":3} 0-40:{"count":4} 20-60:{"count":1}`},
		{windows: window.NewSessions(10 * time.Second), query: `count by k`, want: `1-17:{"k":"a","count":2} 1-11:{"k":"b","count":1} 31-41:{"k":"a","count":1}`},
	}
	for i, c := range cases {
		rows, bad, err := Apply(j.Scope, parse(t, c.query), beam.WindowInto(j.Scope, c.windows, stream))
		require.NoError(t, err)
		cases[i].got = j.collect(beam.ParDo(j.Scope, withWindow, rows), bad)
	}
	require.NoError(t, j.run())
	for _, c := range cases {
		assert.ElementsMatch(t, strings.Fields(c.want), c.got.rows, "%s in %s", c.query, c.windows)
		if c.windows.Kind == window.SlidingWindows {
			assert.Len(t, c.got.bad, 2, "the junk lies in two windows")
		} else {
			assert.Len(t, c.got.bad, 1, "%s in %s", c.query, c.windows)
		}
	}
}
