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
)

// The main property has too few rows to fill a word, or for a column to be ranked for a test.
func TestPropertyWordsOfRowsGiveWhatSingleRowsDo(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) { return g.Query(), g.Rows(200) }
	forAll(t, 200, draw, func(tr trial) error {
		if strings.Contains(tr.query.String(), "now") { // each run has its own
			return nil
		}
		g, index := tr.gen(), winnow.NewIndex(tr.rows)
		run := func(q winnow.Query) string { return transcript(t, q, tr.query.String()) }
		// A leading offset keeps the rows from any sieve, and from being taken in bulk.
		want := run(winnow.From(tr.rows).Workers(1).Offset(0))
		for name, q := range map[string]winnow.Query{
			"maps":             winnow.From(tr.rows),
			"maps in batches":  winnow.From(tr.rows).Workers(3).InBatchesOf(1 + g.Rand.IntN(100)),
			"index":            index.Query(),
			"index in batches": index.Query().Workers(3).InBatchesOf(sample.Pick(g, 1, 1+g.Rand.IntN(100))),
		} {
			if got := run(q); got != want {
				return fmt.Errorf("%s gives\n%s\nand not\n%s", name, got, want)
			}
		}
		return nil
	})
}

func TestAnIndexServesConcurrentQueriesAndBuildsEachColumnOnce(t *testing.T) {
	_, rows, _ := requests(t, 3000)
	index := winnow.NewIndex(rows)
	var queries sync.WaitGroup
	for _, query := range benchQueries {
		want := transcript(t, winnow.From(rows), query.text)
		for workers := range 3 {
			queries.Go(func() {
				assert.Equal(t, want, transcript(t, index.Query().Workers(workers+1).InBatchesOf(8), query.text), query.name)
			})
		}
	}
	queries.Wait()
	stats := index.Stats()
	assert.Subset(t, stats.Columns, []string{"level", "http.status", "sort latency_ms desc", "any(items) sku", "bucket(time, 5m)"})
	assert.Len(t, stats.Columns, stats.Builds)
}

func TestAnIndexGivesTheOriginalRows(t *testing.T) {
	structs, maps, _ := requests(t, 200)
	const text = `level == "error" | sort latency_ms desc | limit 5`
	want, err := apply(t, winnow.From(maps), text).Rows(ctx)
	require.NoError(t, err)
	got, err := walk(apply(t, winnow.NewIndex(maps).Query(), text).Paginate(2))
	require.NoError(t, err)
	require.Len(t, got, 5)
	for i := range got {
		assert.Equal(t, reflect.ValueOf(want[i]).Pointer(), reflect.ValueOf(got[i]).Pointer())
	}
	collected, err := winnow.Collect[request](ctx, apply(t, winnow.NewIndex(structs).Query(), text))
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
	_, rows, _ := requests(t, 2000)
	index := winnow.NewIndex(rows, winnow.MaxIndexBytes(limit))
	before := liveHeap()
	for i := range 60 {
		for _, text := range []string{
			fmt.Sprintf(`level == "warn" and not exists(field%d) | count`, i),
			fmt.Sprintf(`count by bucket(time, %dms) | count`, i+1),
		} {
			require.Equal(t, transcript(t, winnow.From(rows), text), transcript(t, index.Query(), text))
			require.LessOrEqual(t, index.Stats().Bytes, limit)
		}
	}
	assert.Less(t, liveHeap()-before, 2*limit)
	assert.Contains(t, index.Stats().Columns, "level", "a column in use stays")
	assert.NotContains(t, index.Stats().Columns, "field0")
}

func TestAColumnThatCannotFitIsTriedOnce(t *testing.T) {
	_, rows, _ := requests(t, 2000)
	index := winnow.NewIndex(rows, winnow.MaxIndexBytes(20<<10))
	const text = `level == "warn" | sort http.path | limit 3`
	for range 3 {
		assert.Equal(t, transcript(t, winnow.From(rows), text), transcript(t, index.Query(), text))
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
	assert.Equal(t, `{"count":0}`, transcript(t, winnow.NewIndex[winnow.Row](nil).Query(), "a > 1 | sort a | count"))
}

func TestAMarshalerPanicsOnlyInARowThatTheQueryComesTo(t *testing.T) {
	broken := tripwire(func() { panic("the caller's own") })
	rows := slices.Repeat([]any{winnow.Row{"k": 1, "m": 1}}, 200)
	rows[10], rows[150] = winnow.Row{"k": 2, "m": broken}, broken
	for _, q := range []winnow.Query{winnow.From(rows), winnow.NewIndex(rows).Query()} {
		assert.Equal(t, `{"m":1}`, transcript(t, q, "exists(m) | select m | limit 1"))
		assert.Equal(t, `{"m":1}`, transcript(t, q, "select m | limit 1"))
		assert.Equal(t, `{"count":140}`, transcript(t, q, "k == 1 and m > 0 | limit 140 | count"))
		assert.Panics(t, func() { transcript(t, q, "exists(m) | limit 11") })
		assert.Panics(t, func() { transcript(t, q, "k == 1") })
	}
}

func TestAnIndexSortsWithinMaxHeldBytesWheneverTheRowsDo(t *testing.T) {
	_, rows, _ := requests(t, 2000)
	index := winnow.NewIndex(rows)
	for _, text := range []string{"sort user | select user | limit 3", "sort user | level == \"warn\" | limit 3", "sort user | user < 5"} {
		want := transcript(t, winnow.From(rows), text)
		assert.Equal(t, want, transcript(t, index.Query(), text))
		assert.Equal(t, want, transcript(t, index.Query().MaxHeldBytes(32<<10), text))
	}
}

func TestAnIndexCountsLargeIntegersOnceAndInFull(t *testing.T) {
	bytesWith := func(distinct int) int {
		rows := make([]winnow.Row, 1000)
		for i := range rows {
			rows[i] = winnow.Row{"n": json.Number(fmt.Sprint(strings.Repeat("9", 290), i%distinct))}
		}
		index := winnow.NewIndex(rows)
		assert.Equal(t, `{"count":1000}`, transcript(t, index.Query(), "exists(n) | count"))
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
			assert.Equal(t, `{"owner":"a"}`, transcript(t, index.Query(), `owner == "a"`))
		}
		maps[0], structs[0] = maps[1], structs[1]
	}
}
