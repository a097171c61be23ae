package exec

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/eval"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/input"
	"github.com/winnow/winnow/internal/output"
	"github.com/winnow/winnow/internal/pipeline"
	"github.com/winnow/winnow/plan"
)

// keysScanned returns how many keys the scanner would look for in every raw row.
func keysScanned(t *testing.T, steps ...plan.Step) int {
	checked, err := check.Pipeline{}.Add(steps...)
	require.NoError(t, err)
	keys := 0
	require.NoError(t, Run(t.Context(), Query{Input: input.Bytes{}, Pipeline: checked}, func(run *pipeline.Run, _ eval.Scope) pipeline.Operator {
		keys = run.Keys.Len()
		return output.Lines(run, nil)
	}))
	return keys
}

func TestTheScannerLooksForNoKeyOfGuardedText(t *testing.T) {
	note, err := field.Split("note")
	require.NoError(t, err)
	parse := func(text string) plan.Step {
		steps, err := plan.Parse(text)
		require.NoError(t, err)
		return steps[0]
	}
	mine := parse("exists(owner)")
	for _, text := range []string{"exists(note)", `tag "t" when exists(note)`, "sort note", "select note"} {
		theirs := parse(text)
		theirs.Allowed = field.NewAllowList([]field.Path{note})
		assert.Equal(t, keysScanned(t, mine), keysScanned(t, mine, theirs), text)
		assert.Greater(t, keysScanned(t, theirs), keysScanned(t), text)
	}
}
