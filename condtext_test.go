package winnow_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/plan"
)

func TestACondIsStoredAsItsText(t *testing.T) {
	for want, cond := range map[string]winnow.Cond{
		`and()`:                                 winnow.And(),
		`a == "\xff" ignorecase`:                winnow.Eq("a", "\xff").IgnoreCase(),
		`not (a == null or any(b, . < now-1h))`: winnow.Not(winnow.Or(winnow.IsNull("a"), winnow.Any("b", winnow.Lt(".", plan.Now{Offset: -time.Hour})))),
		`at > datetime("2026-03-01T00:00:00Z")`: winnow.DateAfter("at", "2026-03-01"),
		`duration(took) between 0.001 and 1`:    winnow.Between("duration(took)", time.Millisecond, time.Second),
	} {
		stored, err := json.Marshal(cond)
		require.NoError(t, err)
		var text string
		var loaded winnow.Cond
		require.NoError(t, json.Unmarshal(stored, &text))
		require.NoError(t, json.Unmarshal(stored, &loaded))
		assert.Equal(t, want, text)
		assert.Equal(t, want, plan.Plan(winnow.FromBytes(nil).Where(loaded).Explain()).String())
	}
}

func TestACondThatCannotBeStored(t *testing.T) {
	for want, cond := range map[string]winnow.Cond{
		"a condition with a Func has no text": winnow.Not(winnow.Func(func(winnow.Row) bool { return true })),
		"a condition is empty":                {},
		"has no JSON form":                    winnow.Eq("a", make(chan int)),
		"longer than":                         winnow.In("a", strings.Split(strings.Repeat("a", 250_000), "")),
	} {
		_, err := json.Marshal(winnow.Rule{Tag: "t", When: cond})
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorAs(t, json.Unmarshal([]byte(`"a >"`), new(winnow.Cond)), new(*winnow.SyntaxError))
	assert.Error(t, json.Unmarshal([]byte(`{}`), new(winnow.Cond)))
}

func TestStoredRulesAreARuleFile(t *testing.T) {
	stored, err := json.Marshal([]winnow.Rule{{Tag: "failed", When: winnow.Eq("status", 500)}})
	require.NoError(t, err)
	assert.JSONEq(t, `[{"tag":"failed","when":"status == 500"}]`, string(stored))

	parsed, err := winnow.ParseRules(stored)
	require.NoError(t, err)
	var loaded []winnow.Rule
	require.NoError(t, json.Unmarshal(stored, &loaded))
	for _, rules := range [][]winnow.Rule{parsed, loaded} {
		tags, err := newTagger(t, rules...).Tags(winnow.Row{"status": 500})
		require.NoError(t, err)
		assert.Equal(t, []string{"failed"}, tags)
	}
}
