package plan

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/aggregate"
	"github.com/winnow/winnow/semantics"
)

func mustParse(t *testing.T, text string) Plan {
	t.Helper()
	p, err := names.Parse(text)
	require.NoError(t, err, text)
	return p
}

func where(c Expr) Step { return Step{Operation: Where{c}} }

func test(key string, op Op, value any) Test {
	return Test{Op: op, Field: f(key), Operand: Literal{value}}
}

// f returns a field, or nil if the text is none.
func f(text string) Expr {
	parsed, _ := ParseField(text)
	return parsed
}

func TestParseSteps(t *testing.T) {
	for text, want := range map[string]Plan{
		" ":                                 nil,
		"LIMIT 2 | Where a == 1 | offset 0": Of(Limit{2}, Where{test("a", Eq, 1.0)}, Offset{}),
		"sort a asc nulls last, b desc nulls first": Of(Sort{Key: f("a")}, Sort{Key: f("b"), Order: semantics.Order{Descending: true, NullsFirst: true}}),
		`select a.0, len(b) as n, . as "the row"`:   Of(Select{[]Column{{f("a[0]"), ""}, {f("len(b)"), "n"}, {f("."), "the row"}}}),
		"distinct a, b":                        Of(Distinct{[]Expr{f("a"), f("b")}}),
		"count by a":                           Of(Stats{[]Column{{Field: countRows}}, []Column{{Field: f("a")}}}),
		"stats SUM(a) as s, percentile(b, 99)": Of(Stats{Columns: []Column{{Aggregate{Func: aggregate.FuncSum, Field: f("a")}, "s"}, {Field: Aggregate{Func: aggregate.FuncPercentile, Field: f("b"), Percent: 99}}}}),
	} {
		assert.Equal(t, want, mustParse(t, text), text)
	}
}

var keywords = strings.Fields(`where sort limit offset select distinct stats count search tag by as asc desc nulls first last
	and or not in between contains matches exists any all none ignorecase true null now number len json datetime
	set keep drop unnest lookup head is natural on tail lower sum if find filter list`)

func TestKeywordsAreNotReserved(t *testing.T) {
	for _, word := range keywords {
		key := word
		if slices.Contains([]string{"not", "true", "null", "now"}, word) {
			key = `["` + word + `"]`
		}
		for text, want := range map[string]Step{
			"# > 5":                where(test(key, Gt, 5.0)),
			`# contains "x"`:       where(test(key, Contains, "x")),
			"# not in [1]":         where(test(key, NotIn, []any{1.0})),
			`where # contains "x"`: where(test(key, Contains, "x")),
			`# between datetime ("1970-01-01") and now`: where(test(key, Between, []any{time.Unix(0, 0).UTC(), Now{}})),
			"# between now- 1h and now -1s":             where(test(key, Between, []any{Now{-time.Hour}, Now{-time.Second}})),
			"# in [1]":                                  where(test(key, In, []any{1.0})),
			"# between now and now":                     where(test(key, Between, []any{Now{}, Now{}})),
			"#.a == 1":                                  where(test(word+".a", Eq, 1.0)),
			"not # == 1":                                where(Logical{Op: Not, Conds: []Expr{test(key, Eq, 1.0)}}),
			"where # == 1":                              where(test(key, Eq, 1.0)),
			"sort # desc":                               {Operation: Sort{Key: f(key), Order: semantics.Order{Descending: true}}},
			"select # as #":                             {Operation: Select{[]Column{{f(key), word}}}},
		} {
			if word != "not" && !strings.HasPrefix(text, "#.") { // a word that is a value needs its brackets
				text = strings.Replace(text, "#", key, 1)
			}
			text = strings.ReplaceAll(text, "#", word)
			got, err := Parse(text)
			if assert.NoError(t, err, text) {
				assert.Equal(t, Plan{want}, got, text)
				assertRoundTrips(t, got)
			}
		}
	}
}

func TestErrorsPointAtTheMistake(t *testing.T) {
	for marked, want := range map[string]string{
		"level == ^error": `write it in quotes: "error"`, "a^": "expected an operator", "a ==^": "expected a value", "a == 1 ^b": `"|" or the end`,
		"a == 1 |^": "expected a field", "(a == 1^": `expected ")"`, "a in ^3": "a list", "a between 1 ^or 2": `expected "and"`,
		"a == [1,^]": "expected a value", "a == {^b: 1}": "in quotes", "a == [^now]": "compared whole", "a > now-^1w": "a duration",
		`a > datetime(^"soon")`: "not a time", `a == ^"x`: "not closed", "any(a^)": `expected ","`,
		"limit ^-1": "0 or more", "limit ^1.5": "whole number", "offset ^99999999999999999999": "whole number",
		"sort a nulls ^middle": `"first" or "last"`, "select a as ^": "a name", "distinct a ^as b": "the end of the query",
		"stats ^": "an aggregate", "stats ^variance(a)": "unknown aggregate", "stats ^sum()": "needs a field",
		"stats ^percentile(a, 101)": "between 0 and 100", "stats percentile(a^)": `expected ","`, "count^()": "stats count()",
	} {
		assertRefused(t, marked, want)
	}
}

// assertRefused takes a text in which ^ marks the place of the mistake.
func assertRefused(t *testing.T, marked, want string) {
	t.Helper()
	_, err := names.Parse(strings.Replace(marked, "^", "", 1))
	var mistake *SyntaxError
	if !assert.ErrorAs(t, err, &mistake, marked) {
		return
	}
	assert.Contains(t, mistake.Message, want, marked)
	assert.True(t, strings.HasSuffix(err.Error(), "\n  "+strings.Repeat(" ", strings.Index(marked, "^"))+"^"), "%s\n%v", marked, err)
}

func TestParseSort(t *testing.T) {
	got, err := ParseSort("a desc, b")
	require.NoError(t, err)
	assert.Equal(t, mustParse(t, "sort a desc | sort b"), got)
	got, err = ParseSort("")
	require.NoError(t, err)
	assert.Empty(t, got)
	_, err = ParseSort("a | limit 1")
	assert.Error(t, err)
}

func TestParseColumn(t *testing.T) {
	for text, want := range map[string]Column{
		"a.b": {f("a.b"), ""}, "a AS b": {f("a"), "b"}, `len(a) as "x as y"`: {f("len(a)"), "x as y"},
		"first name as given name": {f(`["first name"]`), "given name"}, `["known as x"]`: {f(`["known as x"]`), ""},
		"a[": {}, `a as "b`: {},
	} {
		got, err := ParseColumn(text)
		assert.Equal(t, want, got, text)
		assert.Equal(t, want == Column{}, err != nil, text)
	}
}

func TestAFieldMayBeNamedAsALaterStepIs(t *testing.T) {
	for _, word := range []string{"tail", "head", "set", "keep", "drop", "expose", "unnest", "lookup"} {
		got := mustParse(t, strings.ReplaceAll("# in[1] | # not in[1] | #.x in[]", "#", word))
		assert.Equal(t, strings.ReplaceAll("# in [1] | # not in [1] | #.x in []", "#", word), got.String())
	}
}
