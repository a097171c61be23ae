package ruleindex

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/semantics"
)

// The root package's properties hold that no rule is lost. This holds that the others are ruled out.
func TestOneOfManyRulesIsLeft(t *testing.T) {
	const rules, wanted = 5000, 1234
	const long = "some text that is the same in each rule, and goes on for a long way"
	for _, c := range []struct {
		rule string // # is its number, and A, B, C and D are the digits of that
		row  string // by the last field of each chain
	}{
		{`id == #`, `{"id":1234}`},
		{`id == "u#" ignorecase`, `{"id":"U1234"}`},
		{`id in ["u#", "v#"]`, `{"id":"v1234"}`},
		{`id == [#]`, `{"id":[1234]}`},
		{`level == "error" and id == #`, `{"level":"error","id":1234}`},
		{`id == # and level in ["warn", "error"] and not n == 1`, `{"level":"error","id":1234}`},
		{`a == A and b == B and c == C and d == D`, `{"a":1,"b":2,"c":3,"d":4}`},
		{`a == # or b == # and c == 1`, `{"a":-1,"b":1234,"c":1}`},
		{`path startswith "/users/#/"`, `{"path":"/users/1234/4321/"}`},
		{`host endswith "#.example" ignorecase`, `{"host":"4321.ex.1234.EXAMPLE"}`},
		{`text contains "code # in"`, `{"text":"failed with code 1234 in the end"}`},
		{`text matches 'E#:\d+'`, `{"text":"E1234:5"}`},
		{`text matches '^/(svc#)+/.*x'`, `{"text":"/svc1234/x"}`},
		{`text matches '\d+ svc#' ignorecase`, `{"text":"1 SVC1234"}`},
		{`text startswith "` + long + `/#/` + long + `"`, `{"text":"` + long + `/1234/` + long + `"}`},
		{`n > # or id == #`, `{"n":"-","id":1234}`},
		{`n between #.1 and #.9`, `{"n":1234.5}`},
		{`n > #.1 and n <= #.9`, `{"n":1234.5}`},
		{`n > #`, `{"n":-1}`},
		{`service == "sAB" and n between 1CD0 and 1CD9`, `{"service":"s12","n":1345}`},
		{`day between "1ABC-01-1D" and "1ABC-01-1D 12:00"`, `{"day":"1123-01-14T03:00:00+02:00"}`},
		{`name between "n#a" and "n#z"`, `{"name":"n1234m"}`},
		{`id == # or n == "#"`, `{"id":"1234","n":1234}`},
		{`any(items, sku == "s#" and exists(qty))`, `{"sku":"s1234","qty":1}`},
	} {
		var step plan.Tag
		for i := 1000; i < rules; i++ {
			n := fmt.Sprint(i)
			text := strings.NewReplacer("#", n, "A", n[:1], "B", n[1:2], "C", n[2:3], "D", n[3:]).Replace(c.rule)
			when, err := plan.ParseCond(text)
			require.NoError(t, err, text)
			step.Rules = append(step.Rules, plan.Rule{Tag: n, When: when})
		}
		checked, err := check.Pipeline{}.Add(plan.Of(step)...)
		require.NoError(t, err)
		x := New(checked.Steps[0].Rules)
		left := x.NewLookup(func(chain int) []semantics.Value {
			f, scratch := x.Chains[chain][len(x.Chains[chain])-1], new(arena.Arena)
			v, _ := f.Convert(semantics.Raw(c.row).Key(f.OnlyPath().String()), false, scratch)
			return []semantics.Value{v}
		}).Rules()
		assert.LessOrEqual(t, len(left), 3, c.rule)
		assert.Equal(t, c.rule != `n > #`, slices.Contains(left, wanted-1000), c.rule)
	}
}
