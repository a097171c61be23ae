package plan

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Users have stored plans like this file, so every release must read it as it is.
func TestFormatVersion1(t *testing.T) {
	golden, err := os.ReadFile("testdata/version1.json")
	require.NoError(t, err)
	want := mustParse(t, `a == {"k": [1, 2.5, true, null]} | a != null
		| a < 9007199254740993 and a <= Infinity and t > now-1h and t >= datetime("2026-03-01 12:00")
		| a in ["x", 1] ignorecase or a not in [] or number(a) between 1 and 2
		| any(a, . contains "x") | all(a, b startswith "x") | none(a, b endswith "x")
		| not a matches '\d' | exists(a["x.y"][0])
		| sort a, b desc nulls first | search "two words" in a^2.5, text(b)
		| tag "x" when $score > 0.5, "y" when not exists(a) | tag() | offset 0 | limit 3 | distinct a, b
		| select a, t, json(log).level as "log level"
		| stats count(), count(a), count_distinct(a), sum(a), avg(a) as mean, min(a), max(a), percentile(a, 99.9)
		  by bucket(t, 5m) as at`)
	var got Plan
	require.NoError(t, json.Unmarshal(golden, &got))
	assert.Equal(t, want, got)
	written, err := json.Marshal(want)
	require.NoError(t, err)
	assert.JSONEq(t, string(golden), string(written))
}

func TestABareArrayOfStepsIsAPlan(t *testing.T) {
	var got Plan
	require.NoError(t, json.Unmarshal([]byte(`[{"kind":"sort","key":"a","nulls":"last"}]`), &got))
	assert.Equal(t, mustParse(t, "sort a"), got)
}

func TestAFuncIsStoredAsLost(t *testing.T) {
	stored, err := json.Marshal(where(Predicate{Func: func(map[string]any) bool { return true }}))
	require.NoError(t, err)
	assert.JSONEq(t, `{"kind":"where","predicate":true}`, string(stored))
	var got Step
	require.NoError(t, json.Unmarshal(stored, &got))
	assert.Equal(t, where(Predicate{}), got)
}

func TestAStoredPlanIsReadStrictly(t *testing.T) {
	for stored, want := range map[string]string{
		`{"version":2,"steps":[],"new":1}`:                              `"version" is 2`,
		`{"steps":[]}`:                                                  `"version" is 0`,
		`{"version":"1","steps":[]}`:                                    "stored plan",
		`{"version":1}`:                                                 `"steps" is missing`,
		`{"version":1,"steps":[],"step":[]}`:                            `unknown field "step"`,
		`[null]`:                                                        `unknown "kind"`,
		`[{"kind":"join"}]`:                                             `unknown "kind"`,
		`[{"kind":"limit"}]`:                                            `"count" is missing`,
		`[{"kind":"where","predicate":true,"key":"a"}]`:                 `"predicate" stands alone`,
		`[{"kind":"limit","count":1,"key":"a"}]`:                        `no use for "key"`,
		`[{"kind":"sort","key":"a","direction":"down"}]`:                `no use for "direction"`,
		`[{"kind":"select","keys":["a["]}]`:                             "an index or a key",
		`[{"kind":"stats","aggregates":["variance(a)"]}]`:               "unknown aggregate",
		`[{"kind":"where","op":"not","conds":[{"vale":1}]}]`:            `unknown field "vale"`,
		`[{"kind":"where","op":"not","conds":[{"key":"a","op":"=="}]}]`: `either "value" or "expr"`,
		`[{"kind":"where","key":"a","op":"==","value":1,"expr":"2"}]`:   `either "value" or "expr"`,
		`[{"kind":"where","key":"a","op":"==","expr":"1 or b == 2"}]`:   "the end of the value",
		`[{"kind":"where","key":"a","op":"exists","value":false}]`:      "takes no value",
	} {
		got := Of(Limit{})
		assert.ErrorContains(t, json.Unmarshal([]byte(stored), &got), want, stored)
		assert.Equal(t, Of(Limit{}), got, "a refused plan changes nothing")
	}
}

func TestAStoredKeyThatLooksLikeANewFunctionStaysAKey(t *testing.T) {
	for stored, want := range map[string]string{
		`[{"kind":"sort","key":"lower(a)"}]`:                          `sort ["lower(a)"]`,
		`[{"kind":"select","keys":["lower(a) as b"]}]`:                `select ["lower(a)"] as b`,
		`[{"kind":"where","key":"lower(a)","op":"exists"}]`:           `exists(["lower(a)"])`,
		`[{"kind":"select","syntax":2,"keys":["lower(a)","len(b)"]}]`: `select lower(a), len(b)`,
	} {
		var got Plan
		require.NoError(t, json.Unmarshal([]byte(stored), &got))
		assert.Equal(t, want, got.String())
		assertRoundTrips(t, got)
	}
	assert.ErrorContains(t, json.Unmarshal([]byte(`[{"kind":"limit","syntax":3,"count":1}]`), new(Plan)), `no use for "syntax"`)
}
