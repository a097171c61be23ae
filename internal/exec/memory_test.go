package exec_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

func TestMaxHeldBytes(t *testing.T) {
	structs, maps, lines := sample.Requests(t, 4000)
	for _, input := range []winnow.Query{winnow.From(structs), winnow.From(maps), winnow.FromBytes(lines)} {
		for _, workers := range []int{1, 3} {
			q := trial.InBatchesOf(input.Workers(workers), 1000)
			for text, culprit := range map[string]string{
				`sort user, http.path`:       "the rows of a sort",
				`sort user | limit 3000`:     "the rows of a sort",
				`distinct http.path`:         "the values of distinct",
				`count by http.path`:         "its groups and aggregates",
				`stats count_distinct(http)`: "its groups and aggregates",
				`stats percentile(user, 50), percentile(user, 60), percentile(user, 70), percentile(user, 80) by level`: "its groups and aggregates",
				`select ` + sample.Numbered(". as a#", ",", 500):                                                        "what it makes of one row",

				`level == "error"`:          "",
				`sort user desc | limit 10`: "",
				`select user, message`:      "",
				`distinct service`:          "",
				`stats sum(user), max(time), count_distinct(level) by service, tags | sort sum_user`: "",
			} {
				err := trial.Apply(t, q, text).MaxHeldBytes(100_000).SkipBadRows().WriteJSON(ctx, io.Discard)
				if culprit == "" {
					assert.NoError(t, err, text)
					continue
				}
				require.ErrorIs(t, err, winnow.ErrMaxHeldBytes, text)
				assert.ErrorContains(t, err, "over 100000 bytes, with "+culprit, text)
			}
			_, err := q.MaxHeldBytes(10_000).GroupBy("user").Groups(ctx)
			assert.ErrorIs(t, err, winnow.ErrMaxHeldBytes)
		}
	}
	assert.ErrorContains(t, winnow.From(maps).MaxHeldBytes(0).Err(), "above zero")
}

// A heapWatch is a writer and a reader that note the most that is live on the heap when they are called.
type heapWatch struct {
	io.Reader
	calls, every int
	before, peak int
}

func (w *heapWatch) look() {
	w.calls++
	if w.calls%w.every == 0 {
		w.peak = max(w.peak, trial.LiveHeap()-w.before)
	}
}

func (w *heapWatch) Read(p []byte) (int, error) {
	w.look()
	return w.Reader.Read(p[:min(len(p), 64<<10)])
}

func (w *heapWatch) Write(p []byte) (int, error) {
	w.look()
	return len(p), nil
}

func TestMaxHeldBytesIsCloseToTheTruth(t *testing.T) {
	const limit = 4 * mebibyte
	input := sample.Numbered(`{"n":#,"s":"request-#"}`, "\n", 700_000)
	for _, text := range []string{`sort s`, `sort n | select s, n`, `search "rq" in s`, `tag "a" when n > 5 | sort s`, `distinct s`, `stats avg(n), min(n) by s`, `stats count_distinct(s)`, `stats percentile(n, 50)`} {
		watch := &heapWatch{Reader: strings.NewReader(input), every: 2, before: trial.LiveHeap()}
		_, err := trial.Apply(t, winnow.FromJSON(watch).Workers(1).MaxHeldBytes(limit), text).Offset(0).Count(ctx)
		require.ErrorIs(t, err, winnow.ErrMaxHeldBytes, text)
		assert.Greater(t, watch.peak, limit/2, text)
		assert.Less(t, watch.peak, 2*limit, text)
	}
}

func TestOneRowCannotPassMaxHeldBytes(t *testing.T) {
	row := []byte(`{"s":"` + strings.Repeat("x", 100_000) + `","a":[` + sample.Numbered("#", ",", 20_000) + `],"b":[` + sample.Numbered("#", ",", 1000) + `]}`)
	for _, text := range []string{
		"select " + sample.Numbered(". as c#", ",", 5000),
		sample.Numbered("select text(a) as a", "|", 5000),
		"sort " + sample.Numbered("s", ",", 5000),
		"sort " + sample.Numbered("text(a)", ",", 5000),
		"distinct " + sample.Numbered("s", ",", 5000),
		"count by " + sample.Numbered("s as c#", ",", 5000),
		"stats " + sample.Numbered("count(text(a)) as c#", ",", 5000),
		"stats " + sample.Numbered("count_distinct(s) as c#", ",", 5000),
		"stats " + sample.Numbered("count() as c#", ",", 5000) + " by a",
		"stats count_distinct(b) by a",
		"select a, text(a) as t | select . as r, a | count by r, a | sort count",
		"count by a, . as row | count by row.a as a, a as b",
	} {
		q := trial.Apply(t, winnow.FromBytes(row).MaxHeldBytes(4*mebibyte), text)
		assert.Less(t, trial.Allocated(func() {
			assert.ErrorIs(t, q.WriteJSON(ctx, io.Discard), winnow.ErrMaxHeldBytes, "%.40s", text)
		}), 256*mebibyte, "%.40s", text)
	}
}

// Each of these makes a thousand times its input, which a batch must not hold.
func TestAStreamingQueryStaysSmallWhateverItMakesOfARow(t *testing.T) {
	const rows = 10_000
	input := []byte(strings.Repeat("{\"a\":1}\n", rows))
	maps, err := winnow.FromBytes(input).Rows(ctx)
	require.NoError(t, err)
	for _, text := range []string{
		"select " + sample.Numbered("a as c#", ",", 200),
		"select " + sample.Numbered("a as c#", ",", 200) + "| offset 0",
		"select a as " + strings.Repeat("x", 10_000),
	} {
		for _, q := range []winnow.Query{winnow.FromBytes(input).Workers(1), winnow.FromBytes(input).Workers(2), winnow.From(maps).Workers(2)} {
			q = trial.Apply(t, trial.InBatchesOf(q, len(input)), text)
			watch := &heapWatch{every: 100, before: trial.LiveHeap()}
			require.NoError(t, q.WriteJSON(ctx, watch))
			assert.Greater(t, watch.calls, watch.every)
			assert.Less(t, watch.peak, 48*mebibyte, "%.40s", text)
			count, err := q.Count(ctx)
			require.NoError(t, err)
			assert.Equal(t, rows, count)
		}
	}
}

func TestABatchTooFullForAWorkerLosesNothing(t *testing.T) {
	input := []byte(sample.Numbered("{\"a\":#}\nx\n", "", 40_000))
	q := trial.InBatchesOf(winnow.FromBytes(input), len(input)-100)
	for _, text := range []string{``, `stats sum(a)`, `sort a desc | limit 3`} {
		assert.Equal(t, trial.Transcript(t, q.Workers(1), text), trial.Transcript(t, q.Workers(2), text))
	}
}

func TestWhatIsEasilyOverlookedCountsToo(t *testing.T) {
	for text, row := range map[string]string{
		`sort n | o.i.x == 1 | limit 1`:                    `{"n":1,"o":[{"i":[{"x":1}]}]}`,
		`stats sum(a) as x, sum(a) as y, sum(a) as z by n`: `{"n":#,"a":[1e300,1e-300,1e150,1e-150]}`,
	} {
		q := winnow.FromBytes([]byte(sample.Numbered(row, "\n", 1000))).MaxHeldBytes(400_000).SkipBadRows()
		assert.ErrorIs(t, trial.Apply(t, q, text).WriteJSON(ctx, io.Discard), winnow.ErrMaxHeldBytes, text)
	}
}

func TestASortBeforeALimitNeedsRoomForLittleMore(t *testing.T) {
	input := []byte(sample.Numbered(`{"n":#,"s":"`+strings.Repeat("x", 100_000)+`"}`, "\n", 100))
	for _, workers := range []int{1, 2} {
		assert.Equal(t, `{"n":99}`, trial.Transcript(t, winnow.FromBytes(input).Workers(workers).MaxHeldBytes(mebibyte), `sort n desc | select n, s | limit 1 | select n`))
	}
}

func TestAnEnvelopeOutlastsThePausesBetweenItsRows(t *testing.T) {
	envelope := `{"d":[` + sample.Numbered(`{"r":{"a":"{\"id\":#}"}}`, ",", 2000) + "]}\n"
	q := winnow.FromBytes([]byte(envelope+envelope), winnow.At("d.r")).MaxHeldBytes(mebibyte)
	for _, workers := range []int{1, 2} {
		got := trial.Transcript(t, q.Workers(workers), "select "+sample.Numbered("json(a).id as c#", ",", 200)+" | stats count(), sum(c199) as sum")
		assert.Equal(t, `{"count":4000,"sum":3998000}`, got)
	}
}

func TestShortQueriesTakeLittleMemory(t *testing.T) {
	row := []byte(`{"a":[1` + strings.Repeat(",1", 50_000) + `]}`)
	for _, text := range []string{sample.Numbered(`a matches '^\pL{900}$'`, " or ", 20), sample.NestedText("text(", "a", ")", 32) + ` == "x"`} {
		assert.Less(t, trial.Allocated(func() { assert.Empty(t, trial.Transcript(t, winnow.FromBytes(row), text)) }), 32*mebibyte, text)
	}
	assert.Less(t, trial.Allocated(func() {
		assert.NoError(t, sample.Wrapped(winnow.FromBytes(row), 10_000, func(q winnow.Query) winnow.Query { return q.Limit(1) }).Err())
	}), 32*mebibyte)
}

func TestSearchBeforeALimitOrCountHoldsLittle(t *testing.T) {
	input := sample.Numbered(`{"s":"request-#"}`, "\n", 300_000)
	for _, text := range []string{`search "rq 1" in s | limit 10`, `search "" in s | $score == 0 | select s | limit 10`, `search "rq" in s | count`} {
		watch := &heapWatch{Reader: strings.NewReader(input), every: 8, before: trial.LiveHeap()}
		hits, err := trial.Apply(t, winnow.FromJSON(watch).Workers(1).MaxHeldBytes(mebibyte/8), text).Hits(ctx)
		require.NoError(t, err)
		assert.NotEmpty(t, hits)
		assert.Less(t, watch.peak, 2*mebibyte, text)
	}
}
