package winnow_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

var ctx = context.Background()

func users() []winnow.Row {
	return []winnow.Row{
		{"name": "Ada", "age": 36, "country": "UK", "joined": "2026-03-01T12:00:00+02:00", "tags": []any{"a", "b"}},
		{"name": "Grace", "age": 45, "country": "US", "joined": time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC), "tags": []string{"b"}},
		{"name": "Linus", "age": 22.5, "country": nil, "joined": 1772366400, "took": "1.5s"},
		{"name": "Margaret", "age": uint8(17), "first name": "Peggy", "took": "950ms"},
	}
}

func names(t *testing.T, q winnow.Query) string {
	t.Helper()
	rows, err := q.Rows(ctx)
	require.NoError(t, err)
	found := make([]string, len(rows))
	for i, row := range rows {
		found[i] = row["name"].(string)
	}
	return strings.Join(found, " ")
}

func TestConditions(t *testing.T) {
	noon := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		cond       winnow.Cond
		text, want string
	}{
		{winnow.Eq("age", 36), `age == 36`, "Ada"},
		{winnow.Ne("country", "UK"), `country != "UK"`, "Grace Linus Margaret"},
		{winnow.Lt("age", 22.5), `age < 22.5`, "Margaret"},
		{winnow.Le("age", float32(22.5)), `age <= 22.5`, "Linus Margaret"},
		{winnow.Gt("name", "Linus"), `name > "Linus"`, "Margaret"},
		{winnow.Ge("age", json.Number("36")), `age >= 36`, "Ada Grace"},
		{winnow.Between("age", 17, 36), `age between 17 and 36`, "Ada Linus Margaret"},
		{winnow.In("age", []uint8{17, 45}), `age in [17, 45]`, "Grace Margaret"},
		{winnow.In("age", []int(nil)), `age in []`, ""},
		{winnow.NotIn("tags", []string{"b"}), `tags not in ["b"]`, "Linus Margaret"},
		{winnow.Cmp("age", ">=", 45), `age >= 45`, "Grace"},
		{winnow.Cmp("age", "IN", []int{45}), `age in [45]`, "Grace"},
		{winnow.Contains("name", "ar"), `name contains "ar"`, "Margaret"},
		{winnow.StartsWith("name", "g").IgnoreCase(), `name startswith "g" ignorecase`, "Grace"},
		{winnow.EndsWith("name", "s"), `name endswith "s"`, "Linus"},
		{winnow.Matches("name", "^.{3}$"), `name matches "^.{3}$"`, "Ada"},
		{winnow.Exists("country"), `exists(country)`, "Ada Grace Linus"},
		{winnow.IsNull("country"), `country == null`, "Linus Margaret"},
		{winnow.NotNull("country"), `country != null`, "Ada Grace"},
		{winnow.Eq("first name", "Peggy"), `["first name"] == "Peggy"`, "Margaret"},
		{winnow.Eq("tags", []string{"b"}), `tags == ["b"]`, "Grace"},
		{winnow.DateBefore("joined", noon), `joined < datetime("2026-03-01T12:00:00Z")`, "Ada Grace"},
		{winnow.DateAfter("joined", "2026-03-01T11:00:00Z"), `joined > datetime("2026-03-01T11:00:00Z")`, "Linus"},
		{winnow.DateBetween("joined", "2026-01-01", 1772366399), `joined between datetime("2026-01-01T00:00:00Z") and datetime("2026-03-01T11:59:59Z")`, "Ada"},
		{winnow.DateEquals("joined", noon), `joined == datetime("2026-03-01T12:00:00Z")`, "Linus"},
		{winnow.Gt("joined", plan.Now{Offset: -200 * 365 * 24 * time.Hour}), `joined > now-73000d`, "Ada Grace Linus"},
		{winnow.Gt("duration(took)", time.Second), `duration(took) > 1`, "Linus"},
		{winnow.And(), `and()`, "Ada Grace Linus Margaret"},
		{winnow.Or(), `or()`, ""},
		{winnow.Not(winnow.Or(winnow.Eq("age", 36), winnow.Eq("age", 17))), `not (age == 36 or age == 17)`, "Grace Linus"},
		{winnow.And(winnow.Eq("name", "ADA"), winnow.Gt("age", 1)).IgnoreCase(), `name == "ADA" ignorecase and age > 1`, "Ada"},
		{winnow.Any("tags", winnow.Eq(".", "a")), `any(tags, . == "a")`, "Ada"},
		{winnow.All("tags", winnow.Eq(".", "b")), `all(tags, . == "b")`, "Grace Linus Margaret"},
		{winnow.None("tags", winnow.Eq(".", "b")), `none(tags, . == "b")`, "Linus Margaret"},
	} {
		t.Run(c.text, func(t *testing.T) {
			q := winnow.From(users()).Where(c.cond)
			assert.Equal(t, c.want, names(t, q))
			assert.Equal(t, c.text, plan.Plan(q.Explain()).String())
			trial.AssertRoundTrips(t, q.Explain())

			filter, err := winnow.Compile(c.cond)
			require.NoError(t, err)
			for _, user := range users() {
				event, err := json.Marshal(user)
				require.NoError(t, err)
				decoded, errDecoded := filter.Match(user)
				raw, errRaw := filter.MatchJSON(event)
				want := strings.Contains(c.want, user["name"].(string))
				assert.Equal(t, []any{want, nil, want, nil}, []any{decoded, errDecoded, raw, errRaw}, "%s", event)
			}
		})
	}
}

func TestMistakesAreRecordedByTheCall(t *testing.T) {
	q := winnow.From(users())
	for want, mistaken := range map[string]winnow.Query{
		"limit -1: the count cannot be negative": q.Limit(-1),
		"offset -2":                              q.Offset(-2).Limit(-1),
		"expected a key":                         q.Sort("a..b"),
		"unknown option":                         q.Sort("a", 9),
		"a condition is empty":                   q.Where(winnow.Cond{}),
		"has no function":                        q.Where(winnow.Func(nil)),
		`unknown operator "~"`:                   q.Where(winnow.Cmp("a", "~", 1)),
		"in takes a list":                        q.Where(winnow.Cmp("a", "in", 3)),
		"chan int has no JSON form":              q.Where(winnow.Eq("a", make(chan int))),
		"ignorecase does not apply to <":         q.Where(winnow.Not(winnow.Lt("a", "b")).IgnoreCase()),
		`the string "soon" is not a time`:        q.Where(winnow.DateAfter("a", "soon")),
		"it needs a field":                       q.Select(),
		"it needs an aggregate":                  q.GroupBy("a").Aggregate(),
		"GroupBy needs a key":                    q.GroupBy().Aggregate(aggregate.Count()),
		"expected an index":                      q.Aggregate(aggregate.CountOf("")),
		"expected a name":                        q.Select("a as "),
		"expected a duration":                    q.Select("bucket(a, 5x)"),
		"sum needs a field":                      q.Aggregate(aggregate.Sum("")),
		`two columns are named "count"`:          q.GroupBy("a as count").Aggregate(aggregate.Count()),
		"no column can give age":                 q.Select("name").Sort("age"),
		"the number of workers":                  q.Workers(0),
		"the query has no input":                 {},
		"use FromBytes":                          winnow.From([]byte("{}")),
		"the reader is nil":                      winnow.FromJSON(nil),
		"the source is nil":                      winnow.FromSource(nil),
		"MaxDepth option is 0":                   winnow.FromBytes(nil, winnow.MaxDepth(0)),
		"is a function":                          winnow.FromBytes(nil, winnow.At("json(a)")),
	} {
		require.ErrorContains(t, mistaken.Err(), want)
		_, err := mistaken.Rows(ctx)
		assert.Equal(t, mistaken.Err(), err)
	}
}

func TestQueriesThatBranchStayIndependent(t *testing.T) {
	ids, rows := []int{36, 45, 17}, users()
	base := winnow.From(rows).Where(winnow.In("age", ids)).Offset(0).Offset(0)
	ids[0] = 0
	young, old := base.Sort("age"), base.Sort("age", winnow.Desc)
	base.Explain()[0].Operation.(plan.Where).Cond.(plan.Test).Value().([]any)[1] = 0.0

	assert.Equal(t, "Margaret Ada Grace", names(t, young))
	assert.Equal(t, "Grace Ada Margaret", names(t, old))
	assert.Equal(t, `age in [36, 45, 17]`, base.Explain()[0].String())
	assert.Equal(t, users(), rows)
}

func TestRowsAreTheOriginalMaps(t *testing.T) {
	rows := users()
	first, err := winnow.From(rows).Sort("age", winnow.Desc).First(ctx)
	require.NoError(t, err)
	assert.Equal(t, reflect.ValueOf(rows[1]).Pointer(), reflect.ValueOf(first).Pointer())

	selected, err := winnow.From(rows).Offset(3).Select("age", "first name as nick name", "len(name)").Rows(ctx)
	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{{"age": uint8(17), "nick name": "Peggy", "len_name": 8.0}}, selected)
}

func TestExplain(t *testing.T) {
	q := winnow.From(users()).Where(winnow.Ge("age", 18)).Where(winnow.Func(func(winnow.Row) bool { return true })).
		Sort("age", winnow.Desc).Limit(3).Select("name", "age")
	entries, err := json.Marshal(q.Explain())
	require.NoError(t, err)
	want := `[{"kind":"where","key":"age","op":">=","value":18}, {"kind":"where","predicate":true},
		{"kind":"sort","key":"age","direction":"desc"}, {"kind":"limit","count":3}, {"kind":"select","keys":["name","age"]}]`
	assert.JSONEq(t, want, string(entries))

	stored, err := json.Marshal(plan.Plan(q.Explain()))
	require.NoError(t, err)
	assert.JSONEq(t, `{"version":1,"steps":`+want+`}`, string(stored))
	var loaded plan.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded))
	assert.ErrorContains(t, winnow.From(users()).Apply(loaded).Err(), "the plan lost it")
}

func TestNumericTerminals(t *testing.T) {
	q := winnow.From(users())
	count, err := q.Count(ctx)
	require.NoError(t, err)
	assert.Equal(t, 4, count)
	for name, c := range map[string]struct {
		terminal func(winnow.Query, context.Context, string) (float64, error)
		want     float64
	}{"sum": {winnow.Query.Sum, 120.5}, "avg": {winnow.Query.Avg, 30.125}, "min": {winnow.Query.Min, 17}, "max": {winnow.Query.Max, 45}} {
		got, err := c.terminal(q, ctx, "age")
		require.NoError(t, err)
		assert.Equal(t, c.want, got, name)
		_, err = c.terminal(q.Limit(0), ctx, "age")
		if name != "sum" {
			require.ErrorIs(t, err, winnow.ErrEmpty)
			assert.ErrorContains(t, err, name+"(age)")
		}
	}
	_, err = q.Max(ctx, "datetime(joined)")
	require.ErrorContains(t, err, "use Aggregate")
	_, err = q.Offset(4).First(ctx)
	assert.ErrorIs(t, err, winnow.ErrEmpty)
}

func TestDecodedNumbers(t *testing.T) {
	q := winnow.FromBytes([]byte(`{"a":9007199254740992,"b":-9007199254740993,"c":18446744073709551615,"d":18446744073709551616}`))
	row, err := q.First(ctx)
	require.NoError(t, err)
	assert.Equal(t, winnow.Row{"a": 9007199254740992.0, "b": int64(-9007199254740993), "c": uint64(math.MaxUint64), "d": json.Number("18446744073709551616")}, row)

	row, err = q.Aggregate(aggregate.Count(), aggregate.Sum("a"), aggregate.Sum("b").As("low"), aggregate.Min("datetime(a)")).First(ctx)
	require.NoError(t, err)
	assert.Equal(t, winnow.Row{"count": 1, "sum_a": 9007199254740992.0, "low": int64(-9007199254740993), "min_a": time.UnixMicro(1 << 53).UTC()}, row)
}

func TestGroups(t *testing.T) {
	rows := users()
	groups, err := winnow.From(rows).GroupBy("country", "tags").Groups(ctx)
	require.NoError(t, err)
	assert.Equal(t, []winnow.Group{
		{Key: []any{"UK", "a"}, Rows: rows[:1]},
		{Key: []any{"UK", "b"}, Rows: rows[:1]},
		{Key: []any{"US", "b"}, Rows: rows[1:2]},
		{Key: []any{nil, winnow.Missing}, Rows: rows[2:3]},
		{Key: []any{winnow.Missing, winnow.Missing}, Rows: rows[3:]},
	}, groups)
}

func TestCollect(t *testing.T) {
	type account struct {
		Name   string `json:"name"`
		Extra  any    `json:"extra"`
		Nested struct{ A, B int }
		secret int
	}
	accounts := []account{{Name: "b", secret: 1}, {Name: "a", secret: 2}}
	got, err := winnow.Collect[account](ctx, winnow.From(accounts).Sort("name"))
	require.NoError(t, err)
	assert.Equal(t, []account{accounts[1], accounts[0]}, got, "the originals, unexported fields and all")

	raw := winnow.FromBytes([]byte(`{"name":"x","extra":{"id":[9007199254740993,1]},"Nested":{"A":1},"Nested":{"B":2}}` + "\n" + `{"name":5}`))
	got, err = winnow.Collect[account](ctx, raw.Limit(1))
	require.NoError(t, err)
	assert.Equal(t, []account{{Name: "x", Extra: winnow.Row{"id": []any{int64(9007199254740993), 1.0}}, Nested: struct{ A, B int }{B: 2}}}, got)

	_, err = winnow.Collect[account](ctx, raw)
	require.ErrorContains(t, err, "line 2: field \"name\": json: cannot unmarshal number")
	_, err = winnow.Collect[account](ctx, raw.Select("name as title"))
	require.ErrorContains(t, err, `the column "title" fits no field`)

	maps, err := winnow.Collect[winnow.Row](ctx, winnow.From(accounts).Select("name").Limit(1))
	require.NoError(t, err)
	assert.Equal(t, []winnow.Row{{"name": "b"}}, maps)
}

func TestPaths(t *testing.T) {
	defer winnow.SetPathCacheSize(2048)
	row := winnow.Row{"labels": map[string]string{"app.kubernetes.io/name": "web"}, "a": []any{winnow.Row{"b": 1}, winnow.Row{"b": 2}}}
	for _, size := range []int{0, 1, 2048} {
		winnow.SetPathCacheSize(size)
		for text, want := range map[string]any{
			"labels" + winnow.Key("app.kubernetes.io/name"): "web",
			"labels.app.kubernetes.io/name":                 "web",
			"a.b":                                           []any{1, 2},
			"a[-1].b":                                       2,
			"a.c":                                           winnow.Missing,
		} {
			path, err := winnow.ParsePath(text)
			require.NoError(t, err)
			winnow.ClearCaches()
			path, err = winnow.ParsePath(fmt.Sprint(path))
			require.NoError(t, err)
			got, err := path.Get(row)
			require.NoError(t, err)
			assert.Equal(t, want, got, text)
		}
	}
}

func TestAnAppliedPlanMayBeChanged(t *testing.T) {
	steps, err := winnow.Parse("len(len(a)) == 3 or len(a) == 3")
	require.NoError(t, err)
	index := winnow.NewIndex([]winnow.Row{{"a": "aaa", "b": "b"}})
	q := index.Query().Apply(steps)
	for node := range plan.Walk(steps[0].Inputs()[0].Expr) {
		if call, ok := node.(plan.Call); ok && call.String() == "len(a)" {
			call.Args[0], _ = plan.ParseField("b")
		}
	}
	_, err = q.Count(ctx)
	require.NoError(t, err)
	assert.Subset(t, index.Stats().Columns, []string{"len(a)", "len(len(a))"})
}

func TestCmpOfExistsIsStored(t *testing.T) {
	trial.AssertRoundTrips(t, winnow.From(users()).Where(winnow.Cmp("a", "exists", nil)).Explain())
}
