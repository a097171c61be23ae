package plan

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParseCond(t *testing.T) {
	a, b, c := test("a", Eq, true), test("b", Ne, false), Test{Op: Exists, Field: f("c")}
	notA := Logical{Op: Not, Conds: []Expr{a}}
	for _, k := range []struct {
		reason, text string
		want         Expr
	}{
		{"or is loosest, then and", "not a == true and b != false or exists(c)", Join(Or, Join(And, notA, b), c)},
		{"symbols stand for words", "!a=true&&b!=false||exists(c)", Join(Or, Join(And, notA, b), c)},
		{"parentheses group", "a == true AND (b != false OR exists(c))", Join(And, a, Join(Or, b, c))},
		{"between takes its own and", "x between 1 and 2 and a == true", Join(And, test("x", Between, []any{1.0, 2.0}), a)},
		{"quantifiers nest", "all(x, none(., a == true))", Quantifier{All, f("x"), Quantifier{None, f("."), a}}},
		{"a raw string", `x matches '\d' ignorecase`, Test{Op: Matches, Field: f("x"), Operand: Literal{`\d`}, IgnoreCase: true}},
		{"integers stay exact", "x in [9007199254740993, 18446744073709551616]", test("x", In, []any{int64(1<<53 + 1), json.Number("18446744073709551616")})},
		{"relative times", "x in [now, NOW - 1h30m, now+7d]", test("x", In, []any{Now{}, Now{-90 * time.Minute}, Now{168 * time.Hour}})},
		{"values stand in JSON", `x == {"k": [-Infinity, datetime("1970-01-02")]}`, test("x", Eq, map[string]any{"k": []any{math.Inf(-1), time.Unix(86400, 0).UTC()}})},
	} {
		got, err := ParseCond(k.text)
		require.NoError(t, err, k.reason)
		assert.Equal(t, k.want, got, k.reason)
	}
	for _, text := range []string{"", "a == 1 | limit 1"} {
		_, err := ParseCond(text)
		assert.Error(t, err, "%q is no condition", text)
	}
}

func TestNestingIsLimited(t *testing.T) {
	for depth, fits := range map[int]bool{128: true, 129: false, 100_000: false} {
		wrap := func(open, inside, closer string) string {
			return strings.Repeat(open, depth) + inside + strings.Repeat(closer, depth)
		}
		for _, text := range []string{wrap("(", "a == 1", ")"), wrap("not ", "a == 1", ""), wrap("any(a,", "a == 1", ")"), "a == " + wrap("[", "", "]")} {
			_, err := ParseCond(text)
			assert.Equal(t, fits, err == nil, "%.20s at depth %d", text, depth)
		}
	}
}
