package exec

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/plan"
)

// keysScanned returns how many keys the scanner would look for in every raw row.
func keysScanned(t *testing.T, steps ...plan.Step) int {
	pipeline, err := check.Pipeline{}.Add(steps...)
	require.NoError(t, err)
	r := &run{Query: Query{Pipeline: pipeline}, keys: new(jsontext.Keys)}
	r.build(func(*run, layout) stage { return new(offset) })
	return r.keys.Len()
}

func TestTheScannerLooksForNoKeyOfGuardedText(t *testing.T) {
	allowed, err := field.NewAllowList([]string{"note"})
	require.NoError(t, err)
	mine := plan.Step{Kind: plan.Where, Cond: plan.Cond{Op: plan.Exists, Key: "owner"}}
	test := plan.Cond{Op: plan.Exists, Key: "note", Allowed: allowed}
	for _, theirs := range []plan.Step{
		{Kind: plan.Where, Cond: test},
		{Kind: plan.Tag, Rules: []plan.Rule{{Tag: "t", When: test}}},
		{Kind: plan.Sort, Key: "note", Allowed: allowed},
		{Kind: plan.Select, Columns: []plan.Column{{Key: "note"}}, Allowed: allowed},
	} {
		assert.Equal(t, keysScanned(t, mine), keysScanned(t, mine, theirs), theirs.Kind)
		assert.Greater(t, keysScanned(t, theirs), keysScanned(t), theirs.Kind)
	}
}
