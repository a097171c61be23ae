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
