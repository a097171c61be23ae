package prefilter_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/check"
	"github.com/winnow/winnow/internal/exec"
	"github.com/winnow/winnow/internal/prefilter"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/internal/trial"
)

func filterOf(q winnow.Query) *prefilter.Filter {
	return prefilter.New(check.Conjunction(exec.Unwrap(q).Pipeline.Steps))
}

func needVectors(t *testing.T) {
	if !prefilter.HasVectors() {
		t.Skip("without vectors, only tests of text() have a filter")
	}
}

func TestWhichConditionsHaveAFilter(t *testing.T) {
	needVectors(t)
	for _, query := range []string{
		`"abc"`, `a == "abc"`, `a.b[0] in ["abc", 1234]`, `a == "abc" ignorecase`, `a endswith "abc"`, `a matches "^x?abcd+e"`, `a == -1234`,
		`text(a) == "1234"`, `any(a, b == "abc")`, `a > 1 and b == "abc"`, `a > 1 | b == "abc"`, `a == "abc" or b contains "def"`, `a == "абв"`,
	} {
		assert.NotNil(t, filterOf(trial.Apply(t, winnow.FromBytes(nil), query)), query)
	}
	for _, query := range []string{
		`a == "ab"`, `a != "abc"`, `not "abc"`, `a > "abc"`, `a == 123.5`, `a == 1e300`, `a in ["abc", null]`, `a == "abc" or b > 1`, `a == ["abc"]`,
		`lower(a) == "abc"`, `text(a + 1) == "123"`, `$file == "abc"`, `a == .b`, `any(split(a, ","), . == "abc")`, `all(a, . == "abc")`,
		`a in [111, 222, 333, 444, 555]`, `"абв"`, `a == datetime("2026-03-01")`, `datetime(a) == "2026-03-01"`, `json(a).b == "abc"`,
	} {
		assert.Nil(t, filterOf(trial.Apply(t, winnow.FromBytes(nil), query)), query)
	}
}

func TestAFuncSeesItsRowsAsEver(t *testing.T) {
	q := trial.Apply(t, winnow.FromBytes(nil), `"abc"`)
	assert.Nil(t, filterOf(q.Where(winnow.Func(func(winnow.Row) bool { return true }))))
}

func TestUntrustedTextHasNoFilter(t *testing.T) {
	steps, err := winnow.Parse(`text(a) contains "secret"`, winnow.Allow("a"))
	require.NoError(t, err)
	assert.Nil(t, filterOf(winnow.FromBytes(nil).Apply(steps)))
	assert.NotNil(t, filterOf(trial.Apply(t, winnow.FromBytes(nil), `"tenant"`).Apply(steps)))
}

const plain = `{"msg":"nothing to see in {this} or [that]","html":"\u003cb\u003e\n","n": [12, 0.5], "at":1772323200000}`

func TestWhichLinesArePassed(t *testing.T) {
	check := func(t *testing.T) {
		f := filterOf(trial.Apply(t, winnow.FromBytes(nil), `"task/7" or "1000"`))
		for line, isPassed := range map[string]bool{
			plain: true, plain + "\r": true, `{"broken}`: true, `{"a":"1e3","b":"task/8"}`: true, `{"a":1} {"b":2}`: true,
			`{"a":"TASK/7"}`: false, `{"a":"t\u0041sk/7"}`: false, `{"a":"task\/7"}`: false, "{\"a\":\"tas\u212A/7\"}": false, `{"a":"ta\u017Fk/7"}`: false,
			`{"a":1000}`: false, `{"a":1e3}`: false, `{"a":[1E+3 ]}`: false, `{"a":999.99999999999999999}`: false,
			`{"a":`: false, `{"a":1}  [{"b":2}`: false, "{\"a\":\x00 {\"b\":2}": false,
		} {
			for before := range 70 { // at each place in a block
				lead := strings.Repeat("\n"+plain, before) + "\n{\"" + strings.Repeat("x", before) + "\":1}"
				text := lead + "\n" + line + strings.Repeat("\n"+plain, 3)
				lines, end := f.Pass(text)
				if isPassed {
					require.Greater(t, lines, before+1, line)
				} else {
					require.Equal(t, len(lead), end, line)
				}
				require.Equal(t, strings.Count(text[:end], "\n"), lines)
			}
		}
	}
	t.Run("as the machine can", check)
	prefilter.WithoutVectors(t)
	t.Run("without vectors", check)
}

var (
	words = []string{"task/7", "Kiss", "héllo wörld", `a"b\c"def`, "😀 smile", "1000", "true", strings.Repeat("long", 9) + "er", "bad\uFFFDbyte", "12345678901234567"}

	numerals = []string{
		"1000", "-1000", "1000.0", "1e3", "1E+3", "10e02", "1e0000000003", "0.1e4", "999.99999999999999999", "10000e-1", "21000", "1.5",
		"12345678901234567", "12345678901234567.0", "1.2345678901234567e16", "12345678901234568", "0.00000012345", "1.2345e-7", "true", "null", "NaN",
	}

	// Each has places for values.
	shapes = []string{`{"a":%s,"b":%s}`, `{"a":%s,"b":%s}`, `{"b": %s, "a": [%s] }`, `{"a":{"b":%s},"b":[{"a":%s}]}`, `{"a":%s,"a":%s}`}
	damage = []string{
		"{\"a\":%s,\n\"b\":%s}", "{\"x\":\n{\"a\":%s}\n,\"b\":%s}", "{\"x\":[\n{\"a\":%s},\n{\"a\":%s}\n]}", "{\"x\":[\n{\"a\":%s}\n{\"a\":%s}",
		`{"a":%s,"b":{"a":%s}`, `{"a":%s,"b":"%s}`, `{"a":%s},{"a":%s}`, `{"a":%s}{"a":%s}`, `{"a":%s}[{"a":%s}`, "{\"a\":%s} \t[{\"a\":%s}",
		`{"a":%s} [{"a":%s}]`, "{\"a\":%s\x00  {\"a\":%s}", "{\"a\":%s}\x1E {\"a\":%s}", "  {\"a\":%s}\n {\"a\":%s}", "{\"a\":%s}\n,%s", "{\"a\":%s}\n]%s",
		"[\n{\"a\":%s},\n{\"a\":%s}", "[{\"a\":%s},\n{\"a\":%s}]", "junk %s,\n  {\"a\":%s}", "junk %s [\n{\"a\":%s}", "{\"a\":%s},\n{\"a\":%s}]",
		"{\"a\":%s} [{\"a\":\n{\"a\":%s}", "[\n{\"a\":%s,\n{\"a\":%s}", "[\n {\"a\":%s},\n oops\n{\"a\":%s}", " {\"a\":%s},\n {\"a\":%s}\n]",
		"\n\uFEFF{\"a\":%s,\"b\":%s}", `web | {"a":%s,"b":%s}`, "{\"a\":%s\t,\"b\":%s\r}", "{\"a\":\"%.0s\n{\"a\":%s}", "{\"a\":[%s}\n  {\"a\":%s}\n}",
	}
)

// spell writes a string as JSON in one of the ways that it can be, or in another case.
func spell(g sample.Gen, word string) string {
	var text strings.Builder
	changes := g.Rand.IntN(2 * len(word))
	for i, r := range word {
		others := map[rune]string{'k': "K\u212A", 'K': "k\u212A", 's': "S\u017F", 'é': "É", 'l': "L"}[r]
		if others != "" && g.Rand.IntN(8) == 0 {
			r = sample.Pick(g, []rune(others)...)
		}
		switch {
		case r == '\uFFFD':
			text.WriteString(sample.Pick(g, "\uFFFD", `\ud800`, "\xFF"))
		case r == '"' || r == '\\' || r == '/' && g.Rand.IntN(2) == 0:
			text.WriteString(`\` + string(r))
		case i == changes:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&text, sample.Pick(g, `\u%04x`, `\u%04X`), unit)
			}
		default:
			text.WriteRune(r)
		}
	}
	return `"` + text.String() + `"`
}

func drawText(g sample.Gen, word string) string {
	rarity, damageRarity := sample.Pick(g, 3, 12), sample.Pick(g, 3, 6, 15)
	value := func() string {
		switch g.Rand.IntN(2 * rarity) {
		case 0:
			return spell(g, word)
		case 1:
			return sample.Pick(g, sample.Pick(g, numerals...), spell(g, sample.Pick(g, words...)))
		}
		return sample.Pick(g, "7", `"`+strings.Repeat("x", g.Rand.IntN(70))+`"`)
	}
	var text strings.Builder
	ending := sample.Pick(g, "\n", "\n", "\r\n")
	// With few kinds of damage, what one does to the splitter is not hidden by another.
	kinds := []string{sample.Pick(g, damage...), sample.Pick(g, damage...), sample.Pick(g, damage...)}
	for range 40 {
		shape := sample.Pick(g, shapes...)
		if g.Rand.IntN(damageRarity) == 0 {
			shape = sample.Pick(g, kinds...)
		}
		fmt.Fprintf(&text, shape+ending, value(), value())
	}
	return text.String()
}

func drawCond(g sample.Gen, word string) string {
	number := sample.Pick(g, "1000", "-1000", "1e3", "12345678901234567", "12345678901234568.0")
	return strings.NewReplacer("WORD", sample.Text(word), "NUMBER", number, "OTHER", sample.Text(sample.Pick(g, words...))).Replace(sample.Pick(g,
		"WORD", "WORD", `"12345"`, `"e-7"`, "a == WORD", "a == WORD", "a == WORD ignorecase", "a == NUMBER", "a in [OTHER, WORD, NUMBER]", "a contains WORD",
		"b startswith WORD ignorecase", "text(a) == WORD", "text(a) endswith WORD", `a matches "(?i)kis+|task"`, `a matches "(?i)^kiss"`, `text(.) matches "^1000"`,
		"any(b, a == WORD)", "a == WORD or b == NUMBER", "(OTHER) or a.b == WORD", "b != 7 and a == WORD", "a == WORD and not b == OTHER",
	))
}

func skippingKeepsTheAnswer(t *testing.T) func(sample.Gen) error {
	return func(g sample.Gen) error {
		word := sample.Pick(g, words...)
		text := drawText(g, word)
		options := []winnow.InputOption{
			sample.Pick(g, nil, winnow.Lenient()),
			sample.Pick(g, nil, nil, nil, nil, winnow.SkipPrefix(), winnow.KeepText(), winnow.MaxRowBytes(60), winnow.At("b"), winnow.Logfmt()),
		}
		for range 4 {
			query := drawCond(g, word) + sample.Pick(g, "", " | select $line, $prefix, a", " | count")
			want := outcome(trial.Apply(t, winnow.FromBytes([]byte(text), options...), query).OnBadRow(func(*winnow.RowError) error { return nil }))
			q := trial.Apply(t, winnow.FromJSON(strings.NewReader(text), options...), query).SkipBadRows().Workers(1 + g.Rand.IntN(2))
			if got := outcome(trial.InBatchesOf(q, sample.Pick(g, 0, 300, 1000))); got != want {
				return fmt.Errorf("%s gives\n%s\nand not\n%s\nof %q", query, got, want, text)
			}
		}
		return nil
	}
}

func outcome(q winnow.Query) string {
	var rows strings.Builder
	err := q.WriteJSON(context.Background(), &rows)
	return fmt.Sprint(rows.String(), err)
}

func TestPropertySkippingKeepsTheAnswer(t *testing.T) {
	trial.ForAll(t, 1200, skippingKeepsTheAnswer(t))
}

func TestPropertySkippingKeepsTheAnswerWithoutVectors(t *testing.T) {
	prefilter.WithoutVectors(t)
	trial.ForAll(t, 200, skippingKeepsTheAnswer(t))
}

func TestPropertySkippingKeepsTheAnswerOfAnyCondition(t *testing.T) {
	trial.ForAll(t, 300, func(g sample.Gen) error {
		var text strings.Builder
		for _, row := range g.Rows(60) {
			text.WriteString(strings.NewReplacer("\n", "", "\r", "", "\t", "").Replace(g.JSON(row)) + "\n")
		}
		query := sample.Where(g.Cond())
		steps, err := trial.Parse(query)
		if err != nil || trial.ReadsClock(steps.String()) {
			return nil //nolint:nilerr // some conditions can never fit
		}
		q := winnow.FromBytes([]byte(text.String())).Apply(steps)
		if got, want := outcome(q.SkipBadRows()), outcome(q.OnBadRow(func(*winnow.RowError) error { return nil })); got != want {
			return fmt.Errorf("%s gives\n%s\nand not\n%s", steps, got, want)
		}
		return nil
	})
}

func TestOnlySkippingPassesOverBadRows(t *testing.T) {
	text := []byte(strings.Repeat(plain+"\n"+`{"broken}`+"\n", 1000) + `{"a":"needle"}`)
	q := trial.Apply(t, winnow.FromBytes(text), `"needle" | select $line`).Workers(1).SkipBadRows()
	allocations := testing.AllocsPerRun(1, func() { assert.Equal(t, `{"$line":2001}`+"\n<nil>", outcome(q)) })
	assert.Less(t, allocations, 1000.0, "each bad row that is found takes some")
	bad := 0
	outcome(q.OnBadRow(func(*winnow.RowError) error { bad++; return nil }))
	assert.Equal(t, 1000, bad)
}
