package conformance_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/plan"
)

func TestEachFixThatAnErrorNamesWorks(t *testing.T) {
	for _, c := range []struct{ value, query, fix, fixed string }{
		{`"503"`, `v == 503`, `use number(v), or name both, as in the list [503, "503"]`, `number(v) == 503`},
		{`7`, `v == "7"`, `use text(v), or name both, as in the list ["7", 7]`, `text(v) == "7"`},
		{`"true"`, `v == true`, `name both, as in the list [true, "true"]`, `v in [true, "true"]`},
		{`"900ms"`, `v > 0.5`, `use duration(v), which gives seconds`, `duration(v) > 0.5`},
		{`"900ms"`, `stats sum(v)`, `use duration(v)`, `stats sum(duration(v))`},
		{`{"$numberLong":"5"}`, `stats max(v)`, `use number(v)`, `stats max(number(v))`},
		{`{"$date":5}`, `sort v`, `use datetime(v)`, `sort datetime(v)`},
		{`"2026-03-01 13:00 CET"`, `v > "2026-03-01"`, `use datetime(v, "Europe/Berlin"), or the zone that it is in`, `datetime(v, "Europe/Berlin") > "2026-03-01"`},
		{`50000000000`, `count by bucket(v, 1h)`, `use bucket(datetime(v, "ms"), 1h), or the unit that it has`, `count by bucket(datetime(v, "ms"), 1h)`},
		{`50000000000`, `select datetime(v, "Asia/Tokyo")`, `use datetime(datetime(v, "ms"), "Asia/Tokyo"), or the unit that it has`, `select datetime(datetime(v, "ms"), "Asia/Tokyo")`},
		{`[1772366400,"2020-01-01"]`, `stats max(v)`, `use datetime(v)`, `stats max(datetime(v))`},
		{`[1,15]`, `stats sum(v) by bucket(v, 10)`, ``, ``},
		{`[{"a":[{"b":1}]}]`, `v.a.b == 1`, `write any(v, a.b ...)`, `any(v, a.b == 1)`},
		{`[{"a":[{"b":1}]}]`, `select v.a.b`, `pick one element, as in v[0].a.b`, `select v[0].a.b`},
		{`"1.2GB"`, `v > 1`, ``, ``},
		{`"n/a"`, `stats sum(v)`, ``, ``},
		{`"2026-03-01"`, `stats sum(v)`, ``, ``},
	} {
		q := winnow.FromBytes([]byte(`{"v":` + c.value + `}`))
		_, err := trial.Apply(t, q, c.query).Rows(ctx)
		var bad *winnow.RowError
		if assert.ErrorAs(t, err, &bad, c.query) {
			assert.Equal(t, c.fix, bad.Fix, c.query)
		}
		rows, err := trial.Apply(t, q, c.fixed).Rows(ctx)
		assert.NoError(t, err, c.fixed)
		assert.Len(t, rows, 1, c.fixed)
	}
}

func TestANumeralThatIsOnlyCarriedKeepsItsText(t *testing.T) {
	const row = `{"a":12345678901234567.89,"b":1.50,"c":[{"d":1E3}]}`
	decoded := []winnow.Row{{"a": json.Number("12345678901234567.89"), "b": json.Number("1.50"), "c": json.RawMessage(`[{"d":1E3}]`)}}
	for _, q := range []winnow.Query{winnow.FromBytes([]byte(row)), winnow.From(decoded), winnow.NewIndex(decoded).Query()} {
		for query, want := range map[string]string{
			`select a, b, c.d`:                    `{"a":12345678901234567.89,"b":1.50,"c.d":[1E3]}`,
			`select a, b | sort b | limit 1`:      `{"a":12345678901234567.89,"b":1.50}`,
			`stats max(a), sum(b) as s by b, c.d`: `{"b":1.50,"c.d":1E3,"max_a":12345678901234567.89,"s":1.5}`,
		} {
			assert.Equal(t, want, trial.Transcript(t, q, query))
		}
	}
}

func TestStringsThatDifferInAStrayByteStayApart(t *testing.T) {
	const rows = "{\"v\":\"caf\xe9\"}\n{\"v\":\"caf\xe8\"}"
	decoded := []winnow.Row{{"v": "caf\xe9"}, {"v": "caf\xe8"}}
	for _, q := range []winnow.Query{winnow.FromBytes([]byte(rows), winnow.Lenient()), winnow.From(decoded), winnow.NewIndex(decoded).Query()} {
		assert.Equal(t, rows, trial.Transcript(t, q, `distinct v | count by v | select v`))
		assert.Equal(t, `{"count":1}`, trial.Transcript(t, q, `v == "CAF\xe9" ignorecase | count`))
		assert.Equal(t, `{"count":0}`, trial.Transcript(t, q, `v contains "\ufffd" | count`))
	}
	keys := winnow.FromBytes([]byte("{\"\xe9\":1,\"\xe8\":2}"), winnow.Lenient())
	assert.Equal(t, `{"n":1,"len":2}`, trial.Transcript(t, keys, `select ["\xe9"] as n, len(.)`))
}

func TestATimeIsBadAgainstAStringThatIsNoTime(t *testing.T) {
	q := winnow.From([]winnow.Row{{"v": time.Unix(1772366400, 0)}})
	assert.Contains(t, trial.Transcript(t, q, `v > "A"`), `cannot order the time 2026-03-01T12:00:00Z against the string "A"`)
}

func TestASumOfGoDurationsIsADuration(t *testing.T) {
	q := winnow.From([]winnow.Row{{"v": time.Millisecond}, {"v": 2 * time.Millisecond}})
	assert.Equal(t, `{"sum_v":0.003,"avg_v":0.0015}`, trial.Transcript(t, q, `stats sum(v), avg(v) | select duration(sum_v), duration(avg_v)`))
}

func TestStoredOperandsThatAreNowRefusedKeepTheirMeaning(t *testing.T) {
	for stored, want := range map[string]string{
		`datetime(t) > 86400`:                               `datetime(t) > datetime("1970-01-02T00:00:00Z")`,
		`not datetime(t) in [50000000000000, "2026-03-01"]`: `not datetime(t) in [datetime("3554-06-09T16:53:20Z"), "2026-03-01"]`,
		`t between "099999999" and now`:                     `t between datetime("1973-03-03T09:46:39Z") and now`,
		`datetime(t, "Europe/Oslo") > "2026-03-29 02:30"`:   `datetime(t, "Europe/Oslo") > datetime("2026-03-29T01:30:00Z")`,
		`t between "2026-03-01" and "9999"`:                 `text(t) between "2026-03-01" and "9999"`,
		`t > "2026-03-01 12:00:00 CET"`:                     `text(t) > "2026-03-01 12:00:00 CET"`,
	} {
		_, err := winnow.Parse(stored)
		assert.Error(t, err, stored)

		file, err := json.Marshal([]map[string]string{{"tag": "a", "when": stored}})
		require.NoError(t, err)
		rules, err := winnow.ParseRules(file)
		require.NoError(t, err, stored)
		text, err := rules[0].When.MarshalText()
		require.NoError(t, err)
		assert.Equal(t, want, string(text))

		unchecked, err := plan.Parse(stored)
		require.NoError(t, err)
		assert.Error(t, winnow.From([]winnow.Row{}).Apply(unchecked).Err(), "only what was stored is migrated")
		file, err = json.Marshal(unchecked)
		require.NoError(t, err)
		var loaded plan.Plan
		require.NoError(t, json.Unmarshal(file, &loaded))
		applied := winnow.From([]winnow.Row{}).Apply(loaded)
		assert.NoError(t, applied.Err())
		assert.Equal(t, want, plan.Plan(applied.Explain()).String())
	}
}
