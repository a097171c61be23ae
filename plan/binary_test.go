package plan

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/field"
)

func TestTheBinaryFormKeepsAllow(t *testing.T) {
	first := field.NewAllowList([]field.Path{f("a.b").(Path).Parsed(), f("first name").(Path).Parsed()})
	second := field.NewAllowList(nil)
	want := mustParse(t, "sort a.b | limit 1 | c == 1")
	want[0].Allowed, want[1].Allowed = first, first
	want = append(want, where(Join(And, test("c", Eq, 1.0), Untrusted{Logical{Op: And}, second})))
	data, err := want.MarshalBinary()
	require.NoError(t, err)

	var got Plan
	require.NoError(t, got.UnmarshalBinary(data))
	assert.Equal(t, want.String(), got.String())
	assert.Equal(t, first.Texts(), got[0].Allowed.Texts())
	assert.Same(t, got[0].Allowed, got[1].Allowed)
	assert.Nil(t, got[2].Allowed)
	assert.Empty(t, got[3].Operation.(Where).Cond.(Logical).Conds[1].(Untrusted).Allowed.Texts())

	for _, damaged := range []string{"", `{"Steps":[],"Allowed":[1]}`, `{"Steps":[{"kind":"limit","count":1}],"Allowed":[1]}`} {
		assert.Error(t, got.UnmarshalBinary([]byte(damaged)), damaged)
	}
}

func TestAStoredPlanCannotClaimAllow(t *testing.T) {
	stored := `[{"kind":"where","op":"untrusted","key":"0","conds":[{"op":"and"}]}]`
	assert.ErrorContains(t, json.Unmarshal([]byte(stored), new(Plan)), "unknown operator")
}
