package field_test

import (
	"encoding/json"
	"math/rand"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/semantics"
)

// locate returns what one scan for all the paths finds for each.
func locate(t *testing.T, row string, paths ...field.Path) (found []string) {
	t.Helper()
	v := jsontext.Validator{Keys: new(jsontext.Keys), MaxDepth: jsontext.MaxDepth}
	var locators []field.Locator
	for _, p := range paths {
		locators = append(locators, field.NewLocator(p, v.Keys))
	}
	v.Reset()
	_, problem := v.Run(row)
	require.True(t, problem == jsontext.OK && !v.Repeated, row)
	for _, l := range locators {
		found = append(found, show(l.Locate(row, &v.Offsets, new(arena.Arena))))
	}
	return found
}

func TestLocate(t *testing.T) {
	for _, c := range walkCases {
		assert.Equal(t, []string{c.want}, locate(t, c.row, mustParse(t, c.field).Path), c.reason)
	}
}

func randomObject(r *rand.Rand, depth int) map[string]any {
	object := map[string]any{}
	for _, key := range []string{"a", "b", "0", "a.b", "b.a", "a.0", "a.b.a"} {
		if r.Intn(5) < 2 {
			object[key] = randomValue(r, depth-1)
		}
	}
	return object
}

func randomValue(r *rand.Rand, depth int) any {
	switch n := r.Intn(4); {
	case depth == 0 || n == 0:
		return []any{nil, r.Intn(100), "s", "\n", []any{}}[r.Intn(5)]
	case n == 1:
		return []any{randomValue(r, depth-1), randomValue(r, depth-1)}
	}
	return randomObject(r, depth)
}

func TestLocateAgreesWithWalk(t *testing.T) {
	var paths []field.Path
	for text := range strings.FieldsSeq(`a a.b a.b.a a.b.a.b b.a.0 a.0.b a[-1].a a["b"].a ["a.b"].a a["b.a"] a.["b.a"]`) {
		paths = append(paths, mustParse(t, text).Path)
	}
	parameters := gopter.DefaultTestParametersWithSeed(1)
	parameters.MinSuccessfulTests = 2000
	properties := gopter.NewProperties(parameters)
	properties.Property("on random rows", prop.ForAll(func(seed int64) bool {
		row := randomObject(rand.New(rand.NewSource(seed)), 4)
		text, _ := json.Marshal(row)
		var want []string
		for _, p := range paths {
			want = append(want, show(p.Walk(semantics.Of(row), new(arena.Arena))))
		}
		return assert.Equal(t, want, locate(t, string(text), paths...), "%s", text)
	}, gen.Int64()))
	properties.TestingRun(t)
}
