package operator_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/trial"
	"github.com/winnow/winnow/semantics"
)

// A function of two fields, which its descriptor alone adds to the language.
func init() {
	function.All = append(function.All, &function.Function{
		Name:   "longer",
		Params: []function.Param{{Name: "a", Takes: function.Strings}, {Name: "b", Takes: function.Strings}},
		Gives:  semantics.KindString,
		Combine: func(args []semantics.Value, _ *arena.Arena) semantics.Value {
			if len(args[1].Str()) > len(args[0].Str()) {
				return args[1]
			}
			return args[0]
		},
	})
}

func TestAFunctionOfTwoFieldsRunsOnEveryInput(t *testing.T) {
	text := strings.Repeat(`{"a":"x","b":"YY"}{"a":["zzz","z"],"b":"yy"}{"a":["x"],"b":["y"]}{"b":"w"}`, 50)
	maps, err := winnow.FromBytes([]byte(text)).Rows(t.Context())
	require.NoError(t, err)
	for query, want := range map[string]string{
		`count by lower(longer(a, b)) as k`:                       `{"k":"yy","count":100} {"k":"zzz","count":50} {"k":"w","count":50}`,
		`longer(a, b) == "zzz" | count`:                           `{"count":50}`,
		`select longer(b, a) | offset 1 | limit 1`:                `{"longer(b, a)":["zzz","yy"]}`,
		`tag "t" when longer(a, b) == "w" | $tags == "t" | count`: `{"count":50}`,
		`stats count(longer(b, a)) as n by a`:                     `{"a":"x","n":50} {"n":50}`,
	} {
		for name, q := range map[string]winnow.Query{"raw": winnow.FromBytes([]byte(text)), "maps": winnow.From(maps), "index": winnow.NewIndex(maps).Query()} {
			var got strings.Builder
			require.NoError(t, trial.Apply(t, q, query).SkipBadRows().WriteJSON(t.Context(), &got))
			assert.Equal(t, want, strings.Join(strings.Split(strings.TrimSpace(got.String()), "\n"), " "), "%s over %s", query, name)
		}
	}
	_, err = trial.Apply(t, winnow.From(maps), `select longer(a, b)`).Rows(t.Context())
	assert.ErrorContains(t, err, "row 3: longer(a, b): a and b both go through arrays")
}

func TestEachFieldOfAFunctionIsChecked(t *testing.T) {
	_, err := winnow.Parse(`sort longer(a, secret)`, winnow.Allow("a"))
	assert.ErrorContains(t, err, "the field secret is not allowed")
	_, err = winnow.Parse(`select a | sort longer(a, b)`)
	assert.ErrorContains(t, err, "no column can give b")
	steps, err := winnow.Parse(`sort longer(A, N)`)
	require.NoError(t, err)
	trial.AssertRoundTrips(t, steps)
	rows := []struct {
		A string
		N int
	}{}
	assert.ErrorContains(t, winnow.From(rows).Apply(steps).Err(), "longer is given integer, and takes a string")
}
