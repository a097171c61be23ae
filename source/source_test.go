package source_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/schema"
	"github.com/winnow/winnow/source"
)

// counting yields n rows, or for ever if n is negative.
func counting(n int) iter.Seq2[winnow.Row, error] {
	return func(yield func(winnow.Row, error) bool) {
		for i := 0; i != n && yield(winnow.Row{"n": i}, nil); {
			i++
		}
	}
}

func TestSeq(t *testing.T) {
	assert.Equal(t, `{"n":2} {"n":1}`, trial.Outcome(t, source.Seq(counting(3)), "sort n desc | limit 2"))
	assert.Contains(t, trial.Outcome(t, source.Seq[winnow.Row](nil), ""), "the iterator is nil")

	failed := winnow.FromBytes([]byte("{}\nx\n{}")).Iter(t.Context())
	_, err := winnow.FromSource(source.Seq(failed)).SkipBadRows().Count(t.Context())
	assert.ErrorContains(t, err, "line 2", "a row's error has ended the iterator, so skipping it would give a short result")
}

func TestChan(t *testing.T) {
	rows := make(chan any, 4)
	for _, row := range []any{winnow.Row{"n": 1}, winnow.Row{"n": 2}, 3, struct{ N int }{4}} {
		rows <- row
	}
	close(rows)
	s := source.Chan(rows)
	assert.Equal(t, `{"n":1}`, trial.Outcome(t, s, "limit 1"))
	assert.Equal(t, `{"n":2} {"N":4} [bad row 2: a row must be an object, and this is of kind number]`, trial.Outcome(t, s, ""))
	assert.Contains(t, trial.Outcome(t, s, ""), "an earlier run has read the channel to its end")
	assert.Contains(t, trial.Outcome(t, source.Chan[winnow.Row](nil), ""), "the channel is nil")
}

func TestASeqOrChanOfStructsIsCheckedAgainstTheirType(t *testing.T) {
	type user struct {
		Name string `json:"name"`
	}
	seq := source.Seq(func(yield func(user, error) bool) { yield(user{"Ada"}, nil) })
	for _, s := range []source.Source{seq, source.Chan(make(chan *user)), source.WithHints(seq, source.Hints{Size: 1})} {
		q := winnow.FromSource(s).Where(winnow.Eq("nmae", "Ada"))
		require.ErrorContains(t, q.Err(), "did you mean name?")
		require.NoError(t, q.WithSchema(schema.Any()).Err())
	}
	assert.Equal(t, `{"name":"Ada"}`, trial.Outcome(t, seq, `name == "Ada"`))
}

func TestRowsThatEndWithTheContextAreNoResult(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := winnow.FromSource(source.Func(func(context.Context, source.Sink) error { cancel(); return nil })).Count(ctx)
	require.ErrorIs(t, err, context.Canceled)

	ctx, cancel = context.WithCancel(t.Context())
	rows := make(chan winnow.Row)
	go func() { rows <- winnow.Row{}; cancel() }()
	_, err = winnow.FromSource(source.Chan(rows)).Count(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestAnEndlessSource(t *testing.T) {
	endless := source.WithHints(source.Seq(counting(-1)), source.Hints{Endless: true, Repeatable: true})
	for _, text := range []string{"sort n", "n > 1 | count | limit 1", "offset 1 | sort n | limit 1", `search "a" in n`} {
		assert.ErrorContains(t, trial.Query(t, endless, text).Err(), "the source is endless, and this step would wait for its end; put a limit before it", text)
	}
	assert.Equal(t, `{"n":4} {"n":3}`, trial.Outcome(t, endless, "n > 2 | distinct n | limit 2 | sort n desc"))

	q := winnow.FromSource(endless)
	_, rows := q.Rows(t.Context())
	_, count := q.Count(t.Context())
	_, groups := q.GroupBy("n").Groups(t.Context())
	_, total := q.Paginate(2).Total(t.Context())
	for _, err := range []error{rows, count, groups, total} {
		assert.ErrorContains(t, err, "the source is endless")
	}
	page, err := q.Paginate(2).Page(t.Context(), 2)
	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{{"n": 2}, {"n": 3}}, page)

	err = q.WriteJSON(t.Context(), writerFunc(func(p []byte) (int, error) {
		assert.Equal(t, "{\"n\":0}\n", string(p), "each row is written as it arrives")
		return 0, io.ErrClosedPipe
	}))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
}

func TestAWrongSizeChangesNoAnswer(t *testing.T) {
	for _, size := range []int{-1, 1, 3, 1<<31 - 1} {
		rows, err := winnow.FromSource(source.WithHints(source.Seq(counting(3)), source.Hints{Size: size})).Rows(t.Context())
		require.NoError(t, err)
		assert.Len(t, rows, 3)
		if size == 3 {
			assert.Equal(t, 3, cap(rows))
		}
	}
}

// taker has no rows, and answers every offer alike.
type taker struct {
	source.Source
	scan    source.Scan
	offered []source.Offer
}

func newTaker(scan source.Scan) *taker { return &taker{Source: source.Seq(counting(0)), scan: scan} }

func (s *taker) Prepare(_ context.Context, offer source.Offer) (source.Scan, error) {
	s.offered = append(s.offered, offer)
	return s.scan, nil
}

func spell(conds []source.Cond) (texts []string) {
	for _, c := range conds {
		text := fmt.Sprint(map[bool]string{true: "!"}[c.Not], string(c.Field), string(c.Op))
		if c.Conds != nil {
			text += fmt.Sprint(spell(c.Conds))
		}
		texts = append(texts, text)
	}
	return texts
}

func TestWhatIsOffered(t *testing.T) {
	for text, want := range map[string]string{
		``: `[] [] 0 0 false whole`,
		`a != 1 | not (b > now or any(c, d == 1)) | not (e < 1 and f < 1)`: `[!a== !datetime(b)> !any or[!e< !f<]] [] 0 0 false whole`,
		`sort a desc, b | offset 1 | offset 2 | limit 5 | limit 4 | a > 1`: `[] [{a {true false false false}} {b {false false false false}}] 3 4 false whole`,
		`limit 5 | offset 2 | sort a`:                                      `[] [] 0 5 false whole`,
		`limit 5 | count`:                                                  `[] [] 0 5 false []`,
		`any(a.b, c == 1) | sort d | count`:                                `[any] [{d {false false false false}}] 0 0 true [a a.b d]`,
		`select a as b, c | select b as d | sort d | limit 1`:              `[] [{a {false false false false}}] 0 1 false [a c]`,
		`select a, b | sort a, len(b) | limit 1`:                           `[] [] 0 0 false [a b]`,
		`select a.b | limit 1`:                                             `[] [] 0 0 false [a a.b]`,
		`tag "x" when a == 1 | search "b" in b | select $score`:            `[] [] 0 0 false [a b]`,
		`text(.) contains "a" | count`:                                     `[text(.)contains] [] 0 0 true whole`,
	} {
		s := newTaker(source.Scan{})
		require.NotContains(t, trial.Outcome(t, s, text), "error")
		o := s.offered[0]
		keys := fmt.Sprint(o.Keys)
		if o.Keys == nil {
			keys = "whole"
		}
		assert.Equal(t, want, fmt.Sprintf("%s %v %d %d %t %s", spell(o.Filter), o.Sort, o.Offset, o.Limit, o.Count, keys), text)
	}

	s := newTaker(source.Scan{})
	_, _ = trial.Query(t, s, "a == 1").Where(winnow.Func(func(winnow.Row) bool { return true })).Count(t.Context())
	_, _ = trial.Query(t, s, "a == 1").WithSchema(schema.Any()).CheckRows().Count(t.Context())
	_, _ = trial.Query(t, s, "limit 0").Count(t.Context())
	require.Len(t, s.offered, 2, "limit 0 asks nothing")
	assert.Nil(t, s.offered[0].Keys, "a Func may read any key")
	assert.Zero(t, s.offered[1], "CheckRows must see all of every row")
}

func TestWhatTheEngineStillDoes(t *testing.T) {
	closed := 0
	s := newTaker(source.Scan{
		Took: source.Filter | source.Sort | source.Offset | source.Fields, Close: func() { closed++ },
		Commands: []source.Command{{Text: "get \x1b[2J ?", Args: []any{"a", 1}}},
	})
	p, err := trial.Query(t, source.WithHints(s, source.Hints{Size: 9}), "a > 1 | sort b | offset 2 | limit 3 | select c").PhysicalPlan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, `source: about 9 rows
pushed: filter, sort, offset, fields ["a" "b" "c"]
run:    get �[2J ?
with:   {"a", 1}
engine: a > 1 | limit 3 | select c`, p.String())

	assert.Contains(t, trial.Outcome(t, newTaker(source.Scan{Took: source.Count, Close: s.scan.Close}), ""), "it took a count that was not offered")
	assert.Contains(t, trial.Outcome(t, newTaker(source.Scan{Took: source.Limit}), "sort a | limit 1"), "without the sort before it")
	assert.Equal(t, `{"n":7}`, trial.Outcome(t, newTaker(source.Scan{Took: source.Count, Count: 7, Close: s.scan.Close}), "stats count() as n | n > 1"))
	assert.Equal(t, 3, closed)

	p, err = winnow.From([]winnow.Row{}).PhysicalPlan(t.Context())
	require.NoError(t, err)
	assert.Equal(t, "pushed: nothing\nengine: nothing", p.String())
}

func TestEntries(t *testing.T) {
	outcome := func(text string, entries ...source.Entry) string {
		return trial.Outcome(t, source.Func(func(_ context.Context, sink source.Sink) error {
			put := sink.Entries("store")
			for _, entry := range entries {
				_ = put(entry) // the sink remembers
			}
			return nil
		}), text)
	}
	assert.Equal(t, `{"b":1,"a":[1]} {"a":2} [bad store, key "k\n": lost] [bad row 4 of store: there is more text after the object]`, outcome("sort a",
		source.Entry{JSON: ` {"a":2}`}, source.Entry{Columns: []string{"b", "a"}, Values: []any{1, []int{1}}},
		source.Entry{Key: "k\n", Err: errors.New("lost")}, source.Entry{JSON: "{}{}"}))
	assert.Contains(t, outcome("", source.Entry{Columns: []string{"a"}}, source.Entry{JSON: "{}"}), `[error an entry of "store" has 1 columns and 0 values]`)
	assert.Less(t, len(outcome("", source.Entry{Key: strings.Repeat("k", 1000)})), 200)
}

func TestFields(t *testing.T) {
	for text, want := range map[string]string{"a": "a", "a.b[0]": "a.b.0", `["a.b"]`: "a.b", "x y": "x y", `a["b"]`: "", ".": "", "len(a)": ""} {
		f, err := source.ParseField(text)
		require.NoError(t, err)
		key, ok := f.Column()
		assert.Equal(t, want != "", ok, text)
		assert.True(t, !ok || key == want, text)
	}
	for f, want := range map[source.Field]source.Field{"datetime(a.b)": "a.b", `datetime(a, "ms")`: "", "datetime(text(a))": "", "a": ""} {
		path, ok := f.WithoutTime()
		assert.Equal(t, want != "", ok, f)
		assert.True(t, ok && path == want || !ok && path == f, f)
	}
}

func BenchmarkSeq(b *testing.B) {
	for _, n := range []int{1000, 150_000} {
		q := trial.Query(b, source.Seq(counting(n)), "n > 10 | count")
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				require.NoError(b, q.WriteJSON(b.Context(), io.Discard))
			}
		})
	}
}
