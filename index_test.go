package winnow_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

func TestAnIndexServesConcurrentQueriesAndBuildsEachColumnOnce(t *testing.T) {
	_, rows, _ := sample.Requests(t, 3000)
	index := winnow.NewIndex(rows)
	var queries sync.WaitGroup
	for _, query := range benchQueries {
		want := trial.Transcript(t, winnow.From(rows), query.text)
		for workers := range 3 {
			queries.Go(func() {
				assert.Equal(t, want, trial.Transcript(t, trial.InBatchesOf(index.Query().Workers(workers+1), 8), query.text), query.name)
			})
		}
	}
	queries.Wait()
	stats := index.Stats()
	assert.Subset(t, stats.Columns, []string{"level", "http.status", "sort latency_ms desc", "any(items) sku", "bucket(time, 5m)"})
	assert.Len(t, stats.Columns, stats.Builds)
}

func TestAnIndexGivesTheOriginalRows(t *testing.T) {
	structs, maps, _ := sample.Requests(t, 200)
	const text = `level == "error" | sort latency_ms desc | limit 5`
	want, err := trial.Apply(t, winnow.From(maps), text).Rows(ctx)
	require.NoError(t, err)
	got, err := trial.AllPages(trial.Apply(t, winnow.NewIndex(maps).Query(), text).Paginate(2))
	require.NoError(t, err)
	require.Len(t, got, 5)
	for i := range got {
		assert.Equal(t, reflect.ValueOf(want[i]).Pointer(), reflect.ValueOf(got[i]).Pointer())
	}
	collected, err := winnow.Collect[sample.Request](ctx, trial.Apply(t, winnow.NewIndex(structs).Query(), text))
	require.NoError(t, err)
	assert.InDelta(t, want[0]["latency_ms"], collected[0].Latency, 0)
}

func TestAFuncOverAnIndexSeesOnlyTheRowsThatReachIt(t *testing.T) {
	rows := make([]winnow.Row, 200)
	for i := range rows {
		rows[i] = winnow.Row{"n": i}
	}
	for _, q := range []winnow.Query{winnow.From(rows), winnow.NewIndex(rows).Query()} {
		var seen []any
		n, err := q.Where(winnow.Ge("n", 63), winnow.Func(func(r winnow.Row) bool {
			seen = append(seen, r["n"])
			return true
		})).Limit(3).Count(ctx)
		require.NoError(t, err)
		assert.Equal(t, []any{3, []any{63, 64, 65}}, []any{n, seen})
	}
}

func TestStrangersCannotGrowAnIndexPastItsBound(t *testing.T) {
	const limit = 200 << 10
	_, rows, _ := sample.Requests(t, 2000)
	index := winnow.NewIndex(rows, winnow.MaxIndexBytes(limit))
	before := trial.LiveHeap()
	for i := range 60 {
		for _, text := range []string{
			fmt.Sprintf(`level == "warn" and not exists(field%d) | count`, i),
			fmt.Sprintf(`count by bucket(time, %dms) | count`, i+1),
		} {
			require.Equal(t, trial.Transcript(t, winnow.From(rows), text), trial.Transcript(t, index.Query(), text))
			require.LessOrEqual(t, index.Stats().Bytes, limit)
		}
	}
	assert.Less(t, trial.LiveHeap()-before, 2*limit)
	assert.Contains(t, index.Stats().Columns, "level", "a column in use stays")
	assert.NotContains(t, index.Stats().Columns, "field0")
}

func TestAColumnThatCannotFitIsTriedOnce(t *testing.T) {
	_, rows, _ := sample.Requests(t, 2000)
	index := winnow.NewIndex(rows, winnow.MaxIndexBytes(20<<10))
	const text = `level == "warn" | sort http.path | limit 3`
	for range 3 {
		assert.Equal(t, trial.Transcript(t, winnow.From(rows), text), trial.Transcript(t, index.Query(), text))
	}
	assert.Equal(t, []any{[]string{"level"}, 2}, []any{index.Stats().Columns, index.Stats().Builds})
}

type tripwire func()

func (f tripwire) MarshalJSON() ([]byte, error) {
	f()
	return []byte("1"), nil
}

func TestABuildThatIsCutShortLeavesNothingBehind(t *testing.T) {
	stopped, stop := context.WithCancel(ctx)
	defer stop()
	rows := make([]winnow.Row, 5000)
	for i := range rows {
		rows[i] = winnow.Row{"n": 1}
	}
	trip := func() { stop() }
	rows[100]["n"] = tripwire(func() { trip() })
	index := winnow.NewIndex(rows)
	q := index.Query().Where(winnow.Eq("n", 1))
	_, err := q.Count(stopped)
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, index.Stats().Columns)

	trip = func() { panic("the caller's own") }
	assert.PanicsWithValue(t, "the caller's own", func() { _, _ = q.Count(ctx) })

	trip = func() {}
	n, err := q.Count(ctx)
	require.NoError(t, err)
	assert.Equal(t, len(rows), n)
}

func TestAMistakenIndexIsAnError(t *testing.T) {
	assert.ErrorContains(t, winnow.NewIndex(users(), winnow.MaxIndexBytes(0)).Query().Err(), "above zero")
	for _, index := range []*winnow.Index{nil, {}} {
		require.ErrorContains(t, index.Query().Err(), "did not come from NewIndex")
		assert.Zero(t, index.Stats())
	}
	assert.Equal(t, `{"count":0}`, trial.Transcript(t, winnow.NewIndex[winnow.Row](nil).Query(), "a > 1 | sort a | count"))
}

func TestAMarshalerPanicsOnlyInARowThatTheQueryComesTo(t *testing.T) {
	broken := tripwire(func() { panic("the caller's own") })
	rows := slices.Repeat([]any{winnow.Row{"k": 1, "m": 1}}, 200)
	rows[10], rows[150] = winnow.Row{"k": 2, "m": broken}, broken
	for _, q := range []winnow.Query{winnow.From(rows), winnow.NewIndex(rows).Query()} {
		assert.Equal(t, `{"m":1}`, trial.Transcript(t, q, "exists(m) | select m | limit 1"))
		assert.Equal(t, `{"m":1}`, trial.Transcript(t, q, "select m | limit 1"))
		assert.Equal(t, `{"count":140}`, trial.Transcript(t, q, "k == 1 and m > 0 | limit 140 | count"))
		assert.Panics(t, func() { trial.Transcript(t, q, "exists(m) | limit 11") })
		assert.Panics(t, func() { trial.Transcript(t, q, "k == 1") })
	}
}

func TestAnIndexSortsWithinMaxHeldBytesWheneverTheRowsDo(t *testing.T) {
	_, rows, _ := sample.Requests(t, 2000)
	index := winnow.NewIndex(rows)
	for _, text := range []string{"sort user | select user | limit 3", "sort user | level == \"warn\" | limit 3", "sort user | user < 5"} {
		want := trial.Transcript(t, winnow.From(rows), text)
		assert.Equal(t, want, trial.Transcript(t, index.Query(), text))
		assert.Equal(t, want, trial.Transcript(t, index.Query().MaxHeldBytes(32<<10), text))
	}
}

func TestAnIndexCountsLargeIntegersOnceAndInFull(t *testing.T) {
	bytesWith := func(distinct int) int {
		rows := make([]winnow.Row, 1000)
		for i := range rows {
			rows[i] = winnow.Row{"n": json.Number(fmt.Sprint(strings.Repeat("9", 290), i%distinct))}
		}
		index := winnow.NewIndex(rows)
		assert.Equal(t, `{"count":1000}`, trial.Transcript(t, index.Query(), "exists(n) | count"))
		return index.Stats().Bytes
	}
	assert.Less(t, bytesWith(1), 6*1000)
	assert.Greater(t, bytesWith(1000), 150*1000)
}

func TestAnIndexHasItsOwnCopyOfTheSlice(t *testing.T) {
	type doc struct {
		Owner string `json:"owner"`
	}
	maps, structs := []winnow.Row{{"owner": "a"}, {"owner": "b"}}, []doc{{"a"}, {"b"}}
	indexes := []*winnow.Index{winnow.NewIndex(maps), winnow.NewIndex(structs)}
	for range 2 { // the first round builds the columns
		for _, index := range indexes {
			assert.Equal(t, `{"owner":"a"}`, trial.Transcript(t, index.Query(), `owner == "a"`))
		}
		maps[0], structs[0] = maps[1], structs[1]
	}
}
