package plan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/function"
)

var names = Names{
	Params:    map[string]Param{"n": NewParam("n", 5), "ids": NewParam("ids", []int{1, 2}), "zone": NewParam("zone", "UTC")},
	Functions: map[string]*function.Function{"mine": {Name: "mine", Params: []function.Param{{Name: "x"}}}},
}

func TestPrecedence(t *testing.T) {
	for text, grouped := range map[string]string{
		"a + b * c":                     "a + (b * c)",
		"a - b - c":                     "(a - b) - c",
		"a / b * c % d":                 "((a / b) * c) % d",
		"-a * b":                        "(-a) * b",
		"a - -b":                        "a - (-b)",
		"a*b+c":                         "(a * b) + c",
		"a + 1 > .b * 2":                "(a + 1) > (.b * 2)",
		"not a + 1 > 2 and b < 1":       "(not ((a + 1) > 2)) and (b < 1)",
		"a between 1 + 1 and 3 or b<1":  "(a between (1 + 1) and 3) or (b < 1)",
		"a is not null and b in [1, 2]": "(a != null) and (b in [1, 2])",
	} {
		got, err := ParseExpr(text)
		require.NoError(t, err, text)
		want, err := ParseExpr(grouped)
		require.NoError(t, err, grouped)
		assert.Equal(t, want, got, text)
	}
}

func TestSpellings(t *testing.T) {
	for text, printed := range map[string]string{
		"stats count(*), count by x":              "stats count(), count() by x",
		"stats count(a > 1)/count() as r":         "stats count(a > 1) / count() as r",
		"sort by x, -y, -(a + b), (-z)":           "sort x, y desc, a + b desc, (-z)",
		"sort a ignorecase natural desc":          "sort a desc natural ignorecase",
		"sort by | sort by desc | sort by by":     "sort by, by desc, by",
		"count | sort count(*) desc":              "stats count() | sort count() desc",
		"head 3 | head 1 by a, b | tail 2":        "limit 3 | limit 1 by a, b | tail 2",
		`a not contains "x" ignorecase`:           `not a contains "x" ignorecase`,
		"a not between 1 and 2":                   "not a between 1 and 2",
		"a IS NULL or b is not null":              "a == null or b != null",
		"# why\na == '#' # and\n| limit 1 # last": `a == "#" | limit 1`,
		`"timeout" and not "retry"`:               `text(.) contains "timeout" ignorecase and not text(.) contains "retry" ignorecase`,
		`a == "x" or ("y")`:                       `a == "x" or text(.) contains "y" ignorecase`,
		"user-agent == .a-b":                      "user-agent == .a-b",
		`a == .["b"].c and a > abs(b)`:            `a == .["b"].c and a > abs(b)`,
		"a in :ids and b in [.c, 1] and c < :n":   "a in :ids and b in [.c, 1] and c < :n",
		"t > now - 1.5s and t < now +1h":          "t > now-1s500ms and t < now+1h",
		`v >= "1.9" natural`:                      `v >= "1.9" natural`,
		"5xx / (2xx + 5xx) > 0.1":                 "5xx / (2xx + 5xx) > 0.1",
		"select 2026-03-01, len(5min)":            `select ["2026-03-01"], len(["5min"])`,
		"select a = 1 as one, (a == 2)":           "select a == 1 as one, a == 2",
		"select bucket(t, 1w, :zone)":             "select bucket(t, 1w, :zone)",
		`select FIND(Tags, Key = "k").Value`:      `select find(Tags, Key == "k").Value`,
		"set a.b = 1 | set c = MINE(a)":           "set a.b = 1, c = mine(a)",
		`keep a, b[0] | drop .["in"][0]`:          `keep a, b[0] | drop .["in"][0]`,
		"unnest a.b | unnest entries(.) as e":     "unnest a.b | unnest entries(.) as e",
		"lookup :ids on a + 1 = .id as u":         "lookup :ids on a + 1 == id as u",
		"not as in[1] and not desc + 1 > 2":       "not as in [1] and not desc + 1 > 2",
		`a == "x" or "y" in .tags`:                `a == "x" or "y" in .tags`,
		"not[0] in[1]":                            "not [0] in [1]",
	} {
		got := mustParse(t, text)
		assert.Equal(t, printed, got.String(), text)
		assertRoundTrips(t, got)
	}
}

func TestMistakesInExpressions(t *testing.T) {
	for marked, want := range map[string]string{
		"a == ^b":                       "put a dot before it: .b",
		"type == ^application/json":     `"application/json"`,
		"a > ^.5":                       "write 0.5, and for the field, .[5]",
		"a > ^.5s":                      `write 0.5s, and for the field, .["5s"]`,
		"t > 2026^/03/01":               "2026/03/01 is not a value",
		"t > datetime(^2026-03-01)":     `for the field, write ["2026-03-01"]`,
		"set ip = ^10.0.0.1":            "10.0.0.1 is not a value: a string needs quotes",
		"t + ^5min > now":               "5min is not a value",
		"^1w + t > now":                 "1w is not a value",
		"select (^2-1) * a":             "put spaces around the -",
		"select a * ^100-b":             "put spaces around the -",
		"select if(a > 1, ^1KB)":        "1KB is not a value",
		"sort a ^-b":                    "is a comma missing",
		"sort -a ^desc":                 "already means desc",
		"select a^#b":                   `found "#"`,
		"select^(a == 1)":               "write the condition alone",
		"count by day ^= bucket(t, 1d)": `put "as" and the name after it`,
		"keep ^-a":                      `["-key"]`,
		"drop ^len(a)":                  "a path, not a call",
		"set a ^1":                      "set total = price * qty",
		`a == "x" or ^"y"`:              `a in [..., "y"]`,
		`a != "x" and ^"y"`:             `a not in [..., "y"]`,
		`a contains "x" or ^"y"`:        `a contains "y"`,
		`a == ("x" ^or "y")`:            "write a list",
		"a + 1^":                        "expected an operator",
		"len(a)^":                       "expected an operator",
		"^srot a":                       `unknown step "srot"; did you mean sort?`,
		"^lowr(a) == 1":                 "did you mean lower?",
		`not ^contains(a, "x")`:         "unknown function",
		"^mien(a) == 1":                 "did you mean mine?",
		"select substr(a^)":             "in substr(",
		"a == ^:other":                  ":other is not given",
		"a == ^: n":                     "the name of a parameter",
		"stats ^a + 1":                  "an aggregate",
		"lookup ^users on a == b as c":  "a table",
		"lookup :ids ^a == b as c":      `"on"`,
		"lookup :ids on a ^as c":        `"=="`,
		"lookup :ids on a == b^":        `"as" and a name`,
	} {
		assertRefused(t, marked, want)
	}
}

func TestExpressionsNestWithinTheLimit(t *testing.T) {
	const depth = 100_000
	for _, open := range []string{"-", "(", "a+", "a*(", "abs(", "sum(", "exists(", "!"} {
		_, err := ParseExpr(strings.Repeat(open, depth) + "a")
		assert.ErrorContains(t, err, "nest", open)
	}
}
