package predicate

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/casefold"
	"github.com/winnow/winnow/semantics"
)

func randomScalar(d dice) string {
	switch d.IntN(4) {
	case 0:
		return d.pick("true", "false", "null", "NaN", "Infinity", "-Infinity")
	case 1:
		return `"` + d.join(4, "a", "K", "\u212A", "é", "1", `\u0061`, `\n`, `\"`, `\\`, `\/`, `\ud83d`, `\ude00`, "\xff", "\xc3") + `"`
	}
	whole := d.pick("0", "1"+d.join(18, "0", "9", "9", "7"))
	return d.pick("", "-") + whole + d.pick("", "."+d.join(18, "0", "0", "9")+d.pick("0", "1"), ".00000012") + d.pick("", "", "", "e3", "E-9", "e+25")
}

func TestALiteralIsNeverRuledOutOfATextThatHasIt(t *testing.T) {
	d := newDice()
	for range 5000 {
		raw := semantics.Raw(fmt.Sprintf("{\"k\":\n[%s]}", randomScalar(d)))
		for _, v := range semantics.AppendTextsWithin(nil, raw, semantics.Limit{}) {
			start := d.IntN(len(v.Str()) + 1)
			for _, part := range []string{v.Str(), v.Str()[start:], v.Str()[:start]} {
				ignoreCase := d.IntN(2) == 0
				if ignoreCase {
					part = string(casefold.Append(nil, part))
				}
				test, err := NewTest(Contains, operands(part), ignoreCase)
				require.NoError(t, err)
				if test.Predicate(v, nil) == True && test.Literal.NotInTexts()(raw) {
					t.Fatalf("%q has %+v", raw.Raw(), test.Literal)
				}
			}
		}
	}
}

func TestWhatALiteralRulesOut(t *testing.T) {
	for _, c := range []struct {
		reason  string
		literal Literal
		in      any
		want    bool
	}{
		{"raw text without it", Literal{Text: "b"}, semantics.Raw(`["B\n",1e3]`), true},
		{"in any case", Literal{"c", true}, semantics.Raw(`["B"]`), true},
		{"numbers that are as they are written", Literal{Text: "1000"}, semantics.Raw(`[100,-1.50,"1e3"]`), true},
		{"not those that may be spelled otherwise", Literal{Text: "7"}, semantics.Raw(`[1e3]`), false},
		{"a decoded value has no text to search", Literal{Text: "b"}, array{"a"}, false},
	} {
		assert.Equal(t, c.want, c.literal.NotInTexts()(val(c.in)), c.reason)
	}
}
