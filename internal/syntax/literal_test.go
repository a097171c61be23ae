package syntax

import (
	"math"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"
	"github.com/stretchr/testify/assert"
)

func read[T any](text string, rule func(*Cursor) T) (T, error) {
	c := NewCursor(text)
	got := rule(&c)
	return got, c.Finish("the end")
}

// checkLiterals wants each text in good to read as its value, and each in bad to fail with its message.
func checkLiterals[T any](t *testing.T, rule func(*Cursor) T, good map[string]T, bad map[string]string) {
	t.Helper()
	for text, want := range good {
		got, err := read(text, rule)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for text, want := range bad {
		_, err := read(text, rule)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestQuoted(t *testing.T) {
	checkLiterals(t, (*Cursor).Quoted,
		map[string]string{`"a\n\u00e9\ud83d\ude00"`: "a\né😀", `'\d+"'`: `\d+"`, `''`: "", `"\xff"`: "\xff"},
		map[string]string{`"a`: "not closed", `'a`: "not closed", `"a\`: "not closed", `"\d"`: "single quotes", `"\x41"`: "invalid escape", "\"\n\"": "0x0A", `a`: "in quotes"})
}

func TestNumber(t *testing.T) {
	checkLiterals(t, func(c *Cursor) string { return FormatNumber(c.Number()) },
		map[string]string{"-1.50": "-1.5", "1E+3": "1000", "18446744073709551617": "18446744073709551617"},
		map[string]string{"2026-03-01": "needs quotes", "5xx": "needs quotes", "01": "not a number", "-": "not a number", "1e999": "range", "x": "expected a number"})
}

func TestDuration(t *testing.T) {
	checkLiterals(t, (*Cursor).Duration,
		map[string]time.Duration{"500ms": 500 * time.Millisecond, "1h30m": 90 * time.Minute, "7d": 168 * time.Hour, "9223372036854775807ns": math.MaxInt64},
		map[string]string{"": "a duration", "5": "a duration", "h": "a duration", "1w": "a duration", "1.5ns": "a duration", "106751d24h": "292 years", "9223372036854775808ns": "292 years"})
	for text, want := range map[string]bool{"5m": true, "5": false, "1e3": false, "": false} {
		assert.Equal(t, want, new(NewCursor(text)).AtDuration(), text)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	properties := gopter.NewProperties(gopter.DefaultTestParametersWithSeed(1))
	properties.Property("strings, which are written printable", prop.ForAll(func(text string, stray []byte) bool {
		quoted := Quote(text + string(stray))
		got, err := read(quoted, (*Cursor).Quoted)
		return err == nil && got == text+string(stray) && new(NewCursor(quoted)).AtString() &&
			utf8.ValidString(quoted) && !strings.ContainsFunc(quoted, unicode.IsControl)
	}, gen.AnyString(), gen.SliceOf(gen.UInt8())))
	properties.Property("durations", prop.ForAll(func(n int64) bool {
		got, err := read(FormatDuration(time.Duration(n)), (*Cursor).Duration)
		return err == nil && got == time.Duration(n)
	}, gen.Int64Range(1, math.MaxInt64)))
	properties.TestingRun(t)
}
