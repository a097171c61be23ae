package semantics

import (
	"strings"
	"testing"
	"time"

	"github.com/leanovate/gopter/gen"
	"github.com/stretchr/testify/assert"
)

func TestSpellings(t *testing.T) {
	for want, spellings := range map[time.Time][]string{
		noon: {
			"2026-03-01T12:00:00Z", "2026-03-01t12:00z", "2026/03/01 12:00", "2026-03-01 12:00:00 UTC", "2026-03-01T12:00gmt",
			"2026-03-01T13:00:00+01:00", "2026-03-01T13:00 +0100", "2026-03-01T13:00:00+01", "2026-03-01T06:30:00-05:30",
			"01/Mar/2026:13:00:00 +0100", "01/MAR/2026:12:00:00", "Sun, 01 Mar 2026 12:00:00 GMT", "sun, 01 mar 2026 12:00:00 gmt",
			"2026-03-01 04:00:00 -0800 PST", "2026-03-01 15:00:00 +0300 +03", "2026-03-01 12:00:00 +0000 UTC m=+0.013",
			"2026-03-01T13:00+01:00[Europe/Oslo]", "2026-03-01T12:00Z[UTC]", "/Date(1772366400000)/", "/Date(1772366400000+0100)/",
			"20260301T120000Z", "20260301T130000+0100", "20260301t120000",
		},
		noon.Add(250 * time.Millisecond):                         {"2026-03-01T12:00:00.25", "2026-03-01 12:00:00,25", "2026-03-01T12:00:00.2500000001Z", "20260301T120000.25Z"},
		time.UnixMilli(-1):                                       {"/Date(-1)/"},
		noon.Add(-12 * time.Hour):                                {"2026-03-01", "2026/03/01", "2026-03-01Z"},
		time.Date(2000, 2, 29, 0, 0, 0, 0, time.UTC):             {"2000-02-29"},
		time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC):                 {"0001-01-01"},
		time.Date(9999, 12, 31, 23, 59, 59, 999999999, time.UTC): {"9999-12-31T23:59:59.999999999Z"},
	} {
		for _, text := range spellings {
			v, ok := String(text).SpelledTime()
			assert.True(t, ok && v.time().Equal(want), "%s reads as %s", text, show(v))
		}
	}
}

func TestWhatSpellsNoTime(t *testing.T) {
	for reason, texts := range map[string][]string{
		"the day does not exist":      {"2026-02-29", "1900-02-29", "2026-04-31", "2026-12-32", "2026-13-01", "2026-00-01", "2026-03-00", "01/Foo/2026:12:00:00"},
		"nor does the hour":           {"2026-03-01T24:00", "2026-03-01T12:60", "2026-03-01T12:00:60"},
		"outside the years 1 to 9999": {"0000-12-31", "0001-01-01T00:00+01:00", "9999-12-31T23:30-01:00"},
		"cut short":                   {"", "2026-03", "2026-03-01T", "2026-03-01T12", "2026-03-01T12:00:0", "2026-03-01T12:00:00."},
		"not digits":                  {"2o26-03-01", "20x6-03-01", "2026-03-01T23:59:xx", "2026-03-01T1x:00"},
		"a bad zone":                  {"2026-03-01T12:00+24:00", "2026-03-01T12:00+01:60", "2026-03-01T12:00+1", "2026-03-01T12:00+01:", "2026-03-01T12:00+23:xx", "2026-03-01T12:00 CET"},
		"more after the offset":       {"2026-03-01T12:00Z[", "2026-03-01T12:00Z[a]b", "2026-03-01 12:00 +0100 started", "2026-03-01 12:00 +0100 CET m=x", "2026-03-01Z[UTC]"},
		"not .NET's":                  {"/Date(x)/", "/Date(1)", "/Data(1)/", "/Date(1+1)/", "/Date(1234567890123456)/"},
		"another layout":              {"2026-03/01", "2026-3-1 12:00", "Foo, 01 Mar 2026 12:00:00 GMT", "2026-03-01-123"},
		"an epoch needs datetime":     {"1772366400"},
	} {
		for _, text := range texts {
			_, ok := String(text).SpelledTime()
			assert.False(t, ok, "%s: %q", reason, text)
		}
	}
}

func TestSpellingsAgreeWithPackageTime(t *testing.T) {
	forAll(t, func(seconds, nanos int64, minutes int, layout string) bool {
		text := time.Unix(seconds, nanos).In(time.FixedZone("", minutes*60)).Format(layout)
		want, err := time.Parse(layout, text)
		for n := range len(text) {
			String(text[:n]).SpelledTime() // must not panic
		}
		got, ok := String(text).SpelledTime()
		return err == nil && ok && got.time().Equal(want) &&
			string(got.appendSortable(nil)) == want.UTC().Format("2006-01-02T15:04:05.000000000Z")
	}, gen.Int64Range(firstSecond+86400, lastSecond-86400), gen.Int64Range(0, 1e9-1), gen.IntRange(-1439, 1439),
		gen.OneConstOf(time.RFC3339Nano, time.RFC1123Z, time.DateOnly, "2006/01/02 15:04:05,000 -07", "02/Jan/2006:15:04:05 -0700",
			"20060102T150405.999Z0700", "2006-01-02 15:04:05.999999999 -0700 XYZ"))
}

func BenchmarkSpelledTime(b *testing.B) {
	for name, text := range map[string]string{
		"date": "2026-03-01", "nanoseconds": "2026-03-01T12:00:00.123456789+01:00",
		"http": "Sun, 01 Mar 2026 12:00:00 GMT", "long prose": strings.Repeat("no time ", 1000),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				String(text).SpelledTime()
			}
		})
	}
}
