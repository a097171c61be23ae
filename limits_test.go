package winnow_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

const mebibyte = 1 << 20

// queryLimits has, for each limit, a query of a given size as text, as JSON and in Go.
var queryLimits = []struct {
	name, refusal string
	most, farPast int
	text, stored  func(n int) string
	cond          func(n int) winnow.Cond
}{
	{
		"length", "1048576 bytes", mebibyte - len(`a=""`), 40 * mebibyte,
		func(n int) string { return `a="` + strings.Repeat("x", n) + `"` },
		func(n int) string { return `"key":"a","op":"==","value":"` + strings.Repeat("x", n) + `"` },
		func(n int) winnow.Cond { return winnow.Eq("a", strings.Repeat("x", n)) },
	},
	{
		"nested conditions", "128 deep|max depth", 128, 10_000,
		func(n int) string { return strings.Repeat("not ", n) + "exists(a)" },
		func(n int) string {
			return sample.NestedText(`"op":"not","conds":[{`, `"key":"a","op":"exists"`, "}]", n)
		},
		func(n int) winnow.Cond { return sample.Wrapped(winnow.Exists("a"), n, winnow.Not) },
	},
	{
		"nested any", "128 deep|max depth", 128, 10_000,
		func(n int) string { return sample.NestedText("any(a,", "exists(a)", ")", n) },
		func(n int) string {
			return sample.NestedText(`"key":"a","op":"any","conds":[{`, `"key":"a","op":"exists"`, "}]", n)
		},
		func(n int) winnow.Cond {
			return sample.Wrapped(winnow.Exists("a"), n, func(c winnow.Cond) winnow.Cond { return winnow.Any("a", c) })
		},
	},
	{
		"nested operand", "128 deep|max depth|512 levels deep", 128, 10_000,
		func(n int) string { return "a ==" + sample.NestedText("[", "1", "]", n) },
		func(n int) string { return `"key":"a","op":"==","value":` + sample.NestedText("[", "1", "]", n) },
		func(n int) winnow.Cond {
			return winnow.Eq("a", sample.Wrapped[any](1, n, func(v any) any { return []any{v} }))
		},
	},
	{
		"segments", "more than 32 segments", 32, 100_000,
		func(n int) string { return "exists(" + sample.Numbered("a", ".", n) + ")" },
		func(n int) string { return `"op":"exists","key":"` + sample.Numbered("a", ".", n) + `"` },
		func(n int) winnow.Cond { return winnow.Exists(sample.Numbered("a", ".", n)) },
	},
	{
		"functions", "more than 32 deep", 32, 100_000,
		func(n int) string { return "exists(" + sample.NestedText("text(", "a", ")", n) + ")" },
		func(n int) string { return `"op":"exists","key":"` + sample.NestedText("text(", "a", ")", n) + `"` },
		func(n int) winnow.Cond { return winnow.Exists(sample.NestedText("text(", "a", ")", n)) },
	},
	{
		// Every program has two instructions of its own.
		"pattern", "20000 instructions", 20_000 - 2, 1_000_000,
		func(n int) string { return `a matches "` + strings.Repeat(".", n) + `"` },
		func(n int) string { return `"key":"a","op":"matches","value":"` + strings.Repeat(".", n) + `"` },
		func(n int) winnow.Cond { return winnow.Matches("a", strings.Repeat(".", n)) },
	},
	{
		"patterns of one condition", "20000 instructions", 20, 10_000,
		func(n int) string { return sample.Numbered(`a matches "x{998}"`, " or ", n) },
		func(n int) string {
			return `"op":"or","conds":[` + sample.Numbered(`{"key":"a","op":"matches","value":"x{998}"}`, ",", n) + "]"
		},
		func(n int) winnow.Cond {
			conds := make([]winnow.Cond, n)
			for i := range conds {
				conds[i] = winnow.Matches("a", "x{998}")
			}
			return winnow.Or(conds...)
		},
	},
}

func applyStored(stored string) error {
	var p plan.Plan
	if err := json.Unmarshal([]byte(stored), &p); err != nil {
		return err
	}
	return winnow.From(users()).Apply(p).WriteJSON(ctx, io.Discard)
}

func applyText(text string) error {
	p, err := winnow.Parse(text)
	if err != nil {
		return err
	}
	return winnow.From(users()).Apply(p).WriteJSON(ctx, io.Discard)
}

func TestQueryLimitsHoldForTextJSONAndGo(t *testing.T) {
	for _, limit := range queryLimits {
		for _, n := range []int{limit.most, limit.most + 1, limit.farPast} {
			text, stored, cond := limit.text(n), `[{"kind":"where",`+limit.stored(n)+`}]`, limit.cond(n)
			for form, run := range map[string]func() error{
				"text":    func() error { return applyText(text) },
				"JSON":    func() error { return applyStored(stored) },
				"Go":      func() error { return winnow.From(users()).Where(cond).WriteJSON(ctx, io.Discard) },
				"Compile": func() error { _, err := winnow.Compile(cond); return err },
			} {
				t.Run(fmt.Sprint(limit.name, "/", n, "/", form), func(t *testing.T) {
					var err error
					assert.Less(t, trial.Allocated(func() { err = run() }), 64*mebibyte)
					if n == limit.most {
						require.NoError(t, err)
						return
					}
					require.Error(t, err)
					assert.Regexp(t, limit.refusal, err.Error())
					assert.Less(t, len(err.Error()), 400)
				})
			}
		}
	}
}

func TestWhatParsesIsNotTooLongToApply(t *testing.T) {
	if sample.RaceDetector {
		t.Skip("one goroutine, and slow")
	}
	for _, c := range []struct{ first, more, last string }{
		{"count", "|count", ""}, {"a in[1", ",null,[],{'':1}", "]"}, {"!a=1", "&&exists(len(.))", ""}, {"sort .", ",json(a)[0].b", ""},
	} {
		text := c.first + strings.Repeat(c.more, (mebibyte-len(c.first+c.last))/len(c.more)) + c.last
		_, err := winnow.Parse(text)
		assert.NoError(t, err, c.more)
	}
}

func TestQueriesThatWouldExplodeAreRefused(t *testing.T) {
	const doubling = "|select . as a, . as b"
	require.NoError(t, applyText("select name"+strings.Repeat(doubling, 10)))
	require.NoError(t, applyText("select "+sample.Numbered("a#", ",", 5000)+"|select . as all"))
	for text, want := range map[string]string{
		"select name" + strings.Repeat(doubling, 11):                              "over 1024 more copies",
		"select name" + strings.Repeat("|count by . as a, . as b", 100):           "over 1024 more copies",
		sample.Numbered(`a matches "x{998}"`, "|offset 0|", 201):                  "200000 instructions",
		`a matches '[` + strings.Repeat(`\pL`, 501) + `]'`:                        "20000 instructions",
		`a matches '[` + strings.Repeat("[:", 500_000) + `'`:                      "20000 instructions",
		`a matches '[` + strings.Repeat("B-\U0001E942", 10_000) + `]' ignorecase`: "20000 instructions",
		`a matches '(?si:[` + strings.Repeat(`B-\x{1E942}`, 5000) + `])'`:         "20000 instructions",
		`a matches '(?:` + strings.Repeat("(?:)*", 1000) + `){1000}'`:             "20000 instructions",
	} {
		assert.Less(t, trial.Allocated(func() { assert.ErrorContains(t, applyText(text), want, "%.60s", text) }), 64*mebibyte, "%.60s", text)
	}

	q, a := winnow.From(users()), winnow.Eq("a", "x")
	cyclic := make([]plan.Expr, 2)
	cyclic[0], cyclic[1] = plan.Join(plan.And, cyclic...), plan.Join(plan.Or, cyclic...)
	for _, c := range []struct {
		query winnow.Query
		want  string
	}{
		{q.Where(sample.Wrapped(a, 100, func(c winnow.Cond) winnow.Cond { return winnow.And(c, c) }).IgnoreCase()), "1048576 bytes"},
		{q.Where(sample.Wrapped(a, 200_000, winnow.Not).IgnoreCase()), "128 deep"},
		{q.Where(winnow.In("a", make([]bool, mebibyte))), "1048576 bytes"},
		{q.Aggregate(aggregate.Count().As(strings.Repeat("x", mebibyte))), "1048576 bytes"},
		{q.Where(winnow.Gt("a", plan.Now{Offset: math.MinInt64})), "292 years"},
		{q.Apply(plan.Of(plan.Where{Cond: cyclic[0]})), "128 deep"},
	} {
		assert.ErrorContains(t, c.query.Err(), c.want)
	}
	stored := `[{"kind":"where","op":"or","conds":[{}` + strings.Repeat(",{}", 3*mebibyte) + `]}]`
	assert.Less(t, trial.Allocated(func() { assert.ErrorContains(t, applyStored(stored), "too large") }), 64*mebibyte)
}

func TestRowLimits(t *testing.T) {
	for _, c := range []struct {
		refusal       string
		most, farPast int
		value         func(n int) string
	}{
		{"longer than 67108864 bytes", 64*mebibyte - len(`{"a":""}`), 0, func(n int) string { return `"` + strings.Repeat("x", n) + `"` }},
		{"more than 512 levels deep", 511, 1_000_000, func(n int) string { return sample.NestedText("[", "", "]", n) }},
		{"more than 512 levels deep", 511, 100_000, func(n int) string { return sample.NestedText(`{"a":`, "1", "}", n) }},
		{"longer than 1000 characters", 998, 1_000_000, func(n int) string { return "0." + strings.Repeat("1", n) }},
		{"beyond the range of float64", 308, 999_999_999, func(n int) string { return "1e" + strconv.Itoa(n) }},
		{"beyond the range of float64", 308, 999, func(n int) string { return "1" + strings.Repeat("0", n) }},
	} {
		if sample.RaceDetector && c.most > mebibyte {
			continue
		}
		for _, n := range []int{c.most, c.most + 1, max(c.farPast, c.most+2)} {
			row := `{"a":` + c.value(n) + "}"
			matched, err := trial.Compile(t, `exists(a)`).MatchJSON([]byte(row))
			lines := trial.Transcript(t, winnow.FromJSON(strings.NewReader(row+"\n{}")), "count")
			elements := trial.Transcript(t, winnow.FromBytes([]byte("["+row+",{}]")), "count")
			assert.Equal(t, n == c.most, matched)
			if n == c.most {
				assert.Equal(t, []any{nil, `{"count":2}`, `{"count":2}`}, []any{err, lines, elements})
				continue
			}
			assert.ErrorContains(t, err, c.refusal)
			assert.Regexp(t, "^{\"count\":1}\nbad line 1.*"+c.refusal+".*$", lines, "the next row is not lost")
			assert.Regexp(t, "^{\"count\":1}\nbad line 1.*"+c.refusal+".*$", elements)
		}
	}
}

func TestAnEndlessLineIsRefusedAtTheLimit(t *testing.T) {
	for _, c := range []struct {
		start, again, refusal string
		option                winnow.InputOption
	}{
		{`{"a":"`, "x", "longer than 1048576 bytes", nil},
		{`{"`, "x", "longer than 1048576 bytes", nil},
		{`{`, `"a":1,`, "longer than 1048576 bytes", nil},
		{`{`, " ", "longer than 1048576 bytes", nil},
		{`[{"a":[`, "1,\n", "longer than 1048576 bytes", nil},
		{`{"a":`, "1", "longer than 1000 characters", nil},
		{`{"a":`, "[", "512 levels deep", nil},
		{`[{"a":`, "[", "512 levels deep", nil},
		{``, "[", "not a JSON object", nil},
		{`[`, " ", "not a JSON object", nil},
		{``, "x", "not a JSON object", nil},
		{``, "x", "not a JSON object", winnow.SkipPrefix()},
	} {
		input := sample.NewEndless(c.start, c.again)
		assert.Less(t, trial.Allocated(func() {
			_, err := winnow.FromJSON(input, winnow.MaxRowBytes(mebibyte), c.option).Workers(2).Count(ctx)
			assert.ErrorContains(t, err, c.refusal, c.start+c.again)
		}), 16*mebibyte)
		assert.Less(t, input.Given, 2*mebibyte)

		// Skipping the rest of the line holds none of it.
		assert.Less(t, trial.Allocated(func() {
			long := io.LimitReader(sample.NewEndless(c.start, c.again), 32*mebibyte)
			_, _ = winnow.FromJSON(long, winnow.MaxRowBytes(mebibyte), c.option).Workers(2).SkipBadRows().Count(ctx)
		}), 30*mebibyte, c.start+c.again)
	}
}

func TestGoValuesPastTheDepthLimit(t *testing.T) {
	inArrays := func(n int) any { return sample.Wrapped[any](1, n, func(v any) any { return []any{v} }) }
	cycle := winnow.Row{}
	cycle["left"], cycle["right"], cycle["list"] = cycle, cycle, []any{cycle, cycle}
	type node struct{ Left, Right *node }
	loop := new(node)
	loop.Left, loop.Right = loop, loop
	var pointer any
	pointer = &pointer

	for _, text := range []string{"", "select v", "distinct v", "count by v", "stats count_distinct(v)", `text(v) == "x"`, `v in [[], {}]`} {
		assert.NotContains(t, trial.Transcript(t, winnow.From([]winnow.Row{{"v": inArrays(510)}}), text), "bad", text)
		for _, v := range []any{inArrays(514), inArrays(100_000), cycle, loop, pointer} {
			assert.Less(t, trial.Allocated(func() {
				assert.Contains(t, trial.Transcript(t, winnow.From([]winnow.Row{{"v": v}}), text), "a cycle or nests more than 512 levels", text)
			}), 4*mebibyte)
		}
	}
	assert.ErrorContains(t, winnow.From(users()).Where(winnow.Eq("a", cycle)).Err(), "deep")
}
