package winnow_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/schema"
)

// What a schema refuses and accepts is tested in internal/typecheck.

var customers = schema.Object(schema.Fields{"name": schema.String(), "age": schema.Number().Nullable()})

func TestStructsAreCheckedWithoutBeingAsked(t *testing.T) {
	structs, _, _ := sample.Requests(t, 3)
	q := winnow.From(structs)
	require.ErrorContains(t, q.Where(winnow.Eq("Level", "x")).Err(), "did you mean level?")
	require.ErrorContains(t, winnow.From([]*sample.Request{nil}).Sort("htp.status").Err(), "did you mean http?")
	require.ErrorContains(t, q.Where(winnow.DateAfter("http", "2026-01-01")).Err(), "http has type object, not a time")
	require.NoError(t, q.Where(winnow.DateAfter("datetime(user)", "2026-01-01"), winnow.DateBefore("message", time.Now())).Err())
	require.NoError(t, q.Sort("nothing").WithSchema(schema.Any()).Err())

	_, err := q.Sum(ctx, "level")
	require.ErrorContains(t, err, "level has type string, not a number")
	_, err = q.GroupBy("servce").Groups(ctx)
	require.ErrorContains(t, err, "did you mean service?")
	require.ErrorContains(t, q.GroupBy("servce").Aggregate(aggregate.Count()).Err(), "did you mean service?")
}

func TestATimeOperandReadsANumberAsAnEpoch(t *testing.T) {
	type event struct {
		At int64 `json:"at"`
	}
	structs := winnow.From([]event{{1700000000}, {1772366400}, {1772366400250}})
	maps := winnow.From([]winnow.Row{{"at": 1700000000}, {"at": 1772366400}, {"at": int64(1772366400250)}})
	for _, cond := range []winnow.Cond{winnow.DateAfter("at", "2026-01-01"), winnow.Gt("at", time.Unix(1750000000, 0))} {
		assert.Equal(t, `{"count":2}`, trial.Transcript(t, structs.Where(cond), "count"))
	}
	for _, text := range []string{`at < now+87600h`, `at > "2026-01-01"`, `at == datetime("2026-03-01 12:00")`} {
		assert.Equal(t, trial.Transcript(t, maps, text), trial.Transcript(t, structs, text), text)
	}
}

func TestCheckRows(t *testing.T) {
	s := schema.Object(schema.Fields{
		"n": schema.Integer(), "at": schema.Time().Optional(),
		"list": schema.Array(schema.Object(schema.Fields{"a b": schema.Enum(1, 2)})).Optional(),
	})
	const input = `{"n":1,"at":"2026-03-01","list":[{"a b":2.0}]}
{"n":1.5}
{"at":"2026-03-01"}
{"n":1,"at":"soon"}
{"n":1,"list":[{"a b":1},{"a b":3}]}
{"n":1,"other":null}`
	const want = `{"count":1}
bad line 2: n: the schema has integer, not the number 1.5
bad line 3: n: the schema requires this field
bad line 4: at: the schema has time, not the string "soon"
bad line 5: list[1]["a b"]: the schema has 1 | 2, not the number 3
bad line 6: other: the schema has no such field`
	raw := winnow.FromBytes([]byte(input))
	maps, err := raw.Rows(ctx)
	require.NoError(t, err)
	assert.Equal(t, `{"count":6}`, trial.Transcript(t, raw.WithSchema(s), "count"), "rows are not checked unless asked")
	assert.Equal(t, want, trial.Transcript(t, trial.InBatchesOf(raw.CheckRows().WithSchema(s).Workers(2), 50), "count"))
	assert.Equal(t, strings.ReplaceAll(want, "line", "row"), trial.Transcript(t, winnow.From(maps).WithSchema(s).CheckRows(), "count"))
	assert.Contains(t, trial.Transcript(t, raw.CheckRows(), "count"), "CheckRows needs a schema")

	filter, err := winnow.Compile(winnow.Eq("n", 1), winnow.WithSchema(s), winnow.CheckRows())
	require.NoError(t, err)
	for i, line := range strings.Split(input, "\n") {
		matched, err := filter.MatchJSON([]byte(line))
		assert.Equal(t, []bool{i == 0, i > 0}, []bool{matched, errors.As(err, new(*winnow.RowError))}, line)
	}
}

func TestCheckRowsOnDeepAndCyclicGoValues(t *testing.T) {
	const member = `{"type":"object","additionalProperties":{"$ref":"#"},"properties":{"#":true}}`
	s, err := schema.FromJSONSchema([]byte(`{"anyOf":[` + member + "," + member + `]}`))
	require.NoError(t, err)
	type nest map[string]nest
	cycle := nest{}
	cycle["a"], cycle["b"] = cycle, cycle
	got := trial.Transcript(t, winnow.From([]nest{sample.Wrapped(nil, 60, func(n nest) nest { return nest{"a": n} }), cycle}).WithSchema(s).CheckRows(), "count")
	assert.Regexp(t, "bad row 1: .*the schema has object, not null\nbad row 2: .*holds a cycle", got)
}

func TestCompileTakesASchema(t *testing.T) {
	_, err := winnow.Compile(winnow.Eq("nmae", "Ada"), winnow.WithSchema(customers))
	require.ErrorContains(t, err, "did you mean name?")
	_, err = winnow.Compile(winnow.Eq("name", "Ada"), winnow.CheckRows())
	require.ErrorContains(t, err, "CheckRows needs a schema")
	assert.ErrorContains(t, winnow.FromBytes(nil, winnow.WithSchema(customers)).Err(), "call the methods")
}

func TestASchemaCostsNothingForEachRow(t *testing.T) {
	_, maps, _ := sample.Requests(t, 4000)
	extra := func(rows []winnow.Row) float64 {
		q := winnow.From(rows).Where(winnow.Gt("http.status", 300)).Workers(1)
		count := func(q winnow.Query) float64 { return testing.AllocsPerRun(5, func() { _, _ = q.Count(ctx) }) }
		return count(q.WithSchema(schema.Of[sample.Request]())) - count(q)
	}
	assert.InDelta(t, extra(maps[:2000]), extra(maps), 2) // a short slice may reuse a compiled plan, and so allocate less
}
