package exec_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/source"
)

const mebibyte = 1 << 20

var ctx = context.Background()

func TestMessages(t *testing.T) {
	for _, c := range []struct {
		input, query, want string
		option             winnow.InputOption
	}{
		{`{"s":"503"}`, `s >= 500`, `bad line 1: s: cannot order the string "503" against the number 500; use number(s)`, nil},
		{`{"s":503}`, `s >= "500"`, `bad line 1: s: cannot order the number 503 against the string "500"; write the operand without quotes`, nil},
		{`{"a":"x","b":"1"}`, `number(a) > 1 | b > 1`, `bad line 1: number(a): the string "x" is not a number`, nil},
		{`{"a":"\u001b[2J"}`, `stats sum(a)`, "{\"sum_a\":0}\nbad line 1: a: sum takes numbers, not the string \"\\x1b[2J\"", nil},
		{`{"a":[{"b":[{"c":1}]}]}`, `a.b.c == 1`, `bad line 1: a.b.c: the path crosses a second array; write any(a, b.c ...)`, nil},
		{"\n" + `{"a":1,}`, ``, `bad line 2, column 8: unexpected '}' in JSON`, nil},
		{`{"a":NaN}`, ``, `bad line 1, column 6: NaN and Infinity are not JSON; use the Lenient option`, nil},
		{`{"a":NaN,"b":"` + "\xff" + `"}`, `select a, b`, `{"a":NaN,"b":"` + "\xff" + `"}`, winnow.Lenient()},
		{`web-1 | {"a":1}`, ``, `bad line 1: the text is not a JSON object; to read the object later on the line, use the SkipPrefix option`, nil},
		{"web-1 | {\"a\":1}\n{app} {\"a\":2}\nweb-1 | up\n{ \"a\":{\"b\":3}}", ``, "{\"a\":1}\n{\"a\":2}\n{ \"a\":{\"b\":3}}\nbad line 3: the text is not a JSON object", winnow.SkipPrefix()},
		{"[] INFO {\"a\":1}\n{} INFO {\"a\":2}\n[{} x] {\"a\":3}\n{}\n[]\n[{\"a\":4}]", ``, "{\"a\":1}\n{\"a\":2}\n{\"a\":3}\n{}\n{\"a\":4}", winnow.SkipPrefix()},
		{"{\"r\":[\n{},\n 5]}", ``, "{}\nbad line 3, column 2: a row must be an object, and this is of kind number", winnow.At("r")},
		{`{"a":{"b":"` + "\xff" + `"}}`, `select a`, `{"a":{"b":"` + "\xff" + `"}}`, winnow.Lenient()},
		{`{"a":"[{\"b\":[{\"c\":1}]}]"}`, `json(a).b.c == 1`, `bad line 1: json(a).b.c: the path crosses a second array; write any(json(a), b.c ...)`, nil},
		{"{\"a\":1}\n{\"a\":22}", ``, "{\"a\":1}\nbad line 2: the row is longer than 7 bytes; raise the MaxRowBytes option", winnow.MaxRowBytes(7)},
		{`[{"a":[[]]},{"a":[]}]`, ``, "{\"a\":[]}\nbad line 1, column 2: the JSON nests more than 2 levels deep; raise the MaxDepth option", winnow.MaxDepth(2)},
		{"[{\"a\":1},\n]", ``, "{\"a\":1}\nbad line 2: the array of rows has no element after its last comma", nil},
		{`{"r":[{"n":1},{"n":1e999},1e999,{"n":3}],"x":1e999}`, ``, "{\"n\":1}\n{\"n\":3}\n" + `bad line 1, column 15: a numeral is beyond the range of float64` + "\n" + `bad line 1, column 27: a numeral is beyond the range of float64`, winnow.At("r")},
		{`{"h":[{"s":{"n":"` + "\xff" + `"}},{"s":1e999},{"s":{"n":` + strings.Repeat("[", 9999) + strings.Repeat("]", 9999) + `}},{"s":{}}]}`, `count`, `{"count":1}` + "\n" +
			"bad line 1, column 12: byte 0xFF is not UTF-8; use the Lenient option\nbad line 1, column 12: a row must be an object, and this is of kind number\n" +
			"bad line 1, column 40: the JSON nests more than 512 levels deep; raise the MaxDepth option", winnow.At("h.s")},
		{
			`{"o":[{"items":[{"sku":"a","n":1},{"sku":"b","n":2}]}]}`, `stats sum(o[0].items.n) by o[-1].items.sku`,
			"bad line 1: o[-1].items.sku: the key differs within an array that sum(o[0].items.n) reads too, so each group would get all of that; make a row of each element first, with unnest", nil,
		},
		{`{"a":"\x22"}`, ``, `bad line 1, column 7: a string has a \x escape, which JSON lacks; if nginx wrote it, add escape=json to its log_format`, nil},
		{"[{\"a\":1},]", ``, "{\"a\":1}\nfailed line 1, column 10: the array of rows is broken: unexpected ']' in JSON", nil},
		{"\xff\xfe{\x00}\x00", ``, `bad line 1: the input is UTF-16; convert it to UTF-8`, nil},
		{`{"a":1e308}{"a":1e308}`, `stats sum(a)`, `failed row 1 of the stats result: field "sum_a" is Infinity, which JSON cannot hold`, nil},
		{
			"{\"d\":{\"rows\":[\n{\"a\":1},\n {\"a\":\"2\"}]}}\n{\"d\":{\"rows\":null}}\n{\"d\":[]}\n{\"error\":\"denied\"}", `a > 0`,
			"{\"a\":1}\nbad line 3, column 2: a: cannot order the string \"2\" against the number 0; use number(a)\n" +
				"bad line 6: d.rows: the object has nothing at this path, where the rows should be", winnow.At("d.rows"),
		},
		{
			"{\"n\":3,\"v\":\"x\"}\n{\"n\":1,\"v\":\"y\"}\n{\"n\":2,\"v\":\"2\"}", `sort n | select number(v) | limit 1`,
			"{\"v\":2}\nbad line 2: number(v): the string \"y\" is not a number", nil,
		},
	} {
		assert.Equal(t, c.want, trial.Transcript(t, winnow.FromBytes([]byte(c.input), c.option), c.query))
		assert.Equal(t, c.want, trial.Transcript(t, trial.InBatchesOf(winnow.FromJSON(iotest.OneByteReader(strings.NewReader(c.input)), c.option).Workers(2), 5), c.query))
	}
}

func TestGoValuesWithNoJSONForm(t *testing.T) {
	cycle := winnow.Row{"n": 3}
	cycle["v"] = cycle
	rows := []any{7, winnow.Row{"n": 2, "v": make(chan int)}, cycle, winnow.Row{"n": 4, "v": math.NaN()}}
	assert.Equal(t, `{"n":2}
{"n":3}
{"n":4}
bad row 1: a row must be an object, and this is of kind number`, trial.Transcript(t, winnow.From(rows), `select n`))
	assert.Equal(t, `bad row 1: v: chan int has no JSON form
bad row 2: v: the value holds a cycle or nests more than 512 levels deep
failed row 3: field "v" is NaN, which JSON cannot hold`, trial.Transcript(t, winnow.From(rows[1:]), `select v`))
}

// damaged returns JSON Lines with cut lines, junk, rows that span lines and values that steps refuse.
func damaged(t *testing.T) []byte {
	_, _, lines := sample.Requests(t, 3000)
	var out []byte
	n := 0
	for line := range bytes.Lines(lines) {
		n++
		switch {
		case n%97 == 0:
			line = append(bytes.Clone(line[:n%len(line)]), '\n')
		case n%89 == 0:
			line = bytes.ReplaceAll(line, []byte(`:[{`), []byte(":[\n{"))
		case n%83 == 0:
			line = []byte("panic: oops\n\tmain.go:1\n")
		case n%13 == 0:
			line = bytes.Replace(line, []byte(`,"user"`), []byte(`,"latency_ms":"12","user"`), 1)
		}
		out = append(out, line...)
	}
	return out
}

func TestWorkersAndCutsChangeNothing(t *testing.T) {
	input := damaged(t)
	rows, err := winnow.FromBytes(input).SkipBadRows().Rows(ctx)
	require.NoError(t, err)
	for _, text := range []string{
		`latency_ms > 900`,
		`level == "error" | select message, items.qty | offset 5 | limit 300 | sort message`,
		`distinct service, latency_ms | latency_ms < 50`,
		`sort service desc, time | latency_ms > 990 | select user`,
		`sort time desc | latency_ms > 500 | select message, user | limit 40`,
		`stats count(), sum(latency_ms), min(time), percentile(latency_ms, 99), count_distinct(user) by tags, message`,
	} {
		want := trial.Transcript(t, trial.InBatchesOf(winnow.FromBytes(input).Workers(1), len(input)), text)
		require.Contains(t, want, "bad line")
		for _, size := range []int{0, 700, 50_000} {
			assert.Equal(t, want, trial.Transcript(t, trial.InBatchesOf(winnow.FromBytes(input).Workers(3), size), text), text)
			assert.Equal(t, want, trial.Transcript(t, trial.InBatchesOf(winnow.FromJSON(iotest.HalfReader(bytes.NewReader(input))).Workers(2), size), text), text)
		}
		assert.Equal(t, trial.Transcript(t, winnow.From(rows).Workers(1), text), trial.Transcript(t, winnow.From(rows).Workers(5), text), text)
	}
}

func TestABoundedSortEqualsTheFullOne(t *testing.T) {
	q := winnow.FromBytes(damaged(t))
	for _, later := range []string{`limit 1`, `offset 70 | limit 200`, `latency_ms > 800 | select user, number(message) as m | limit 5`, `latency_ms > 990 | limit 9`, `latency_ms > 900 | select message, tags`} {
		for _, order := range []string{`sort level, http.status desc`, `sort time desc`, `sort items.qty desc, tags`} {
			// The distinct drops no row, and hides the later steps from the sort.
			assert.Equal(t, trial.Transcript(t, q, order+` | distinct . | `+later), trial.Transcript(t, q, order+` | `+later), "%s | %s", order, later)
		}
	}
}

func TestARowIsHandedOnBeforeTheReaderWaits(t *testing.T) {
	r, w := io.Pipe()
	seen := make(chan any)
	go func() {
		defer close(seen)
		for row, err := range trial.InBatchesOf(winnow.FromJSON(r).Workers(2), 1000).Iter(ctx) {
			assert.NoError(t, err)
			seen <- row["n"]
		}
	}()
	for i, text := range []string{`{"n":0}`, "\n{\"n\":\n1}\n[", `{"n":2}`, `,{"n":3}]`} {
		_, err := io.WriteString(w, text)
		require.NoError(t, err)
		assert.InDelta(t, i, <-seen, 0)
	}
	require.NoError(t, w.Close())
	assert.Nil(t, <-seen)
}

func TestALimitStopsTheReader(t *testing.T) {
	input := io.MultiReader(strings.NewReader("{}\n{}\n"), iotest.ErrReader(errors.New("read too far")))
	q := winnow.FromJSON(input)
	for _, limit := range []int{0, 2} {
		count, err := q.Limit(limit).Count(ctx)
		require.NoError(t, err)
		assert.Equal(t, limit, count)
	}
	_, err := q.Count(ctx)
	assert.ErrorContains(t, err, "an earlier run has read the reader")
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrClosedPipe }

func TestFailuresEndTheRun(t *testing.T) {
	_, _, lines := sample.Requests(t, 2000)
	_, err := winnow.FromJSON(io.MultiReader(bytes.NewReader(lines), iotest.ErrReader(io.ErrUnexpectedEOF))).SkipBadRows().Count(ctx)
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	require.ErrorContains(t, err, "line 2001")
	require.ErrorIs(t, winnow.FromBytes(lines).WriteJSON(ctx, failingWriter{}), io.ErrClosedPipe)

	var before bytes.Buffer
	err = winnow.FromBytes(append(bytes.Clone(lines), "junk\n{}"...)).WriteJSON(ctx, &before)
	var bad *winnow.RowError
	require.ErrorAs(t, err, &bad)
	assert.Equal(t, 2001, bad.Line)
	assert.Equal(t, lines, before.Bytes(), "the rows before the failure are written")
}

func TestCancelling(t *testing.T) {
	_, maps, lines := sample.Requests(t, 2000)
	r, w := io.Pipe()
	defer w.Close()          //nolint:errcheck // a pipe closes without error
	go w.Write([]byte("{}")) //nolint:errcheck // the row's arrival is checked
	for _, q := range []winnow.Query{winnow.From(maps).Workers(2), winnow.FromBytes(lines).Sort("user"), winnow.FromJSON(r)} {
		cancellable, cancel := context.WithCancel(ctx)
		var errs []error
		for _, err := range q.Iter(cancellable) {
			errs = append(errs, err)
			cancel()
		}
		assert.Equal(t, []error{nil, context.Canceled}, errs)
		cancel()
	}
}

func TestFunc(t *testing.T) {
	_, maps, lines := sample.Requests(t, 5000)
	for _, q := range []winnow.Query{winnow.From(maps), winnow.FromBytes(lines)} {
		var seen []winnow.Row // unguarded, for the race detector to check
		record := winnow.Func(func(row winnow.Row) bool {
			seen = append(seen, row)
			return true
		})
		rows, err := q.Where(winnow.Matches("level", "err")).Where(record).Limit(700).Rows(ctx)
		require.NoError(t, err)
		assert.Equal(t, rows, seen, "in order, only unsettled rows, and none past the limit")

		var calls atomic.Int32
		explosive := winnow.Func(func(winnow.Row) bool {
			if calls.Add(1) == 4000 {
				panic("boom")
			}
			return true
		})
		assert.PanicsWithValue(t, "boom", func() { _, _ = q.Workers(3).Where(explosive).Count(ctx) })
	}
}

type mixedSource struct{}

func (mixedSource) Read(_ context.Context, sink source.Sink) error {
	_ = sink.Row(sample.Item{SKU: "A"})
	_ = sink.BadRow(&source.RowError{Source: "queue", Position: 2, Err: errors.New("expired")})
	_ = sink.JSON("tail.log", strings.NewReader("{\"sku\":\"B\"}\noops"))
	return nil
}

func TestASource(t *testing.T) {
	q := winnow.FromSource(mixedSource{})
	assert.Equal(t, "{\"sku\":\"A\"}\n{\"sku\":\"B\"}\nbad row 2 of queue: expired\nbad tail.log:2: the text is not a JSON object", trial.Transcript(t, q, `select sku`))
	_, err := q.Count(ctx)
	assert.ErrorContains(t, err, "expired", "even though the source dropped the error")
}

func TestMatchRefusesWhatIsNotOneRow(t *testing.T) {
	filter := trial.Compile(t, `a > 1`)
	for _, event := range []string{``, `[{"a":2}]`, `{"a":2}{"a":2}`, `{"a":2`, `{"a":2,"b":01}`, `{"a":"2"}`} {
		matched, err := filter.MatchJSON([]byte(event))
		assert.False(t, matched)
		assert.ErrorAs(t, err, new(*winnow.RowError), event)
	}
	matched, err := filter.MatchJSON([]byte("\ufeff {\"a\":0,\"a\":2}\r\n"))
	require.NoError(t, err)
	assert.True(t, matched)
	_, err = filter.Match(nil)
	assert.ErrorAs(t, err, new(*winnow.RowError))
}

func TestGoexitInAFuncEndsTheCaller(t *testing.T) {
	ended := make(chan string)
	go func() {
		how := "by Goexit"
		defer func() { ended <- how }()
		_, _ = winnow.From([]winnow.Row{{"n": 1}, {"n": 2}, {"n": 3}, {"n": 4}}).Workers(2).Where(winnow.Func(func(winnow.Row) bool {
			runtime.Goexit()
			return true
		})).Count(ctx)
		how = "by returning"
	}()
	assert.Equal(t, "by Goexit", <-ended)
}

// reusedBuffer marshals into memory that its next call overwrites.
type reusedBuffer struct {
	n      int
	buffer *[]byte
}

func (r reusedBuffer) MarshalJSON() ([]byte, error) {
	*r.buffer = fmt.Appendf((*r.buffer)[:0], `"v%d"`, r.n)
	return *r.buffer, nil
}

func TestUnusualGoValues(t *testing.T) {
	var buffer []byte
	var cause error = syscall.Errno(22)
	row, err := winnow.From([]winnow.Row{{"a": reusedBuffer{1, &buffer}, "b": reusedBuffer{2, &buffer}, "e": &cause}}).Select("a", "b", "e").First(ctx)
	require.NoError(t, err)
	assert.Equal(t, winnow.Row{"a": "v1", "b": "v2", "e": 22.0}, row)
}

// On these rows, work that grew with the square of the size would take seconds or gigabytes.
func TestOneLargeRowCostsLinearMemory(t *testing.T) {
	const n = 20_000
	numbers, err := json.Marshal(rand.New(rand.NewPCG(1, 2)).Perm(n))
	require.NoError(t, err)
	long := strings.Repeat("x", 10*n)
	for _, c := range []struct{ row, query, want string }{
		{`{"a":` + string(numbers) + `,"b":` + string(numbers) + `}`, `stats count(text(b)) as n, min(b) by a | distinct n, min_b | select n, min_b`, `{"n":20000,"min_b":0}`},
		{`{"a":["` + long + `"` + strings.Repeat(",true", n) + `]}`, `sort a | offset 0 | count`, `{"count":1}`},
		{`{"a":[{"k":1` + strings.Repeat(" ", 10*n) + `}` + strings.Repeat(`,{"k":1}`, n) + `]}`, `count by a`, `{"a":{"k":1},"count":1}`},
		{`{"m":{"k":"` + long + `"},"a":` + string(numbers) + `}`, `count by m, a | count`, `{"count":20000}`},
	} {
		assert.Less(t, trial.Allocated(func() {
			assert.Equal(t, c.want, trial.Transcript(t, winnow.FromBytes([]byte(c.row)), c.query))
		}), 100*mebibyte, c.query)
	}
}

func TestTextsThatOneTestRulesOutRemainForTheNext(t *testing.T) {
	rows := []json.RawMessage{[]byte(`{"a":["\u0078",1e3]}`), []byte(`{"a":"y"}`)}
	for _, q := range []winnow.Query{winnow.From(rows), winnow.NewIndex(rows).Query(), winnow.FromBytes(slices.Concat(rows...))} {
		assert.Equal(t, `{"count":1}`, trial.Transcript(t, q, `text(.) contains "x" and text(.) matches '^10+$' | count`))
		assert.Equal(t, `{"t":["y"]}`, trial.Transcript(t, q, `not text(.) contains "X" ignorecase and text(.) == "y" | select text(.) as t`))
	}
}
