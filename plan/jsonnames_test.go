package plan

import (
	"encoding/json"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func reloaded(t *testing.T, p Plan) (loaded Plan) {
	t.Helper()
	stored, err := json.Marshal(p)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(stored, &loaded), string(stored))
	return loaded
}

func equalTo(param Param) Expr { return Test{Op: Eq, Field: f("a"), Operand: param} }

func TestAStoredParameterKeepsItsValue(t *testing.T) {
	for _, value := range []any{
		1, int64(1<<53 + 1), "\xff", -90 * time.Second, math.Inf(-1), time.Unix(1, 1), []any{"x", time.Unix(1, 0)}, json.RawMessage(`{"b":1,"a":[]}`),
	} {
		want := NewParam("p", value)
		got := reloaded(t, Of(Where{equalTo(want)}))[0].Operation.(Where).Cond.(Test).Operand.(Param)
		assert.Equal(t, want.AsLiteral(), got.AsLiteral())
	}
}

func TestTwoParametersOfOneNameAreStoredApart(t *testing.T) {
	values := []any{1.0, 2.0, 1.0, 2.0}
	conds := mapped(values, func(value any) Expr { return equalTo(NewParam("p", value)) })
	loaded := reloaded(t, Of(Where{Join(Or, conds...)}))[0].Operation.(Where).Cond.(Logical).Conds
	assert.Equal(t, values, mapped(loaded, func(c Expr) any { return c.(Test).Operand.(Param).AsLiteral() }))
	assert.Equal(t, "a == :p", loaded[2].String())
}

func TestAParameterWithNoValueIsNotLoaded(t *testing.T) {
	stored, err := json.Marshal(Of(Where{Join(Or, equalTo(Param{Name: "p"}), equalTo(Param{Name: "p"}))}))
	require.NoError(t, err)
	assert.ErrorContains(t, json.Unmarshal(stored, new(Plan)), ":p is not given")
}

func TestStoredKeysThatNowSpellValuesStayKeys(t *testing.T) {
	var got Plan
	require.NoError(t, json.Unmarshal([]byte(`[{"kind":"where","key":"len(true)","op":">","value":1},{"kind":"sort","key":"-a"},
		{"kind":"stats","aggregates":["sum(5m)","max(datetime(now))"],"keys":["5 as n","2-1.x"]}]`), &got))
	assert.Equal(t, `len(["true"]) > 1 | sort ["-a"] | stats sum(["5m"]), max(datetime(["now"])) by [5] as n, .["2-1"].x`, got.String())

	rule, err := Names{}.ParseStoredCond("-a > 1 and any(null, 5m == 1)")
	require.NoError(t, err)
	assert.Equal(t, `["-a"] > 1 and any(["null"], ["5m"] == 1)`, rule.String())
}
