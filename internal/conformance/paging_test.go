package conformance_test

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source/jsonfile"
)

// pagedInputs gives some JSON Lines in each way that a pager treats differently.
func pagedInputs(t *testing.T, lines string) map[string]func() winnow.Query {
	maps, err := winnow.FromBytes([]byte(lines)).Rows(ctx)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "rows")
	require.NoError(t, os.WriteFile(path, []byte(lines), 0o600))
	return map[string]func() winnow.Query{
		"maps":   func() winnow.Query { return winnow.From(maps) },
		"bytes":  func() winnow.Query { return winnow.FromBytes([]byte(lines)) },
		"file":   func() winnow.Query { return winnow.FromSource(jsonfile.Open([]string{path})) },
		"reader": func() winnow.Query { return winnow.FromJSON(strings.NewReader(lines)) },
	}
}

func TestAPagerMovesBothWays(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	for name, input := range pagedInputs(t, sample.Numbered(`{"n":#}`, "\n", 5)) {
		pages := input().Paginate(2)
		page := func(n int) func(context.Context) ([]winnow.Row, error) {
			return func(ctx context.Context) ([]winnow.Row, error) { return pages.Page(ctx, n) }
		}
		for i, turn := range []struct {
			to     func(context.Context) ([]winnow.Row, error)
			number int
			rows   []float64
		}{
			{pages.Prev, 0, nil}, {pages.Next, 1, []float64{0, 1}}, {pages.Prev, 0, nil}, {page(3), 3, []float64{4}},
			{pages.Next, 4, nil}, {pages.Next, 4, nil}, {pages.Prev, 3, []float64{4}}, {pages.Prev, 2, []float64{2, 3}},
			{page(math.MaxInt), 4, nil},
		} {
			rows, err := turn.to(ctx)
			require.NoError(t, err)
			require.NotNil(t, rows)
			var got []float64
			for _, row := range rows {
				got = append(got, row["n"].(float64))
			}
			assert.Equal(t, turn.rows, got, "%s, turn %d", name, i)
			assert.Equal(t, turn.number, pages.Number(), "%s, turn %d", name, i)
		}
		_, err := pages.Page(ctx, 0)
		require.ErrorContains(t, err, "pages count from 1")

		rows, err := trial.AllPages(input().Paginate(math.MaxInt))
		require.NoError(t, err)
		assert.Len(t, rows, 5)
		_, err = input().Paginate(0).Total(ctx)
		require.ErrorContains(t, err, "at least 1 row")
	}
}

func TestWhatPagesCost(t *testing.T) {
	const rows, size = 3000, 10
	for name, input := range pagedInputs(t, sample.Numbered(`{"n":#,"tied":1}`, "\n", rows)) {
		var seen int
		counting := winnow.Func(func(winnow.Row) bool { seen++; return true })

		pages := input().Where(counting).Paginate(size)
		_, err := pages.Next(ctx)
		require.NoError(t, err)
		assert.Equal(t, size, seen, name)
		rest, err := trial.AllPages(pages)
		require.NoError(t, err)
		total, err := pages.Total(ctx)
		require.NoError(t, err)
		assert.Equal(t, []int{rows - size, rows}, []int{len(rest), total}, name)
		assert.LessOrEqual(t, seen, rows+size, name)

		seen = 0
		sorted, err := trial.AllPages(input().Where(counting).Sort("tied").Paginate(size))
		require.NoError(t, err)
		assert.Equal(t, rest, sorted[size:], name)
		assert.LessOrEqual(t, seen, 2*rows, name)

		seen, pages = 0, input().Where(counting).Sort("n").Paginate(size)
		for range 2 {
			total, err = pages.Total(ctx)
			require.NoError(t, err)
			assert.Equal(t, []int{rows, rows}, []int{total, seen}, name)
		}
		last, err := pages.Page(ctx, rows/size)
		require.NoError(t, err)
		assert.Equal(t, rest[len(rest)-size:], last, name)

		// A sort before a limit holds little. Only the reader has to be sorted whole.
		pages = input().Sort("n").MaxHeldBytes(32 << 10).Paginate(size)
		for range 2 {
			_, err = pages.Next(ctx)
			assert.Equal(t, name == "reader", err != nil, name)
		}
		_, err = trial.AllPages(input().MaxHeldBytes(32 << 10).Paginate(size))
		assert.ErrorIs(t, err, winnow.ErrMaxHeldBytes, name)
	}
}

func TestPagesAndBadRows(t *testing.T) {
	for name, input := range pagedInputs(t, `{"n":"1"} {"n":2} {"n":3} {"n":4} {"n":"5"} {"n":6}`) {
		reports := 0
		pages := input().Where(winnow.Gt("n", 0)).OnBadRow(func(*winnow.RowError) error { reports++; return nil }).Paginate(1)
		_, err := pages.Next(ctx)
		require.NoError(t, err)
		total, err := pages.Total(ctx)
		require.NoError(t, err)
		rest, err := trial.AllPages(pages)
		require.NoError(t, err)
		assert.Equal(t, []int{4, 3, 2}, []int{total, len(rest), reports}, name)

		pages = input().Offset(1).Where(winnow.Gt("n", 0)).Paginate(1)
		for range 2 {
			_, err = trial.AllPages(pages)
			require.ErrorContains(t, err, `"5"`, name)
			assert.Equal(t, 3, pages.Number(), "%s: the pages before the bad row stand", name)
		}
	}

	type holder struct{ Value any }
	pages := winnow.From([]holder{{func() {}}, {1}, {2}}).SkipBadRows().Paginate(2)
	rows, err := pages.Next(ctx)
	require.NoError(t, err)
	total, err := pages.Total(ctx)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 2}, []int{len(rows), total}, "a row with no JSON form takes no place")
}

// pagesAcrossAChange returns the pages of a query, one row each, over a file that is replaced after the first.
func pagesAcrossAChange(t *testing.T, q func(winnow.Query) winnow.Query, before, after string) ([]winnow.Row, error) {
	path := filepath.Join(t.TempDir(), "log")
	require.NoError(t, os.WriteFile(path, []byte(before), 0o600))
	pages := q(winnow.FromSource(jsonfile.Open([]string{path}))).Paginate(1)
	defer pages.Close()
	first, err := pages.Next(ctx)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte(after), 0o600))
	rest, err := trial.AllPages(pages)
	return append(first, rest...), err
}

func TestARowThatMovesAheadOfThePagesGivenIsAnError(t *testing.T) {
	const a, b, c = `{"l":"a","n":3} `, `{"l":"b","n":2} `, `{"l":"c","n":1} `
	for _, change := range []struct{ query, before, after string }{
		{"count by l | sort count desc", a + b + c, a + b + c + c},
		{"stats sum(n) as total by l | sort total desc", a + b + c, a + b + c + c + c + c},
		{"distinct l", a + b, b + a + b},
		{"sort n desc | distinct l | select l", a + b + c, a + b + c + `{"l":"c","n":9}`},
		{"sort n desc", a + b + c, a + b + `{"l":"c","n":9}`},
		{"sort n desc | select l", a + b + c, a + b + `{"l":"c","n":9}`},
		{"sort n desc | limit 2", a + b + c, a + `{"l":"b","n":9}` + c},
		{`search "ab" in l`, `{"l":"a-b"} {"l":"a---b"}`, `{"l":"a-b"} {"l":"ab"}`},
		{"", a + b + c, c + a + b},
		{"", a + b + c, b + c},
		{"", a + b + c, ""},
	} {
		_, err := pagesAcrossAChange(t, func(q winnow.Query) winnow.Query { return trial.Apply(t, q, change.query) }, change.before, change.after)
		assert.ErrorContains(t, err, "no longer has the rows of the earlier pages", "%+v", change)
	}
}

func TestPagesCarryOnIfThoseGivenStand(t *testing.T) {
	const old, newer = `{"t":"2020-01-01"} {"t":"2020-01-02"} `, `{"t":"2999-01-01"}`
	for query, want := range map[string][]winnow.Row{
		"sort t":                 {{"t": "2020-01-01"}, {"t": "2020-01-02"}, {"t": "2999-01-01"}},
		"t <= now | sort t desc": {{"t": "2020-01-02"}, {"t": "2020-01-01"}},
	} {
		rows, err := pagesAcrossAChange(t, func(q winnow.Query) winnow.Query { return trial.Apply(t, q, query) }, old, old+newer)
		require.NoError(t, err)
		assert.Equal(t, want, rows, query)
	}
}

func TestABadRowThatASourceGainsIsReported(t *testing.T) {
	var lines []int
	_, err := pagesAcrossAChange(t, func(q winnow.Query) winnow.Query {
		return q.Where(winnow.Gt("n", 0)).OnBadRow(func(bad *winnow.RowError) error {
			lines = append(lines, bad.Line)
			return nil
		})
	}, "{}\n{\"n\":\"1\"}\n{\"n\":1}", "{\"n\":\"2\"}\n{\"n\":\"1\"}\n{\"n\":1}")
	require.NoError(t, err)
	assert.Equal(t, []int{2, 1}, lines)
}
