package winnow_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

// A mirror is a keyed index, and the slice that it must stand for.
type mirror struct {
	index *winnow.Index
	rows  []winnow.Row
	keys  int
}

// newMirror takes the objects among some rows.
func newMirror(rows []any, options ...winnow.IndexOption) *mirror {
	m := new(mirror)
	for _, row := range rows {
		if object, ok := row.(winnow.Row); ok {
			m.rows = append(m.rows, withKey(object, m.keys))
			m.keys++
		}
	}
	m.index = winnow.NewIndex(m.rows, append(options, winnow.KeyedBy("key"))...)
	return m
}

func withKey(row winnow.Row, key any) winnow.Row {
	row = maps.Clone(row)
	row["key"] = key
	return row
}

// change deletes, adds or replaces a row. It leaves the earlier slice of rows as it was.
func (m *mirror) change(g sample.Gen, row winnow.Row) error {
	m.rows = slices.Clone(m.rows)
	kind, at := g.Rand.IntN(4), g.Rand.IntN(max(len(m.rows), 1))
	switch {
	case kind == 0 || len(m.rows) == 0:
		at = len(m.rows)
		m.rows = append(m.rows, withKey(row, m.keys))
		m.keys++
	case kind == 1:
		key := m.rows[at]["key"]
		m.rows = slices.Delete(m.rows, at, at+1)
		return m.index.Delete(key)
	default:
		m.rows[at] = withKey(row, m.rows[at]["key"])
	}
	return m.index.Put(m.rows[at])
}

// drawObjects returns an endless supply of sample rows.
func drawObjects(g sample.Gen) func() winnow.Row {
	return func() winnow.Row {
		for {
			for _, row := range g.Rows(1) {
				if object, ok := row.(winnow.Row); ok {
					return object
				}
			}
		}
	}
}

// agreesThroughChanges runs some of the queries after each of several bursts of changes, so that columns fall behind by different amounts.
func (m *mirror) agreesThroughChanges(t *testing.T, g sample.Gen, next func() winnow.Row, rounds int, plans ...plan.Plan) error {
	live := m.index.Query()
	for round := range rounds {
		for _, steps := range plans {
			if round > 0 && g.Rand.IntN(4) == 0 {
				continue
			}
			want := trial.Transcript(t, winnow.From(m.rows).Workers(1).Offset(0).Apply(steps), "")
			got := trial.Transcript(t, sample.Pick(g, live, trial.InBatchesOf(live.Workers(3), 1+g.Rand.IntN(100))).Apply(steps), "")
			if got != want {
				return fmt.Errorf("in round %d, %s gives\n%s\nand not\n%s", round, steps, got, want)
			}
		}
		for range sample.Pick(g, 1, 1, 1, 2, 3, 8, g.Rand.IntN(len(m.rows)/2+1)) {
			if err := m.change(g, next()); err != nil {
				return err
			}
		}
	}
	return nil
}

func TestPropertyAChangingIndexGivesWhatItsRowsDo(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) { return g.Query(), g.Rows(sample.Pick(g, 4, 100, 400)) }
	trial.ForAllDrawn(t, 150, draw, func(tr trial.Trial) error {
		if trial.ReadsClock(tr.Query.String()) {
			return nil
		}
		g := tr.Gen()
		m := newMirror(tr.Rows, sample.Pick(g, nil, nil, winnow.MaxIndexBytes(1+g.Rand.IntN(40_000))))
		return m.agreesThroughChanges(t, g, drawObjects(g), 10, trial.Parsed(tr.Query))
	})
}

// columnQueries take each way through columns, on the rows of drawRegular.
var columnQueries = []string{
	`n > 100 and n <= 600 | select key`, `n == 500 or s < "30" | select key`, `s in ["1", "20", "300"] | select key`,
	`sort n desc, s | select key`, `sort few nulls first, s desc natural | select key`, `sort n | limit 5`, `few > 1 | sort key desc | limit 5`,
	`stats count(), sum(n), first(key) by few`, `count by lower(s) | limit 5`, `distinct few | select key`, `search "12" in s | select key`,
	`tags > 900 | select key`, `any(items, n > 900 and any(tags, . < 500)) | select key`, `odd > 500 | select key`, `sort odd | select key`,
}

func plansOf(t *testing.T, texts ...string) (plans []plan.Plan) {
	for _, text := range texts {
		plans = append(plans, trial.Apply(t, winnow.Query{}, text).Explain())
	}
	return plans
}

// drawRegular gives rows of mostly one shape, whose values drift.
func drawRegular(g sample.Gen) func() winnow.Row {
	drawn := 0
	number := func() any {
		return sample.Pick[any](g, g.Rand.IntN(1000), float64(g.Rand.IntN(1000)), drawn, -drawn, nil)
	}
	list := func(item func() any) (items []any) {
		for range g.Rand.IntN(3) {
			items = append(items, item())
		}
		return items
	}
	return func() winnow.Row {
		drawn++
		row := winnow.Row{"n": number(), "s": fmt.Sprint(number()), "few": g.Rand.IntN(3) + drawn/50%7, "tags": list(number), "odd": number()}
		row["items"] = list(func() any { return winnow.Row{"n": number(), "tags": list(number)} })
		if g.Rand.IntN(150) == 0 {
			row["odd"] = sample.Pick[any](g, []any{1, 999}, winnow.Row{})
		}
		return row
	}
}

func regularMirror(next func() winnow.Row, size int) *mirror {
	rows := make([]any, size)
	for i := range rows {
		rows[i] = next()
	}
	return newMirror(rows)
}

func TestPropertyColumnsAreKeptUpAndNotBuiltAgain(t *testing.T) {
	sizes := []int{1020, 0, 60, 250, 2040} // around the ends of words and pages
	trial.ForAll(t, 5, func(g sample.Gen) error {
		next := drawRegular(g)
		m := regularMirror(next, sizes[0])
		sizes = append(sizes[1:], sizes[0])
		err := m.agreesThroughChanges(t, g, next, 40, plansOf(t, columnQueries...)...)
		if stats := m.index.Stats(); stats.Builds != len(stats.Columns) {
			return cmp.Or(err, fmt.Errorf("%d builds for %q", stats.Builds, stats.Columns))
		}
		return err
	})
}

func TestPropertyARunSeesOneSnapshotWhileRowsChange(t *testing.T) {
	trial.ForAll(t, 3, func(g sample.Gen) error {
		const changes = 400
		next := drawRegular(g)
		m := regularMirror(next, 260)
		var states [changes + 1][]winnow.Row
		var made atomic.Int32
		var writing sync.Mutex // held while the index is ahead of states
		states[0] = m.rows
		var runs sync.WaitGroup
		for reader := range 4 {
			runs.Go(func() {
				for i := reader; made.Load() < changes; i++ {
					text, first := columnQueries[i%len(columnQueries)], made.Load()
					got := trial.Transcript(t, m.index.Query(), text)
					writing.Lock()
					possible := states[first : made.Load()+1]
					if made.Load() < changes {
						assert.NoError(t, m.change(g, next()))
						states[made.Load()+1] = m.rows
						made.Add(1)
					}
					writing.Unlock()
					gives := func(rows []winnow.Row) bool { return trial.Transcript(t, winnow.From(rows), text) == got }
					assert.True(t, slices.ContainsFunc(possible, gives), text)
				}
			})
		}
		runs.Wait()
		return nil
	})
}

func TestPropertyAPagerKeepsItsSnapshot(t *testing.T) {
	trial.ForAll(t, 6, func(g sample.Gen) error {
		next := drawRegular(g)
		m := regularMirror(next, sample.Pick(g, 60, 1022))
		for _, text := range columnQueries {
			want := trial.Run(trial.Apply(t, winnow.From(m.rows), text)).Rows
			pages := trial.Apply(t, m.index.Query(), text).SkipBadRows().Paginate(50)
			if err := m.agreesThroughChanges(t, g, next, 3, plansOf(t, text)...); err != nil {
				return err
			}
			got, err := trial.AllPages(pages) // which takes the columns back to older rows
			if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
				return cmp.Or(err, fmt.Errorf("%s gives\n%v\nand not\n%v", text, got, want))
			}
		}
		return m.agreesThroughChanges(t, g, next, 1, plansOf(t, columnQueries...)...)
	})
}

type account struct {
	ID     int    `json:"id"`
	Plan   string `json:"plan"`
	secret string
}

func TestAKeyedIndexGivesBackItsStructsAndMayChangeDuringARun(t *testing.T) {
	index := winnow.NewIndex([]account{{1, "free", "a"}, {2, "free", "b"}, {3, "free", "c"}}, winnow.KeyedBy("id"))
	var seen []any
	for row, err := range index.Query().Where(winnow.Eq("plan", "free")).Iter(ctx) {
		require.NoError(t, err)
		seen = append(seen, row["id"])
		require.NoError(t, index.Delete(1.0))
		require.NoError(t, index.Put(account{1, "free", "last"}))
		require.NoError(t, index.Put(account{2, "paid", "in place"}))
	}
	assert.Equal(t, []any{1.0, 2.0, 3.0}, seen)
	got, err := winnow.Collect[account](ctx, index.Query())
	require.NoError(t, err)
	assert.Equal(t, []account{{2, "paid", "in place"}, {3, "free", "c"}, {1, "free", "last"}}, got)
	assert.ErrorContains(t, index.Query().Where(winnow.Eq("plam", "free")).Err(), "plan", "the type is its schema")
}

func TestAMistakenChangeIsAnErrorAndChangesNothing(t *testing.T) {
	keyed := func(path string, rows ...any) *winnow.Index { return winnow.NewIndex(rows, winnow.KeyedBy(path)) }
	one := winnow.Row{"id": 1}
	index := keyed("id", one)
	for want, err := range map[string]error{
		"rows 1 and 3 have the same key id": keyed("id", one, winnow.Row{"id": "1"}, winnow.Row{"id": 1.0}).Query().Err(),
		"row 2: the key id is missing":      keyed("id", one, winnow.Row{}).Put(one),
		"KeyedBy takes a path":              keyed("number(id)").Delete(1),
		"the key id is null":                index.Delete(nil),
		"the key id is an array":            index.Put(winnow.Row{"id": []int{1}}),
		"the key id is an object":           index.Delete(one),
		"has no JSON form":                  index.Delete(t.Fail),
		"a row must be an object":           index.Put(7),
		"not *winnow_test.account":          winnow.NewIndex([]account{}, winnow.KeyedBy("id")).Put(&account{}),
		"since it has no key":               winnow.NewIndex([]any{one}).Put(one),
		"did not come from NewIndex":        (*winnow.Index)(nil).Delete(1),
	} {
		require.ErrorContains(t, err, want)
	}
	require.NoError(t, index.Delete("1"))
	assert.Equal(t, `{"id":1}`, trial.Transcript(t, index.Query(), "limit 9"))
}

func TestAKeyedIndexThatStartsEmptyGetsRoomAsItGrows(t *testing.T) {
	index := winnow.NewIndex[winnow.Row](nil, winnow.KeyedBy("user.id"))
	empty := index.Stats().MaxBytes
	require.NoError(t, index.Put(winnow.Row{"user": winnow.Row{"id": "a"}}))
	assert.Equal(t, empty+512, index.Stats().MaxBytes)
}

func TestMemoryStaysBoundedUnderChurn(t *testing.T) {
	const size = 1000
	index, id := winnow.NewIndex[winnow.Row](nil, winnow.KeyedBy("id")), 0
	churn := func(changes int) int {
		for range changes {
			id++
			text := fmt.Sprintf("%0100d", id)
			require.NoError(t, index.Put(winnow.Row{"id": id, "s": text, "items": []any{winnow.Row{"s": text}}}))
			require.NoError(t, index.Put(winnow.Row{"id": "the same", "s": text + "!"}))
			require.NoError(t, index.Delete(id-size))
			if id%50 == 0 {
				trial.Transcript(t, index.Query(), `any(items, s > "0") and items.s > "0" | sort s | limit 1`)
			}
		}
		return trial.LiveHeap()
	}
	before := trial.LiveHeap()
	settled := churn(3*size) - before
	assert.Less(t, churn(trial.Scaled(30*size))-before, 2*settled)
	assert.Len(t, index.Stats().Columns, index.Stats().Builds)
}

func TestAQueryAfterAChangeReadsOnlyTheChangedRow(t *testing.T) {
	var reads atomic.Int32
	row := func(id int) winnow.Row { return winnow.Row{"id": id, "n": tripwire(func() { reads.Add(1) })} }
	index := winnow.NewIndex[winnow.Row](nil, winnow.KeyedBy("id"))
	for id := range 2000 {
		require.NoError(t, index.Put(row(id)))
	}
	const text = "n > 0 | sort n | count"
	trial.Transcript(t, index.Query(), text)
	reads.Store(0)
	for id := range 500 { // enough for the empty slots to be closed up
		require.NoError(t, index.Delete(id))
		require.NoError(t, index.Put(row(2000+id)))
		require.Equal(t, `{"count":2000}`, trial.Transcript(t, index.Query(), text))
	}
	assert.EqualValues(t, 500, reads.Load())
}
