package winnow_test

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/plan"
)

func parsedOnce(t *testing.T, text string, options ...winnow.ParseOption) plan.Plan {
	t.Helper()
	p, err := winnow.Parse(text, options...)
	require.NoError(t, err)
	return p
}

// countAgain counts often enough for the last run to have the stages of an earlier one.
func countAgain(t *testing.T, q winnow.Query, p plan.Plan) (n int) {
	t.Helper()
	for range 4 {
		var err error
		n, err = q.Apply(p).Count(t.Context())
		require.NoError(t, err)
	}
	return n
}

func numberedRows(n int) []winnow.Row {
	rows := make([]winnow.Row, n)
	for i := range rows {
		rows[i] = winnow.Row{"n": float64(i), "s": fmt.Sprint("row ", i%10)}
	}
	return rows
}

func TestAPlanThatIsUsedAgainAllocatesLittle(t *testing.T) {
	if sample.RaceDetector {
		t.Skip("pools drop what they are given")
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	structs, maps, _ := sample.Requests(t, 100)
	for _, text := range []string{`level == "error"`, `level matches "e(r+|x)or" and not level in ["a", "b"]`, `sort level desc | offset 5 | limit 20`} {
		p := parsedOnce(t, text)
		for _, from := range []winnow.Query{winnow.From(maps), winnow.From(structs)} {
			countAgain(t, from, p)
			assert.Zero(t, testing.AllocsPerRun(50, func() { _ = from.Apply(p).Err() }), text)
			assert.LessOrEqual(t, testing.AllocsPerRun(50, func() { _, _ = from.Apply(p).Count(ctx) }), 26.0, text)
		}
	}
}

func TestAPlanMayChangeBetweenUses(t *testing.T) {
	from, p := winnow.From(numberedRows(100)), parsedOnce(t, `n in [1, 2] and n >= 0 | limit 50`)
	assert.Equal(t, 2, countAgain(t, from, p))
	before := from.Apply(p)

	conds := p[0].Operation.(plan.Where).Cond.(plan.Logical).Conds
	conds[0].(plan.Test).Value().([]any)[1] = 1.0
	assert.Equal(t, 1, countAgain(t, from, p))
	conds[0] = conds[1]
	assert.Equal(t, 50, countAgain(t, from, p))
	assert.Equal(t, 100, countAgain(t, from, p[:1]))
	assert.Equal(t, 7, countAgain(t, from.Limit(7), p))
	p[1].Allowed = parsedOnce(t, "limit 1", winnow.Allow("s"))[0].Allowed
	p[0].Allowed = p[1].Allowed
	require.ErrorContains(t, from.Apply(p).Err(), "not allowed")
	p[0].Operation = nil
	require.ErrorContains(t, from.Apply(p).Err(), "no operation")

	assert.Equal(t, 2, countAgain(t, before, nil))
}

func TestPlansThatLookAlikeStayApart(t *testing.T) {
	from, p := winnow.From(numberedRows(10)), make(plan.Plan, 1)
	for n := range 3 {
		p[0] = parsedOnce(t, "n < :n", winnow.Params{"n": n})[0]
		assert.Equal(t, n, countAgain(t, from, p))
		p[0] = parsedOnce(t, "f(n)", winnow.Function("f", func(x int) bool { return x < n }))[0]
		assert.Equal(t, n, countAgain(t, from, p))
		p[0] = from.Where(winnow.Func(func(r winnow.Row) bool { return r["n"].(float64) < float64(n) })).Explain()[0]
		assert.Equal(t, n, countAgain(t, from, p))
	}
	for _, zero := range []float64{0, math.Copysign(0, -1)} {
		p[0].Operation = plan.Select{Columns: []plan.Column{{Field: plan.Literal{Value: zero}, Name: "zero"}}}
		assert.Equal(t, p.String(), plan.Plan(from.Apply(p).Explain()).String())
	}
}

func TestAPlanThatIsUsedAgainIsHeldToEachSchema(t *testing.T) {
	type has struct{ N int }
	type lacks struct{ M int }
	p := parsedOnce(t, "N > 1")
	assert.Equal(t, 1, countAgain(t, winnow.From([]has{{2}}), p))
	require.NoError(t, winnow.From([]has{}).Apply(p).Err())
	require.Error(t, winnow.From([]lacks{}).Apply(p).Err())
	require.Error(t, winnow.From([]has{}).Apply(p).GroupBy("M").Err())
}

func TestEachRunOfAPlanHasItsOwnTimeContextAndSettings(t *testing.T) {
	p, rows := parsedOnce(t, "t <= now | sort t"), make([]winnow.Row, 100)
	for range 4 {
		for i := range rows {
			rows[i] = winnow.Row{"t": time.Now()}
		}
		found, err := winnow.From(rows).Apply(p).Rows(t.Context())
		require.NoError(t, err)
		assert.Len(t, found, len(rows))
	}
	_, err := winnow.From(rows).Apply(p).MaxHeldBytes(10).Rows(t.Context())
	require.ErrorIs(t, err, winnow.ErrMaxHeldBytes)

	rows[0] = winnow.Row{"t": "soon"}
	for range 4 {
		bad := 0
		canceled, cancel := context.WithCancel(t.Context())
		q := winnow.From(rows).Apply(p).OnBadRow(func(*winnow.RowError) error { bad++; return nil })
		found, err := q.Rows(canceled)
		require.NoError(t, err)
		assert.Len(t, found, len(rows)-1)
		assert.Equal(t, 1, bad)
		for _, err = range q.Iter(canceled) {
			cancel()
		}
		cancel()
		require.ErrorIs(t, err, context.Canceled)
	}
}

func TestAPlanServesConcurrentAndNestedRuns(t *testing.T) {
	p, rows := parsedOnce(t, `n >= 1 | stats sum(n) as sum by s | sort sum desc | limit 1`), numberedRows(200)
	var runs sync.WaitGroup
	for size := 110; size <= 200; size += 30 {
		runs.Go(func() {
			q, tens := winnow.From(rows[:size]).Apply(p), size/10
			want := []winnow.Row{{"s": "row 9", "sum": float64(9*tens + 5*tens*(tens-1))}}
			for range 50 {
				for outer, err := range q.Iter(t.Context()) {
					assert.NoError(t, err)
					inner, err := q.Rows(t.Context())
					assert.NoError(t, err)
					assert.Equal(t, want, inner)
					assert.Equal(t, want[0], outer)
				}
			}
		})
	}
	runs.Wait()
}

func TestAPlanKeepsNoRowsAlive(t *testing.T) {
	type event struct{ S [4]string }
	p := parsedOnce(t, `S != "x" | sort S | select S`)
	var last weak.Pointer[event]
	for range 4 {
		rows := make([]event, 100)
		last = weak.Make(&rows[0])
		_, err := winnow.From(rows).Apply(p).Rows(t.Context())
		require.NoError(t, err)
	}
	runtime.GC()
	assert.Nil(t, last.Value())
	runtime.KeepAlive(p)
}
