package expr

import (
	"strings"
	"testing"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
	for _, c := range []struct{ reason, text, printed, name string }{
		{"an index either way", "items.0.sku", "items[0].sku", "items.0.sku"},
		{"a leading zero is no index", "a.01", "a.01", "a.01"},
		{"Go text is just split at dots", "first name", `["first name"]`, "first name"},
		{"and its segments still join", "a.b c", `a.["b c"]`, "a.b c"},
		{"also the first", "a b.c", `.["a b"].c`, "a b.c"},
		{"a call of no function is a key", "cost(usd)", `["cost(usd)"]`, "cost(usd)"},
		{"a function's name alone is a key", "len", "len", "len"},
		{"a quoted key", `a['x.y']`, `a["x.y"]`, "a.x.y"},
		{"the row has no name", ".", ".", ""},
		{"functions in any case", `DateTime( t ,'ms' )`, `datetime(t, "ms")`, "t"},
		{"a zone", `datetime(t, "Europe/Oslo")`, `datetime(t, "Europe/Oslo")`, "t"},
		{"a width with an exponent", "bucket(a,1e21)", "bucket(a, 1e+21)", "a"},
		{"a width", "bucket(t,90m)", "bucket(t, 1h30m)", "t"},
		{"len is in the name", "len(tags)", "len(tags)", "len_tags"},
		{"so is the path after json", "number(json(log).ms)", "number(json(log).ms)", "log.ms"},
	} {
		f := mustParse(t, c.text)
		name, named := f.Name()
		assert.Equal(t, []any{c.printed, c.name, c.name != ""}, []any{f.String(), name, named}, c.reason)
		assert.Equal(t, c.printed, mustParse(t, c.printed).String(), c.reason)
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"": "expected a key", "a..b": "expected a key", "a.": "expected a key", "a[0].": "after the dot",
		"a[": "an index or a key", "a[b]": "an index or a key", "a[0": `expected "]"`, "a[0] b": "the end of the field",
		".a[0]": "no dot before", `len("a")`: "in quotes is written", "len()": "expected a field", "len(a": `expected ")"`,
		"len(size(a))": "unknown function", "number(a).b": "the end of the field", "bucket(a)": `expected ","`,
		"bucket(a, 0)": "above zero", "bucket(a, 0s)": "above zero", "bucket(a, -1)": "above zero",
		`datetime(a, "Mars/Base")`: "time zone", `datetime(a, "Local")`: "time zone", `datetime(a, "")`: "time zone",
	} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestLimits(t *testing.T) {
	for n, fits := range map[int]bool{32: true, 33: false} {
		for _, text := range []string{"a" + strings.Repeat(".a", n-1), strings.Repeat("[0]", n), strings.Repeat("text(", n) + "a" + strings.Repeat(")", n)} {
			_, err := Parse(text)
			assert.Equal(t, fits, err == nil, text)
		}
	}
}
