package conformance_test

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/sample"
	"github.com/winnow/winnow/semantics"
)

const (
	fuzzClock      = `(\d\d:\d\d)(:\d\d(?:[.,]\d+)?)?`
	fuzzOffset     = `(?:Z|UTC|GMT|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)`
	fuzzAnnotation = `\[[^\]]+\]| (?:[A-Z]{3,5}|` + fuzzOffset + `)⏱?`
	fuzzZone       = `(?: ?(` + fuzzOffset + `)(` + fuzzAnnotation + `)?| ?([A-Z]{3,5}))?$`
)

// fuzzSpellings capture a date in their layout, the hour and minute, the seconds, the offset, what follows that, and an abbreviation.
var fuzzSpellings = []struct {
	layout  string
	pattern *regexp.Regexp
}{
	{"2006-01-02", regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:[T ]` + fuzzClock + `)?` + fuzzZone)},
	{"2006/01/02", regexp.MustCompile(`^(\d{4}/\d\d/\d\d)(?:[T ]` + fuzzClock + `)?` + fuzzZone)},
	{"02/Jan/2006", regexp.MustCompile(`^(\d\d/[A-Z]{3}/\d{4}):` + fuzzClock + fuzzZone)},
	{"Mon, 02 Jan 2006", regexp.MustCompile(`^([A-Z]{3}, \d\d [A-Z]{3} \d{4}) ` + fuzzClock + fuzzZone)},
	{"20060102", regexp.MustCompile(`^(\d{8})T(\d{4})(\d\d(?:[.,]\d+)?)` + fuzzZone)},
}

var (
	fuzzDatedID     = regexp.MustCompile(`^.{4}[-/].{5}-\d+$`)
	fuzzEpochString = regexp.MustCompile(`^\d{9,}(\.\d+)?$`)
	fuzzDotNet      = regexp.MustCompile(`^/DATE\((-?\d{1,15})` + fuzzOffset + `?\)/$`)
	fuzzStamp       = regexp.MustCompile(`^((?:19|20)\d{6})(\d{6})$`)
)

func fuzzInYears(t time.Time) (time.Time, bool) {
	t = t.UTC()
	return t, 1 <= t.Year() && t.Year() <= 9999
}

// fuzzSpelledTime leaves the form to the patterns, and the calendar to package time.
func fuzzSpelledTime(text string, zone *time.Location) (time.Time, bool) {
	if fuzzDatedID.MatchString(text) {
		return time.Time{}, false
	}
	before, reading, _ := strings.Cut(text, " m=")
	text = strings.Map(func(r rune) rune { return unicode.ToUpper(min(r, unicode.MaxASCII)) }, text)
	if _, isMonotonic := sample.DecodeNumber(reading); isMonotonic {
		text = text[:utf8.RuneCountInString(before)] + "⏱"
	}
	if parts := fuzzDotNet.FindStringSubmatch(text); parts != nil {
		millis, _ := strconv.ParseInt(parts[1], 10, 64)
		return fuzzInYears(time.UnixMilli(millis))
	}
	for _, spelling := range fuzzSpellings {
		parts := spelling.pattern.FindStringSubmatch(text)
		if parts == nil || parts[2] == "" && parts[5]+parts[6] != "" {
			continue
		}
		clock, offset := strings.ReplaceAll(parts[2]+parts[3], ":", ""), strings.ReplaceAll(parts[4], ":", "")
		layout, text := spelling.layout+" "+"150405"[:min(len(clock), 6)], parts[1]+" "+clock
		if strings.ContainsAny(offset, "+-") {
			layout, text = layout+"-0700"[:len(offset)], text+offset
		}
		t, err := time.Parse(layout, text)
		switch {
		case err != nil:
		case offset != "" || zone == time.UTC && parts[6] == "":
			return fuzzInYears(t)
		case zone != time.UTC:
			local, ok := model{}.inZone(t.Format(time.DateTime+".000000000"), parts[6], zone).(time.Time)
			return local.UTC(), ok
		}
	}
	return time.Time{}, false
}

// fuzzEpoch reads an exact number. Within a picosecond of halfway between two
// microseconds, rounding may go either way, so it returns both results.
func fuzzEpoch(n *big.Float, unit time.Duration, zone *time.Location) (times []time.Time) {
	if digits := n.Text('f', 0); unit == 0 && n.IsInt() && fuzzStamp.MatchString(digits) {
		if t, ok := fuzzSpelledTime(fuzzStamp.ReplaceAllString(digits, "${1}T$2"), zone); ok {
			return []time.Time{t}
		}
		return nil
	}
	size := new(big.Float).Abs(n)
	for i, sizes := range [][2]float64{{1e8, 1e10}, {1e11, 1e13}, {1e14, 1e16}, {1e17, 1e30}} {
		if unit == 0 && (size.Sign() == 0 || size.Cmp(big.NewFloat(sizes[0])) >= 0 && size.Cmp(big.NewFloat(sizes[1])) < 0) {
			unit = fuzzUnits[1+i]
		}
	}
	exact, _ := n.Rat(nil)
	exact.Mul(exact, big.NewRat(int64(unit), 1))
	for _, picos := range []int64{499_999, 500_001} {
		nanos := new(big.Int).Set(exact.Num())
		if !n.IsInt() {
			up := new(big.Rat).Add(exact, big.NewRat(picos, 1000))
			nanos.Div(up.Num(), up.Denom())
			nanos.Sub(nanos, new(big.Int).Mod(nanos, big.NewInt(1000)))
		}
		seconds, rest := new(big.Int).DivMod(nanos, big.NewInt(1e9), new(big.Int))
		if t, ok := fuzzInYears(time.Unix(seconds.Int64(), rest.Int64())); ok && unit != 0 && seconds.BitLen() < 40 {
			times = append(times, t)
		}
	}
	return times
}

var fuzzUnits = []time.Duration{0, time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}

func FuzzTime(f *testing.F) {
	oslo, err := time.LoadLocation("Europe/Oslo")
	require.NoError(f, err)
	texts := []string{
		"2024-02-29", "1900/02/29", "2026-03-01-0042", "2026-03-01-05:00", "2026-03-01 +01", "2026-03-01t24:00", "2026-03-01 23:59:60",
		"2026-03-29 02:30", "2026-10-25 02:30:00,25", "2026-03-01T12:00:00.1234567891 utc", "0000-12-31T23:30-01", "0001-01-01T00:00+0001",
		"9999-12-31T23:59:59.999999999Z", "01/Mar/2026:12:00:00 +0100", "Sun, 01 Mar 2026 12:00:00 GMT",
		"2026-03-01 09:30:00.5 -0800 PST m=+0.01", "2026-03-01T13:00+01:00[Europe/Oslo]", "/Date(-1+0100)/", "20260301T120000,5Z",
		"0001-01-01 00:00+00 AAA m=0", "2026-03-01 09:30:00 +0000 UTC m=x",
		"2026-10-25 02:30 CEST", "2026-07-01 12:00 cet", "20260301120000", "20260329023000", "9999999999", "1e13",
		"12345678", "000000001", "1772366400.0000005", "-1.5", "99999999999", "1e11", "99999999999999.5", "99999999999999999", "1e17",
		"-62135596800", "-62135596801", "253402300799.9999", "253402300799999999999", "253402300800000000000", "1e300",
	}
	for _, e := range sample.Cases(f) {
		if strings.HasPrefix(e.Name, "times/") {
			texts = append(texts, strings.Split(e.Input, `"`)...)
		}
	}
	for i, text := range texts {
		f.Add(text, uint8(0), false)
		f.Add(text, uint8(i), true)
	}
	f.Fuzz(func(t *testing.T, text string, unit uint8, inOslo bool) {
		clock, zone := semantics.Clock{Unit: fuzzUnits[int(unit)%len(fuzzUnits)]}, time.UTC
		if inOslo {
			clock.Zone, zone = oslo, oslo
		}
		want, spelled := fuzzSpelledTime(text, time.UTC)
		got, ok := semantics.String(text).SpelledTime()
		if require.Equal(t, spelled, ok); ok {
			fuzzCheckTime(t, got, want)
		}

		var wanted []time.Time
		if want, ok := fuzzSpelledTime(text, zone); ok {
			wanted = append(wanted, want)
		} else if fuzzEpochString.MatchString(text) {
			if n, ok := sample.DecodeNumber(text); ok {
				wanted = fuzzEpoch(fuzzExact(n), clock.Unit, zone)
			}
		}
		fuzzCheckTime(t, clock.Read(semantics.String(text)), wanted...)

		if v, ok := sample.DefaultDecoder.Decode(text); ok && fuzzExact(v) != nil {
			for _, number := range []semantics.Value{semantics.Raw(strings.TrimSpace(text)), semantics.Of(v)} {
				fuzzCheckTime(t, clock.Read(number), fuzzEpoch(fuzzExact(v), clock.Unit, zone)...)
			}
		}
	})
}

// fuzzCheckTime requires that got is one of the wanted times, or no time if
// there are none, and that it reads back as it is written.
func fuzzCheckTime(t *testing.T, got semantics.Value, wanted ...time.Time) {
	t.Helper()
	if len(wanted) == 0 {
		require.NotEqual(t, semantics.KindTime, got.Kind(), got.Describe())
		return
	}
	var spellings []string
	for _, want := range wanted {
		spellings = append(spellings, want.Format(time.RFC3339Nano))
	}
	text := semantics.ReadText(got)
	require.Contains(t, spellings, text.Str(), got.Describe())
	require.True(t, semantics.Equal(got, semantics.Clock{}.Read(text)), "%s does not read back", text.Str())
}
