package winnow_test

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/plan"
	"github.com/winnow/winnow/schema"
)

// numberedRules puts each rule's number, which is also its tag, in the place of #.
func numberedRules(t testing.TB, when string, count int) (rules []winnow.Rule) {
	for i := range count {
		cond, err := winnow.ParseCond(strings.ReplaceAll(when, "#", fmt.Sprint(i)))
		require.NoError(t, err)
		rules = append(rules, winnow.Rule{Tag: fmt.Sprint(i), When: cond})
	}
	return rules
}

func newTagger(t testing.TB, rules ...winnow.Rule) *winnow.Tagger {
	tagger, err := winnow.NewTagger(rules...)
	require.NoError(t, err)
	return tagger
}

func TestTagsComeWithTheRulesThatWereBad(t *testing.T) {
	rules := append(numberedRules(t, "n > #", 12), winnow.Rule{Tag: "text", When: winnow.Eq("n", "5")}, winnow.Rule{Tag: "0", When: winnow.Lt("n", 0)})
	tags, err := newTagger(t, rules...).TagsJSON([]byte(`{"n":"5"}`))
	assert.Equal(t, []string{"text"}, tags)
	require.EqualError(t, err, `rule "0": n: cannot order the string "5" against the number 0; use number(n); also bad: ["1" "2" "3" "4" "5" "6" "7" "8" "9"] and 2 more`)
}

func TestWhatATaggerRefuses(t *testing.T) {
	good := winnow.Rule{Tag: "good", When: winnow.And()}
	for want, rule := range map[string]winnow.Rule{
		`rule "x": a condition is empty`: {Tag: "x"},
		`rule "x": a matches "("`:        {Tag: "x", When: winnow.Matches("a", "(")},
		"rule 2 has no tag":              {When: winnow.And()},
		"the tag is not UTF-8":           {Tag: "\xff", When: winnow.And()},
	} {
		_, err := winnow.NewTagger(good, rule)
		assert.ErrorContains(t, err, want)
	}
	_, err := winnow.CompileRules(numberedRules(t, "usr == #", 1), winnow.WithSchema(schema.Of[sample.Request]()))
	require.ErrorContains(t, err, `rule "0": unknown field usr; did you mean user?`)

	checking, err := winnow.CompileRules([]winnow.Rule{good}, winnow.WithSchema(schema.Of[sample.Item]()), winnow.CheckRows())
	require.NoError(t, err)
	for want, call := range map[string]func() ([]string, error){
		"qty":            func() ([]string, error) { return checking.TagsJSON([]byte(`{"sku":"a","qty":"1"}`)) },
		"cut short":      func() ([]string, error) { return checking.TagsJSON([]byte(`{"sku":`)) },
		"use TagsJSON":   func() ([]string, error) { return checking.Tags([]byte(`{}`)) },
		"from NewTagger": func() ([]string, error) { return new(winnow.Tagger).Tags(winnow.Row{}) },
	} {
		tags, err := call()
		assert.ErrorContains(t, err, want)
		assert.Empty(t, tags)
	}
}

func TestRulesHaveLimitsOfTheirOwn(t *testing.T) {
	q := winnow.FromBytes([]byte(`{"s":"` + strings.Repeat("x", 200) + `7"}`))
	many := q.Tag(numberedRules(t, `s matches '^`+strings.Repeat("x", 200)+`#$'`, 6000)...) // over 1 MiB, and 1,000,000 instructions
	stored, err := json.Marshal(plan.Plan(many.Explain()))
	require.NoError(t, err)
	var loaded plan.Plan
	require.NoError(t, json.Unmarshal(stored, &loaded))
	hits, err := q.Apply(loaded).Hits(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"7"}, hits[0].Tags)

	_, err = winnow.Parse("tag " + sample.Numbered(`"#" when s matches 'x{1000}'`, ",", 300))
	require.ErrorContains(t, err, "200000 instructions")
	heavy := winnow.Rule{Tag: "x", When: winnow.Matches("s", strings.Repeat(`\pL`, 450))}
	require.ErrorContains(t, q.Tag(slices.Repeat([]winnow.Rule{heavy}, 300)...).Err(), "4000000 instructions")
	require.ErrorContains(t, q.Tag(numberedRules(t, `s == "`+strings.Repeat("x", mebibyte/2)+`"`, 33)...).Err(), `rule "31": the text of the rules`)
}

func TestATaggerIsSafeForConcurrentUse(t *testing.T) {
	tagger := newTagger(t, numberedRules(t, `level == "error" and id == #`, 1000)...)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for id := range 1000 {
				tags, err := tagger.TagsJSON(fmt.Appendf(nil, `{"level":"error","id":%d}`, id))
				assert.NoError(t, err)
				if assert.Equal(t, []string{fmt.Sprint(id)}, tags) {
					tags[0] = "the caller's own"
				}
			}
		})
	}
	group.Wait()
}

func TestTagsAllocatesOnlyItsResult(t *testing.T) {
	if sample.RaceDetector {
		t.Skip("the race detector makes sync.Pool drop things")
	}
	tagger := newTagger(t, numberedRules(t, `id == # or any(items, s contains "<#>" ignorecase) or t between "#a" and "#b"`, 100)...)
	for event, allocations := range map[string]float64{`{"id":-1,"items":[{"s":"none"}],"t":"x"}`: 0, `{"id":5,"items":[{"s":"a <7>"}],"t":"9a"}`: 1} {
		text := []byte(event)
		for range 10 {
			_, _ = tagger.TagsJSON(text)
		}
		assert.InDelta(t, allocations, testing.AllocsPerRun(100, func() { _, _ = tagger.TagsJSON(text) }), 0, event)
	}
}

func TestWriteTagged(t *testing.T) {
	rule := winnow.Rule{Tag: `"é"`, When: winnow.Exists("a")}
	for want, q := range map[string]winnow.Query{
		`{"a": "$1","$tags":["\"é\""]}`: winnow.FromBytes([]byte(`{"a": "$1" }`)).Tag(rule),
		`{"b":{"$tags":1},"$tags":[]}`:  winnow.FromBytes([]byte(`{"\u0024tags":0,"b":{"$tags":1},"$tags":2}`)).Tag(rule),
		`{"$tags":[]}`:                  winnow.From([]winnow.Row{{"$tags": 1}}).Tag(rule).Sort("a"),
		`{"a":"x","$tags":["\"é\""]}`:   winnow.From([]sample.Item{{SKU: "x"}}).Select("sku as a").Tag(rule),
		`{"a":1}`:                       winnow.From([]winnow.Row{{"a": 1}}).Tag(rule).Select("a"),
		`{"no rules":true}`:             winnow.From([]winnow.Row{{"no rules": true}}),
	} {
		var out strings.Builder
		require.NoError(t, q.WriteTagged(ctx, &out))
		assert.Equal(t, want+"\n", out.String())
	}
}

func TestAllowCoversSearchAndTags(t *testing.T) {
	allow := winnow.Allow("name")
	for _, text := range []string{`search "a" in name, secret`, `search "a" in text(.)`, `tag "a" when name == 1, "b" when secret == 1`, `$tags == "a"`, `tag() | ["$tags"] == 1`, `sort $score`} {
		_, err := winnow.Parse(text, allow)
		assert.ErrorContains(t, err, "is not allowed", text)
	}
	const text = `search "a" in name | tag "a" when $score > 0.5 | any($tags, . == "a") | count by $tags`
	steps, err := winnow.Parse(text, allow)
	require.NoError(t, err)
	q := winnow.FromBytes(nil)
	require.NoError(t, q.Apply(steps).WriteJSON(ctx, io.Discard))

	q = q.Tag(winnow.Rule{Tag: "hidden", When: winnow.Exists("secret")})
	require.ErrorContains(t, q.Apply(steps).Err(), "$tags is not allowed")
	steps, err = winnow.Parse(text, winnow.Allow("name", "$tags"))
	require.NoError(t, err)
	assert.NoError(t, q.Apply(steps).Err())
}

func TestParseRules(t *testing.T) {
	const slow, down = `{"tag": "slow", "when": "ms > 500"}`, `{"when": "up == false", "tag": "down"}`
	for _, file := range []string{"[" + slow + "," + down + "]", "\ufeff[\r\n  " + slow + ",\r\n  " + down + "\r\n]\r\n", slow + "\n" + down} {
		rules, err := winnow.ParseRules([]byte(file))
		require.NoError(t, err)
		assert.Equal(t, []winnow.Rule{{Tag: "slow", When: winnow.Gt("ms", 500)}, {Tag: "down", When: winnow.Eq("up", false)}}, rules)
	}
	for file, want := range map[string]string{
		"\n":                                     "it is empty",
		"[" + slow + ",]":                        "line 1: invalid character ']'",
		"[\n// slow\n" + slow + "]":              "line 2: invalid character '/'",
		`[{"tag":"caf` + "\xe9" + `"}]`:          "not UTF-8",
		"[" + slow:                               "unexpected end",
		"[" + slow + ",\n7]":                     "line 2",
		`{"rules": []}`:                          `unknown key "rules"`,
		`{"when": "a == 1"}`:                     `has no "tag"`,
		`{"tag": "x"}`:                           `rule "x": it has no "when"`,
		`{"tag": "x", "when": {"a": 1}}`:         `"when" must be a string`,
		`{"tag":"x","when":"a>1","when":"b>1"}`:  `"when" is given twice`,
		`{"tag": "x", "when": "level == error"}`: `rule "x": column 10`,
		`{"tag": "x", "when": "secret == 1"}`:    "secret is not allowed",
	} {
		_, err := winnow.ParseRules([]byte(file), winnow.Allow("a", "ms", "level"))
		assert.ErrorContains(t, err, want, file)
	}
}
