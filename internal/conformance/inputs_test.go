package conformance_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
)

// everywhere lists the ways that rows can reach a query. A new one needs only a line here.
var everywhere = []struct {
	name string
	raw  bool // it reads JSON text, which can hold no time.Time
	from func(*feed) winnow.Query
}{
	{"maps", false, func(f *feed) winnow.Query { return trial.FromMaps(f.rows) }},
	{"structs", false, func(f *feed) winnow.Query { return winnow.From(f.typed()) }},
	{"index", false, func(f *feed) winnow.Query { return winnow.NewIndex(f.rows).Query() }},
	{"index of structs", false, func(f *feed) winnow.Query { return winnow.NewIndex(f.typed()).Query() }},
	{"cramped index", false, func(f *feed) winnow.Query {
		return winnow.NewIndex(f.rows, winnow.MaxIndexBytes(1+f.Rand.IntN(3000))).Query()
	}},
	{"source of structs", false, func(f *feed) winnow.Query { return winnow.FromSource(source.Func(f.decoded)) }},
	{"bytes", true, func(f *feed) winnow.Query { return winnow.FromBytes([]byte(f.text), f.options...) }},
	{"chunks", true, func(f *feed) winnow.Query { return winnow.FromJSON(f.chunks(), f.options...) }},
	{"one byte", true, func(f *feed) winnow.Query { return winnow.FromJSON(iotest.OneByteReader(f.reader()), f.options...) }},
	{"entries", true, func(f *feed) winnow.Query { return winnow.FromSource(source.Func(f.entries)) }},
}

// A feed offers the rows of a trial in each form.
type feed struct {
	sample.Gen
	rows    []any
	structs []any
	text    string
	starts  []int // of the rows in text
	options []winnow.InputOption
}

func newFeed(tr trial.Trial) *feed {
	f := &feed{Gen: tr.Gen(), rows: tr.Rows}
	f.text, f.starts = f.Document(tr.Rows)
	if tr.NonFinite {
		f.options = append(f.options, winnow.Lenient())
	}
	return f
}

// typed draws the rows once, since each new struct type stays in memory and slows every later test.
func (f *feed) typed() []any {
	for _, row := range f.rows[len(f.structs):] {
		f.structs = append(f.structs, f.Typed(row))
	}
	return f.structs
}

func (f *feed) entries(_ context.Context, sink source.Sink) (err error) {
	put := sink.Entries("", f.options...)
	for i := 0; i < len(f.rows) && err == nil; i++ {
		err = put(source.Entry{JSON: f.JSON(f.rows[i])})
	}
	return err
}

func (f *feed) decoded(_ context.Context, sink source.Sink) (err error) {
	for i := 0; i < len(f.rows) && err == nil; i++ {
		err = sink.Row(f.typed()[i])
	}
	return err
}

func (f *feed) reader() io.Reader { return strings.NewReader(f.text) }

// position returns the row that an error is about, counted from 1.
func (f *feed) position(e *winnow.RowError) int {
	if e.Line == 0 {
		return e.Position
	}
	offset := len(strings.Join(strings.SplitAfter(f.text, "\n")[:e.Line-1], ""))
	if strings.HasPrefix(f.text[offset:], "\ufeff") {
		offset += len("\ufeff") // columns do not count it
	}
	before, _ := slices.BinarySearch(f.starts, offset+e.Column)
	return before
}

// chunks has its own random numbers, since a read may still be under way when a run ends.
func (f *feed) chunks() io.Reader {
	return chunked{f.reader(), rand.New(rand.NewPCG(f.Rand.Uint64(), 0))}
}

type chunked struct {
	io.Reader
	sizes *rand.Rand
}

func (c chunked) Read(p []byte) (int, error) {
	return c.Reader.Read(p[:min(len(p), 1+c.sizes.IntN(1<<c.sizes.IntN(11)))])
}

// agreesEverywhere holds each path, to one of the terminals, against the model.
func agreesEverywhere(tr trial.Trial) error {
	return agreesWhenSet(tr, terminals, func(q winnow.Query, _ sample.Gen) winnow.Query { return q })
}

// agreesWhenSet is agreesEverywhere for some terminals, with settings that must not change the answer.
func agreesWhenSet(tr trial.Trial, terminals []terminal, set func(winnow.Query, sample.Gen) winnow.Query) error {
	steps, err := trial.Parse(tr.Query)
	if err != nil {
		return err
	}
	f, met := newFeed(tr), reference(tr.Query, tr.Rows)
	causes := overMaps(tr, tr.Query).causes
	for _, path := range everywhere {
		if path.raw && tr.Times {
			continue
		}
		end := terminals[f.Rand.IntN(len(terminals))]
		workers, batch := 1+f.Rand.IntN(4), 1+f.Rand.IntN(4)
		if path.raw {
			batch = 1 + f.Rand.IntN(1+len(f.text)>>f.Rand.IntN(5))
		}
		got := f.observe(trial.InBatchesOf(set(path.from(f), f.Gen).Apply(steps).Workers(workers), batch), end)
		if err := got.agrees(expected(met, end, path.raw && tr.NonFinite), causes); err != nil {
			return fmt.Errorf("%s to %s, %d workers, batches of %d:\n%w\nas text: %q", path.name, end.name, workers, batch, err, f.text)
		}
	}
	return nil
}

func TestPropertyOneAnswerEverywhere(t *testing.T) {
	trial.ForAllDrawn(t, 400, trial.DrawQuery, agreesEverywhere)
}

// An expression in a longer query often decides nothing that shows, so here each is seen by itself.
func TestPropertyExpressionsAgreeEverywhere(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) { return g.Computation(), g.Rows(4) }
	trial.ForAllDrawn(t, 300, draw, agreesEverywhere)
}

func TestPropertyReshapedRowsAgreeEverywhere(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) {
		kinds := []string{sample.Pick(g, "offset", "offset", "select", "set", "unnest"), sample.Pick(g, "set", "keep", "drop", "unnest", "lookup")}
		return g.QueryOf(kinds...), g.Rows(4)
	}
	trial.ForAllDrawn(t, 150, draw, agreesEverywhere)
}

func drawCond(g sample.Gen) (sample.Query, []any) { return sample.Where(g.Cond()), g.Rows(8) }

func TestPropertyAFilterAgreesWithTheModel(t *testing.T) {
	trial.ForAllDrawn(t, 500, drawCond, func(tr trial.Trial) error {
		f := newFeed(tr)
		cond, err := trial.ParseCond(tr.Query[0].Cond)
		if err != nil {
			return err
		}
		filter, err := winnow.Compile(cond, f.options...)
		if err != nil {
			return err
		}
		ways := []func(row any) (bool, error){
			filter.Match,
			func(row any) (bool, error) { return filter.Match(f.Typed(row)) },
			func(row any) (bool, error) { return filter.MatchJSON([]byte(f.JSON(row))) },
		}
		if tr.Times {
			ways = ways[:2]
		}
		for _, row := range tr.Rows {
			met := reference(tr.Query, []any{row})
			bad := len(met) == 1 && met[0].bad
			for i, match := range ways {
				matched, err := match(row)
				if _, isBad := errors.AsType[*winnow.RowError](err); isBad != bad || matched != (len(met) == 1 && !bad) {
					return errors.Join(fmt.Errorf("way %d gave %t, and the model %+v", i, matched, met), err)
				}
			}
		}
		return nil
	})
}

// A property proves little if its queries find nothing. The floors are about two thirds of what was measured.
func TestTheTrialsAreWorthRunning(t *testing.T) {
	const trials = 500
	results := func(query sample.Query, rows []any) answer {
		return expected(reference(query, rows), terminals[0], true)
	}
	var withRows, withSeveral, withBad, withTies, modelled int
	var texts strings.Builder
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	for seed := range uint64(trials) {
		g := trial.Trial{Seed: seed, NonFinite: seed%3 == 0}.Gen()
		query, rows := trial.DrawQuery(g)
		text, _ := g.Document(rows)
		fmt.Fprintln(&texts, query, text)
		want := results(query, rows)
		count(&modelled, settles(func() { newModel().run(query, rows) }))
		count(&withRows, len(want.rows) > 0)
		count(&withSeveral, len(want.rows) > 2)
		count(&withBad, slices.ContainsFunc(want.blames, func(f *sample.Expr) bool { return f != nil }))
		if query[0].Kind == "sort" {
			// Only ties let the order of the input show.
			forward := results(query[:1], rows)
			slices.Reverse(rows)
			count(&withTies, !slices.Equal(forward.rows, results(query[:1], rows).rows))
		}
	}
	assert.Greater(t, modelled, trials*85/100)
	assert.Greater(t, withRows, trials*50/100)
	assert.Greater(t, withSeveral, trials*25/100)
	assert.Greater(t, withBad, trials*28/100)
	assert.Greater(t, withTies, trials*8/100)
	for _, edge := range []string{
		":-0.0", ":0.0", ":NaN", ":Infinity", ":-Infinity", ":9007199254740991", ":9007199254740993",
		":9223372036854775807", ":-9223372036854775808", ":18446744073709551615",
		`\u0061`, `\ud83d\ude00`, `"a.b":`, "+01:00", "Europe/Oslo", "ignorecase", "none(", "percentile(", "first(", "json(", "lower(", "search ", "tail ", "$score", "$tags",
		"$numberLong", "$date", " PST", " CET", "/Date(", "20260301T", "20260301120000", "10.1", "900ms", "a\xe9", `bucket(datetime(`,
		" % ", " > .", " in :p", " natural", "is not null", "count(*)", "head ", "sort by ", "# ", "1mo", "set ", "keep ", "drop ", "unnest ", "lookup ",
	} {
		assert.True(t, strings.Contains(texts.String(), edge), edge)
	}
	assert.True(t, regexp.MustCompile(`"id":[^{}\n]*"id":`).MatchString(texts.String()), "a duplicate key")
}

// Few random queries put a key and an aggregate on one array, and fewer with a select before them.
func TestPropertyStatsOverArraysAgreeEverywhere(t *testing.T) {
	draw := func(g sample.Gen) (sample.Query, []any) { return g.StatsOverArrays(), g.Rows(6) }
	trial.ForAllDrawn(t, 200, draw, agreesEverywhere)
}

// overMaps returns the engine's answer to a query over the trial's maps.
func overMaps(tr trial.Trial, query sample.Query) answer {
	return new(feed).observe(trial.FromMaps(tr.Rows).Apply(trial.Parsed(query)), terminals[0])
}

func TestPropertySortIsAStablePermutation(t *testing.T) {
	trial.ForAllDrawn(t, 150, trial.DrawSorts, func(tr trial.Trial) error {
		m := newModel()
		key := tr.Query[0].Keys[0]
		if !settles(func() { m.run(tr.Query[:1], tr.Rows) }) {
			return nil
		}
		places := map[string][]int{} // in the input, of the rows with a spelling
		for i, row := range tr.Rows {
			places[sample.Canonical(row, false)] = append(places[sample.Canonical(row, false)], i)
		}
		got, last := overMaps(tr, tr.Query[:1]), -1
		for _, text := range got.rows {
			if len(places[text]) == 0 {
				return fmt.Errorf("%s is one too many", text)
			}
			next := places[text][0]
			places[text] = places[text][1:]
			if last >= 0 {
				a, b := m.sortValue(key, m.value(tr.Rows[last])), m.sortValue(key, m.value(tr.Rows[next]))
				nullsAstray := (a == nil) != (b == nil) && (a == nil) != key.NullsFirst
				if nullsAstray || cmp.Or(m.order(key, a, b), last-next) > 0 {
					return fmt.Errorf("row %d comes before row %d", last+1, next+1)
				}
			}
			last = next
		}
		if len(got.rows)+len(got.bad) != len(tr.Rows) {
			return fmt.Errorf("rows were lost: %s", got)
		}
		return nil
	})
}

func TestPropertyTheSourceIsNeverChanged(t *testing.T) {
	trial.ForAllDrawn(t, 150, trial.DrawQuery, func(tr trial.Trial) error {
		f := newFeed(tr)
		before, data := sample.Text(tr.Rows), []byte(f.text)
		for _, end := range terminals {
			f.observe(winnow.From(tr.Rows).Apply(trial.Parsed(tr.Query)), end)
			if !tr.Times {
				f.observe(winnow.FromBytes(data, f.options...).Apply(trial.Parsed(tr.Query)), end)
			}
		}
		if after := sample.Text(tr.Rows); after != before || string(data) != f.text {
			return fmt.Errorf("the rows became %s, and the text %q", after, data)
		}
		return nil
	})
}
