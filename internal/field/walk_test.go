package field_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/internal/expr"
	"github.com/winnow/winnow/internal/field"
	"github.com/winnow/winnow/semantics"
)

func mustParse(t *testing.T, text string) *expr.Expr {
	t.Helper()
	f, err := expr.Parse(text)
	require.NoError(t, err, text)
	return f
}

// show writes what was reached as JSON or the word bad, and several values in angle brackets.
func show(v semantics.Value, many bool) string {
	var texts []string
	for reached := range (field.Result{Value: v, Many: many}).Reached {
		text, err := reached.AppendJSON(nil, true)
		if err != nil {
			text = []byte("bad")
		}
		texts = append(texts, string(text))
	}
	if many {
		return "<" + strings.Join(texts, " ") + ">"
	}
	return strings.Join(texts, "")
}

// forms returns a row as raw text and decoded.
func forms(t *testing.T, row string) []semantics.Value {
	t.Helper()
	var decoded any
	require.NoError(t, json.Unmarshal([]byte(row), &decoded))
	return []semantics.Value{semantics.Raw(row), semantics.Of(decoded)}
}

type fieldCase struct{ reason, field, row, want string }

func checkFields(t *testing.T, cases []fieldCase) {
	t.Helper()
	for _, c := range cases {
		f, s := mustParse(t, c.field), new(arena.Arena)
		for _, row := range forms(t, c.row) {
			v, many := f.OnlyPath().Path.Walk(row, s)
			assert.Equal(t, c.want, show(f.Convert(v, many, s)), c.reason)
		}
	}
}

var walkCases = []fieldCase{
	{"keys", "a.b", `{"a":{"b":1}}`, `1`},
	{"case matters", "A", `{"a":1}`, ``},
	{"a scalar has no keys", "a.b", `{"a":"b"}`, ``},
	{"escapes are decoded", "a", `{"\u0061":"\u0062"}`, `"b"`},
	{"an index", "a[1]", `{"a":[1,2]}`, `2`},
	{"from the end", "a.-2", `{"a":[1,2]}`, `1`},
	{"past any array", "a[-99999999999999999999]", `{"a":[1]}`, ``},
	{"on an object an index is a key", "a[0]", `{"a":{"0":1}}`, `1`},
	{"a quoted segment is no index", `a["0"]`, `{"a":[1,{"0":2}]}`, `<2>`},
	{"a dotted key", "a.b.c", `{"a.b":{"c":1}}`, `1`},
	{"further in", "a.b.c", `{"a":{"b.c":1}}`, `1`},
	{"the shortest key is tried first", "a.b.c", `{"a.b.c":3,"a.b":{"c":2},"a":{"b.c":1}}`, `1`},
	{"a dead end is no win", "a.b.c", `{"a":{"b":1},"a.b":[],"a.b.c":3}`, `3`},
	{"a null wins", "a.b", `{"a":{"b":null},"a.b":1}`, `null`},
	{"so does a bad value", "a.b.c", `{"a":[{"b":[{}]}],"a.b.c":1}`, `<bad>`},
	{"a quoted segment is never joined", `a["b"]`, `{"a.b":1}`, ``},
	{"nor split", `["a.b"]`, `{"a":{"b":1}}`, ``},
	{"a key applies to each element", "a.b", `{"a":[{"b":1},2,{},{"b":null}]}`, `<1 null>`},
	{"each element has its own tries", "a.b.c", `{"a":[{"b.c":1},{"b":{"c":2}}]}`, `<1 2>`},
	{"an array at the end is not crossed", "a.b", `{"a":[{"b":[1,2]}]}`, `<[1,2]>`},
	{"an index crosses nothing", "a.b[0].c", `{"a":[{"b":[{"c":1}]}]}`, `<1>`},
	{"a second array is bad", "a.b.c", `{"a":[{"b":{"c":1}},{"b":[{"c":2}]}]}`, `<1 bad>`},
	{"also directly inside the first", "a.b", `{"a":[[{"b":1}]]}`, `<bad>`},
	{"unless it is empty", "a.b.c", `{"a":[{"b":[]}]}`, ``},
}

func TestWalk(t *testing.T) {
	checkFields(t, append(walkCases, fieldCase{"the row itself", ".", `{"a":1}`, `{"a":1}`}))
}

func TestASecondArrayShowsTheFormToWrite(t *testing.T) {
	f := mustParse(t, "x.a.b.c")
	v, _ := f.Path.Walk(semantics.Raw(`{"x":{"a":[{"b":[1]}]}}`), new(arena.Arena))
	assert.Equal(t, "write any(x.a, b.c ...)", f.FixInCondition(v.Index(0).Fault()))
	assert.Equal(t, "pick one element, as in x.a[0].b.c", f.Fix(v.Index(0).Fault()))
}

func TestWalkingAllocatesNothing(t *testing.T) {
	for _, c := range walkCases {
		if strings.Contains(c.want, "bad") || strings.Contains(c.row, `\`) {
			continue // a fault and an unescaped string are made
		}
		path, s := mustParse(t, c.field).Path, new(arena.Arena)
		for _, row := range forms(t, c.row) {
			assert.Zero(t, testing.AllocsPerRun(10, func() {
				s.Release(arena.Level{})
				path.Walk(row, s)
			}), c.reason)
		}
	}
}
