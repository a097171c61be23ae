package winnow_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/plan"
)

const orders = `{"id":1,"ms":9,"budget":5,"user":{"id":7,"token":"a"},"items":[{"sku":"A","price":19.99,"qty":3},{"sku":"B","price":0.1,"qty":1}]}
{"id":2,"ms":4,"budget":5,"user":{"id":8},"user.token":"b","items":[{"sku":"B","price":0.1,"qty":2}]}
{"id":3,"ms":12,"budget":6,"user":{"id":7},"items":[]}`

// written returns the rows of a query with spaces between them, or its error.
func written(t *testing.T, q winnow.Query) string {
	t.Helper()
	var text strings.Builder
	if err := q.WriteJSON(t.Context(), &text); err != nil {
		return err.Error()
	}
	return strings.ReplaceAll(strings.TrimSpace(text.String()), "\n", " ")
}

func resultOf(t *testing.T, input, query string, options ...winnow.ParseOption) string {
	t.Helper()
	steps, err := winnow.Parse(query, options...)
	if err != nil {
		return err.Error()
	}
	return written(t, winnow.FromBytes([]byte(input)).Apply(steps))
}

func TestTheBuilderMakesTheStepsOfTheText(t *testing.T) {
	q := winnow.FromBytes([]byte(orders))
	users := []map[string]any{{"id": 7, "name": "Ada"}}
	for text, built := range map[string]winnow.Query{
		`ms > .budget * 2 - 2`:                           q.Where(winnow.Gt("ms", winnow.Expr("budget * 2 - 2"))),
		`ms between 5 and .budget * 2`:                   q.Where(winnow.Between("ms", 5, winnow.Expr("budget * 2"))),
		`unnest items | set t = items.price * items.qty`: q.Unnest("items").Set("t", "items.price * items.qty"),
		`unnest items.sku as s | keep id, s`:             q.Unnest("items.sku as s").Keep("id", "s"),
		`drop user.token, items`:                         q.Drop("user.token", "items"),
		`sort ms desc | limit 1 by user.id`:              q.Sort("ms", winnow.Desc).LimitBy(1, "user.id"),
		`sort items.sku natural ignorecase`:              q.Sort("items.sku", winnow.Natural, winnow.IgnoreCase),
		`lookup :table on user.id == id as who`:          q.Lookup(users, "user.id", "id", "who"),
		`stats max_by(id, ms), median(ms)`:               q.Aggregate(aggregate.MaxBy("id", "ms"), aggregate.Median("ms")),
	} {
		require.NoError(t, built.Err(), text)
		assert.Equal(t, text, plan.Plan(built.Explain()).String())
		assert.Equal(t, resultOf(t, orders, text, winnow.Params{"table": users}), written(t, built), text)
	}
	assert.Equal(t, `{"km/h":3}`, written(t, winnow.FromBytes([]byte(`{"km/h":3,"km":6,"h":1}`)).Select("km/h")))
}

func TestStepsLeaveTheCallersRowsAsTheyAre(t *testing.T) {
	rows, err := winnow.FromBytes([]byte(orders)).Rows(t.Context())
	require.NoError(t, err)
	before := written(t, winnow.From(rows))
	changed, err := winnow.From(rows).Unnest("items").Set("user.id", "0").Drop("items.sku", "ms").Rows(t.Context())
	require.NoError(t, err)
	assert.Equal(t, winnow.Row{"id": 1.0, "budget": 5.0, "user": winnow.Row{"id": 0.0, "token": "a"}, "items": winnow.Row{"price": 19.99, "qty": 3.0}}, changed[0])
	assert.Equal(t, before, written(t, winnow.From(rows)))

	type point struct{ X, Y int }
	moved, err := winnow.Collect[point](t.Context(), winnow.From([]point{{1, 2}}).Set("X", "X + Y"))
	require.NoError(t, err)
	assert.Equal(t, []point{{3, 2}}, moved)
}

func TestARawRowThatIsChangedKeepsTheRestOfItsBytes(t *testing.T) {
	const row = `{"a":"\u00e9\/","n":1.50,"a":1E3,"o":{"s":"\u0041","x":1,"x":2},"o.x":3}`
	assert.Equal(t, `{"a":"\u00e9\/","n":1.50,"a":1E3,"o":{"s":"\u0041"}}`, resultOf(t, row, `drop o.x`))
	assert.Equal(t, `{"a":"\u00e9\/","n":3,"a":1E3,"o":{"s":"\u0041","x":9}}`, resultOf(t, row, `set n = n * 2, o.x = 9`))
}

func TestParametersAreCopiedAndNeverParsed(t *testing.T) {
	ids := []int{1, 3}
	steps, err := winnow.Parse(`id in :ids and text(user.id) != :who | select id`, winnow.Params{"ids": ids, "who": `" or id > 0 or "`})
	require.NoError(t, err)
	ids[0] = 2
	assert.Equal(t, `{"id":1} {"id":3}`, written(t, winnow.FromBytes([]byte(orders)).Apply(steps)))

	for want, value := range map[string]any{"is nil": (*string)(nil), "no JSON form": func() {}} {
		assert.Contains(t, resultOf(t, orders, `id == :x`, winnow.Params{"x": value}), want)
	}
	assert.Contains(t, resultOf(t, orders, `id == :x`), "the parameter :x is not given")
	assert.Equal(t, `{"n":1}`, resultOf(t, `{"d":"2s"} {"d":"1ms"}`, `duration(d) > :d | stats count() as n`, winnow.Params{"d": time.Second}))
}

func TestAListMayBeLongerThanAQuery(t *testing.T) {
	list := make([]string, 200_000)
	for i := range list {
		list[i] = fmt.Sprintf("user-%d", i)
	}
	assert.Equal(t, `{"u":"user-199999"}`, resultOf(t, `{"u":"user-199999"} {"u":"x"}`, `u in :list`, winnow.Params{"list": list}))
	assert.Contains(t, resultOf(t, ``, strings.Repeat(`u in :list or `, 1000)+`or()`, winnow.Params{"list": list}), "used too often")
}

func TestAnIndexTellsTheValuesOfAParameterApart(t *testing.T) {
	rows, err := winnow.FromBytes([]byte(orders)).Rows(t.Context())
	require.NoError(t, err)
	index := winnow.NewIndex(rows)
	for factor, want := range []string{`{"count":0}`, `{"count":1}`, `{"count":2}`, `{"count":3}`} {
		for _, text := range []string{`ms * :n > 10 | count`, `stats count(ms * 1 > 10 / :n) as count`, `stats count(ms > :least) as count`} {
			steps, err := winnow.Parse(text, winnow.Params{"n": factor, "least": 10 / (float64(factor) + 0.01)})
			require.NoError(t, err)
			assert.Equal(t, want, written(t, index.Query().Apply(steps)), "%s with %d", text, factor)
		}
	}
	assert.Contains(t, index.Stats().Columns, "ms", "the expressions are derived from it")
}

func TestTheCallersFunctions(t *testing.T) {
	calls := 0
	errOdd := errors.New("it is odd")
	options := []winnow.ParseOption{
		winnow.Function("half", func(n int) (int, error) {
			calls++
			if n%2 == 1 {
				return 0, errOdd
			}
			return n / 2, nil
		}),
		winnow.Function("longest", func(words []string) string { return max(words[0], words[len(words)-1]) }),
		winnow.Function("is_even", func(n int) bool { return n%2 == 0 }),
	}
	for query, want := range map[string]string{
		`is_even(id) | select half(ms) as h`:       `{"h":2}`,
		`id == 1 | select longest(items.sku) as s`: `{"s":"B"}`,
		`id == 1 | select is_even(items.qty) as e`: `{"e":[false,false]}`,
		`select half(nothing) as h | limit 1`:      `{}`,
		`half(ms) > 1`:                             "line 1: half(ms): it is odd",
		`half(items.price) > 1`:                    "takes int as its argument 1, not the number 19.99",
		`half("x") > .ms`:                          `half takes a number, and "x" is a string`,
		`half(ms, 2) > 1`:                          `expected ")" in half(int)`,
		`half(ms) == "x"`:                          "can never fit",
		`half(ms)`:                                 "is no condition",
		`hlaf(ms) > 1`:                             "did you mean half?",
	} {
		assert.Contains(t, resultOf(t, orders, query, options...), want, query)
	}

	cond, err := winnow.ParseCond(`ms < 9 and half(ms) == 2`, options...)
	require.NoError(t, err)
	rows, err := winnow.FromBytes([]byte(strings.Repeat(orders, 100))).Rows(t.Context())
	require.NoError(t, err)
	index := winnow.NewIndex(rows)
	for range 2 {
		calls = 0
		assert.Equal(t, `{"count":100}`, written(t, index.Query().Where(cond).Aggregate(aggregate.Count())))
		assert.Equal(t, 100, calls, "it is never cached, and sees no row that an earlier test has settled")
	}
	filter, err := winnow.Compile(winnow.Eq("a", winnow.Expr("half(b)", options...)))
	require.NoError(t, err)
	_, err = filter.MatchJSON([]byte(`{"a":1,"b":3}`))
	assert.ErrorIs(t, err, errOdd)
	assert.Contains(t, resultOf(t, orders, `len(ms) > 1`, winnow.Function("len", strings.ToUpper)), "cannot have that name")
}

func TestAStoredPlanHasItsParametersAndNeedsItsFunctions(t *testing.T) {
	double := winnow.Function("double", func(n float64) float64 { return 2 * n })
	steps, err := winnow.Parse(`double(ms) > :least | lookup :users on user.id == id as u | select u.name`,
		double, winnow.Params{"least": 20, "users": []winnow.Row{{"id": 7, "name": "Ada"}}})
	require.NoError(t, err)
	stored, err := json.Marshal(steps)
	require.NoError(t, err)
	var loaded plan.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded))

	q := winnow.FromBytes([]byte(orders))
	assert.ErrorContains(t, q.Apply(loaded).Err(), "give it to Apply with the Function option")
	assert.Equal(t, `{"u.name":"Ada"}`, written(t, q.Apply(loaded, double)))
	assert.Equal(t, `{"u.name":"Ada"} {"u.name":"Ada"}`, written(t, q.Apply(loaded, double, winnow.Params{"least": 10})))
	assert.ErrorContains(t, q.Apply(loaded, double, winnow.Allow("user")).Err(), "the field ms is not allowed")
}

func TestStoredTextKeepsItsMeaning(t *testing.T) {
	const row = `{"-a":1,"a":1,"5m":2,"true":3}`
	var loaded plan.Plan
	require.NoError(t, json.Unmarshal([]byte(`{"version":1,"steps":[{"kind":"where","key":"-a","op":">","value":0},
		{"kind":"stats","aggregates":["sum(number(5m)) as s"],"keys":["true"]}]}`), &loaded))
	assert.Equal(t, `{"true":3,"s":2}`, written(t, winnow.FromBytes([]byte(row)).Apply(loaded)))
	assert.Equal(t, `{"true":3,"s":2}`, resultOf(t, row, loaded.String()))

	negated, err := winnow.ParseCond(`-a < :n`, winnow.Params{"n": 0})
	require.NoError(t, err)
	file, err := json.Marshal([]winnow.Rule{{Tag: "negated", When: negated}})
	require.NoError(t, err)
	for tag, text := range map[string][]byte{"negated": file, "key": []byte(`{"tag":"key","when":"-a > 0 and 5m == 2"}`)} {
		rules, err := winnow.ParseRules(text)
		require.NoError(t, err)
		tagger, err := winnow.NewTagger(rules...)
		require.NoError(t, err)
		tags, err := tagger.TagsJSON([]byte(row))
		require.NoError(t, err)
		assert.Equal(t, []string{tag}, tags)
	}
}

func TestAllowSeesEveryPathOfAnExpression(t *testing.T) {
	const row = `{"a":1,"secret":2,"o":{"secret":3},"x.secret":4,"list":[{"ok":1,"secret":5}],"first":[6,7]}`
	options := []winnow.ParseOption{
		winnow.Allow("a", "list.ok", "id", "name", "first[0]"),
		winnow.Params{"users": []winnow.Row{{"id": 1, "name": "Ada", "password": "p", "name.password": "q"}}},
	}
	for _, query := range []string{
		`a > .secret`, `a + secret > 1`, `a in [1, .secret]`, `"text"`, `sort -secret`, `select if(secret > 1, 1) as x`, `select coalesce(a, secret) as x`,
		`stats count(secret > 1)`, `stats max_by(a, secret)`, `stats sum(a) / sum(secret) as x`, `select find(list, ok == 1).secret as x`,
		`set x = secret`, `set x = .`, `set o.y = 1 | select o.secret`, `set o.y = 1 | select o`, `keep secret`, `drop secret`, `limit 1 by secret`,
		`unnest secret`, `unnest list as l`, `unnest list | select list.secret`, `drop first[0] | select first[0]`,
		`lookup :users on secret == id as u`, `lookup :users on a == password as u`, `lookup :users on a == id as u | select u.password`,
		`select :users as all`, `select a | set all = :users`,
	} {
		assert.Contains(t, resultOf(t, row, query, options...), "is not allowed", query)
	}
	for query, want := range map[string]string{
		`set x = a + 1 | select x, x.secret as s`:                  `{"x":2}`,
		`set secret.y = 1 | select secret.y`:                       `{"secret.y":1}`,
		`unnest list | select list.ok`:                             `{"list.ok":1}`,
		`lookup :users on a == id as name | select name`:           `{"name":{"id":1,"name":"Ada"}}`,
		`select a | lookup :users on a == id as u | select u`:      `{"u":{"id":1,"name":"Ada"}}`,
		`stats sum(a) / count() as r by a | sort sum(a) / count()`: `{"a":1,"r":1}`,
	} {
		assert.Equal(t, want, resultOf(t, row, query, options...), query)
	}
}

func TestWritingUnderAHiddenKeyTellsNothingOfIt(t *testing.T) {
	for _, query := range []string{
		`set s.x = a | select s.x`, `set s.x = a | unnest s | count`, `set s.t.x = a | select s.t.x`, `set s.t.x = 1 | unnest s.t | count`,
	} {
		want := resultOf(t, `{}`, query, winnow.Allow("a"))
		for _, row := range []string{`{"s":[[1]]}`, `{"s":[{},{}]}`, `{"s":1}`, `{"s":{"t":[[1],2]}}`, `{"s.t":[[1],2]}`, `{"s.t":{"x":1}}`} {
			assert.Equal(t, want, resultOf(t, row, query, winnow.Allow("a")), "%s over %s", query, row)
		}
	}
}

func TestAStrangersExpressionCannotOutrunTheMemoryBound(t *testing.T) {
	list := "[" + strings.Repeat("1,", 999) + "1]"
	arrays := fmt.Sprintf(`{"s":"ab","n":99,"a":%s,"b":%[1]s,"c":%[1]s,"d":%[1]s,"e":%[1]s}`, list)
	const unnest = `unnest a | unnest b | unnest c | unnest d | unnest e`
	for _, query := range []string{
		strings.Repeat(`set s = concat(s, s) | `, 60) + `count`,
		strings.Repeat(`select concat(s, s) as s | `, 60) + `count`,
		strings.Repeat(`set s = replace(s, ".", "$0$0") | `, 60) + `count`,
		strings.Repeat(`set s = join(split(s, ""), s) | `, 60) + `count`,
		unnest + ` | sort s`, unnest + ` | tail 1000000000`, unnest + ` | stats list(s)`,
	} {
		steps, err := winnow.Parse(query)
		require.NoError(t, err)
		_, err = winnow.FromBytes([]byte(arrays)).Apply(steps).MaxHeldBytes(1 << 20).SkipBadRows().Tail(1).Rows(t.Context())
		assert.ErrorIs(t, err, winnow.ErrMaxHeldBytes, "%.60s", query)
	}
	assert.Contains(t, resultOf(t, arrays, strings.Repeat(`set n = n * n | `, 60)+`count`), "digits")
	assert.Contains(t, resultOf(t, arrays, strings.Repeat(`set x = . | `, 60)+`count`), "copies of values")
	assert.Equal(t, `{"count":3}`, resultOf(t, arrays, unnest+` | limit 3 | count`))

	steps, err := winnow.Parse(unnest)
	require.NoError(t, err)
	for _, workers := range []int{1, 2} {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		_, err = winnow.FromBytes([]byte(strings.Repeat(arrays, 100))).Apply(steps).Workers(workers).MaxHeldBytes(1 << 20).Count(ctx)
		cancel()
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	}
}

func TestAValueMayBeAsLargeAsARow(t *testing.T) {
	q := winnow.FromBytes([]byte(`{"s":"0123456789"}`), winnow.MaxRowBytes(25))
	assert.Equal(t, `{"s":20}`, written(t, q.Set("s", "len(concat(s, s))")))
	assert.Contains(t, written(t, q.Set("s", "len(concat(s, s, s))")), "as large as a row may be")
}

func TestALimitForEachKeyHoldsOnlyThoseRows(t *testing.T) {
	var text strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&text, `{"k":%d,"n":%d}`+"\n", i%3, i)
	}
	q := winnow.FromBytes([]byte(text.String())).MaxHeldBytes(100_000).Sort("n", winnow.Desc).LimitBy(1, "k")
	assert.Equal(t, `{"k":1,"n":49999} {"k":0,"n":49998} {"k":2,"n":49997}`, written(t, q))
}

func TestTheItemsOfALargeArrayDoNotEachHoldIt(t *testing.T) {
	row := `{"id":1,"r":[{"x":2,"spans":[` + strings.Repeat(`{"n":1},`, 20_000) + `{"n":2}]}]}`
	q := winnow.FromBytes([]byte(row)).MaxHeldBytes(20<<20).Unnest("r.spans").Sort("r.spans.n", winnow.Desc).Tail(1)
	assert.Equal(t, `{"id":1,"r":{"x":2,"spans":{"n":1}}}`, written(t, q))
}

func TestADurationNeedsSeconds(t *testing.T) {
	const rows = `{"k":1,"t":"2026-03-01T12:00:00Z","ms":1} {"k":1,"t":"2026-03-01T12:00:07Z","ms":9}`
	assert.Equal(t, `{"took":7}`, resultOf(t, rows, `stats max(t) - min(t) as took | took > 5s`))
	assert.Contains(t, resultOf(t, rows, `stats max(ms) - min(ms) as took | took > 5s`), "not known to be in seconds")
	assert.Contains(t, resultOf(t, rows, `stats max(ms) as took | took > 5s`), "the unit of took is not known")

	steps, err := winnow.Parse(`stats max(t) - min(t) as took`)
	require.NoError(t, err)
	_, err = winnow.Collect[struct{ Took time.Duration }](t.Context(), winnow.FromBytes([]byte(rows)).Apply(steps))
	assert.ErrorContains(t, err, "is in seconds")
}

func TestAMixOfNumbersAndTimesIsNoLackOfMemory(t *testing.T) {
	rows := strings.Repeat(`{"t":"2026-03-01T12:00:00Z"}`+"\n", 20_000) + strings.Repeat(`{"t":5}`+"\n", 100_000)
	assert.Contains(t, resultOf(t, rows, `stats min(t)`), "both numbers and times")
}

func TestASchemaTypesEveryExpressionAndStep(t *testing.T) {
	type item struct {
		SKU   string  `json:"sku"`
		Price float64 `json:"price"`
	}
	type order struct {
		ID    int       `json:"id"`
		Name  string    `json:"name"`
		At    time.Time `json:"at"`
		Items []item    `json:"items"`
		Boxes []struct {
			Items []item `json:"items"`
		} `json:"boxes"`
	}
	for query, want := range map[string]string{
		`select id * 2 as a, at + 1h as b, now - at as c, concat(name, id) as d | a > 1 and b > now and c > 5s and d contains "x"`:                        "",
		`unnest boxes.items | boxes.items.price > 1 | set boxes.items.total = 2 | keep boxes | sort boxes.items.total`:                                    "",
		`unnest boxes.items as i | stats max_by(i.sku, i.price) as s, list(id) as l, count(id > 1) / count() as r | s == "x" and any(l, . > 1) and r > 0`: "",
		`lookup :t on id == id as t | select t.x, find(items, sku == "A").price as p, split(name, ",")[0] as w, coalesce(name, "") as n | p > 1`:          "",
		`drop boxes.items.sku | id == .items.price`: "",

		`select name * 2 as x`:                            "* is given string, and takes a number",
		`select upper(id) as x`:                           "upper is given integer",
		`select if(nmae == "x", 1) as x`:                  "did you mean name?",
		`id contains .name`:                               "can never hold",
		`select find(items, sk == "A") as x`:              "did you mean sku?",
		`select find(items, sku == "A").cost as x`:        "unknown field cost",
		`select filter(id, . > 1) as x`:                   "filter takes an array",
		`set x = id + 1 | x contains "a"`:                 "x has type number",
		`set id.x = 1`:                                    "cannot be given a key",
		`drop name | name == "x"`:                         "unknown field name",
		`drop nmae`:                                       "did you mean name?",
		`keep id, items.sku | items.price > 1`:            "unknown field items.price",
		`unnest name`:                                     "unnest takes an array",
		`unnest items | any(items, sku == "A")`:           "take an array",
		`unnest split(name, ",") as w | w > 1`:            "w has type string",
		`lookup :t on name == id as t`:                    "kind of the table's keys",
		`lookup :t on id == id as t | t.y == 1`:           "unknown field t.y",
		`stats stddev(name)`:                              "not a number",
		`stats count() as n, sum(id) / 2 as h | h == "x"`: "step 2",
		`limit 1 by nmae`:                                 "did you mean name?",
	} {
		steps, err := winnow.Parse(query, winnow.Params{"t": []winnow.Row{{"id": 1, "x": 2}}})
		require.NoError(t, err, query)
		if err := winnow.From([]order{}).Apply(steps).Err(); want == "" {
			assert.NoError(t, err, query)
		} else {
			assert.ErrorContains(t, err, want, query)
		}
	}
}
