package function

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	_ "time/tzdata" // the zones, wherever the tests run

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/internal/arena"
	"github.com/winnow/winnow/semantics"
)

func init() {
	exampleConstants[[2]string{"parse_time", "layout"}] = "%F"
	exampleConstants[[2]string{"format_time", "layout"}] = "%F"
}

func TestParseTime(t *testing.T) {
	const oslo = "Europe/Oslo"
	for _, c := range []struct{ text, layout, zone, want string }{
		{"01.03.2026 13:00", "%d.%m.%Y %H:%M", oslo, `"2026-03-01T12:00:00Z"`},
		{"1/3/26 1:05 pm", "%-d/%-m/%y %-I:%M %p", "", `"2026-03-01T13:05:00Z"`},
		{"v1 2026 MAR  1 100%", "v1 %Y %b %_d 100%%", "", `"2026-03-01T00:00:00Z"`},
		{"Sun Mar  1 12:00:00 2026", "%c", "", `"2026-03-01T12:00:00Z"`},
		{"2024-366", "%Y-%j", "", `"2024-12-31T00:00:00Z"`},
		{"2026-W01-1", "%G-W%V-%u", "", `"2025-12-29T00:00:00Z"`},
		{"2026-03", "%Y-%m", "", `"2026-03-01T00:00:00Z"`},
		{"0001-01-01", "%F", "", `"0001-01-01T00:00:00Z"`},
		{"2026-03-08", "%F", "America/Havana", `"2026-03-08T05:00:00Z"`},
		{"1772366400.25", "%s.%f", oslo, `"2026-03-01T12:00:00.25Z"`},
		{"2026-03-01 12:00:00,1234567 Z", "%F %T,%f %z", oslo, `"2026-03-01T12:00:00.1234567Z"`},
		{"2026-03-01 12:00:00.0000000019", "%F %T.%f", "", `"2026-03-01T12:00:00.000000001Z"`},
		{"01/Mar/2026:12:00:00 -05:30", "%d/%b/%Y:%T %z", oslo, `"2026-03-01T17:30:00Z"`},
		{"2026-03-01 12:00 +0100 CET", "%F %R %z %Z", "", `"2026-03-01T11:00:00Z"`},
		{"2026-03-01 12:00 GMT", "%F %R %Z", oslo, `"2026-03-01T12:00:00Z"`},
		{"2026-03-01 12:00 +03", "%F %R %Z", "", `"2026-03-01T09:00:00Z"`},
		{"2026-10-25 02:30 CEST", "%F %R %Z", oslo, `"2026-10-25T00:30:00Z"`},
		{"-", "%F", "", "none"},

		{"2026-03-01 12:00 PST", "%F %R %Z", "", "only an abbreviation"},
		{"2026-03-01 12:00 PST", "%F %R %Z", oslo, "only an abbreviation"},
		{"2026-03-29 02:30", "%F %R", oslo, "skips"},
		{"2026-10-25 02:30", "%F %R", oslo, "shows twice"},
		{"2026-366", "%Y-%j", "", "no such day"},
		{"2026-03-01 12:00:60", "%F %T", "", "no such day or time"},
		{"Mon 2026-03-01", "%a %F", "", "no such day"},
		{"01.03.26", "%d.%m.%Y", "", "four digits"},
		{"-1.5", "%s.%f", "", "negative"},
		{"999999999999", "%s", "", "outside the years"},
		{"2026-03-01 x", "%F", "", `unparsed string " x"`},
		{"2026-03-01 x", "%F %f", "", `cannot parse "%f"`},
		{"2026.0301129 5", "%Y.%m%d%H %f", "", "is not a time"},
		{strings.Repeat("1", 20_000), "%F", "", "too long"},
	} {
		constants := []any{c.layout}
		if c.zone != "" {
			constants = append(constants, c.zone)
		}
		assert.Contains(t, call(t, "parse_time", strconv.Quote(c.text), constants...), c.want, "%.40s", c.text)
	}
	assert.Equal(t, "bad: parse_time takes a string, not the number 2026", call(t, "parse_time", `2026`, "%Y"))
}

func TestParseTimeTakesOnlyTheDaysThatExist(t *testing.T) {
	for layout, format := range map[string]string{"%Y%m%d": "%d%02d%02d", "%d%m%Y": "%02[3]d%02[2]d%[1]d", "%m/%d/%Y": "%[2]d/%[3]d/%[1]d"} {
		f := withConstants(t, "parse_time", layout)
		for i := range 2 * 12 * 31 {
			year, month, day := 2023+i/(12*31), i/31%12+1, i%31+1
			want, _ := time.Parse(time.DateOnly, fmt.Sprintf("%d-%02d-%02d", year, month, day)) // the zero time if there is none
			text := fmt.Sprintf(format, year, month, day)
			require.Equal(t, want, f.Apply(semantics.String(text), new(arena.Arena)).Time(), text)
		}
	}
}

func TestLayoutsThatAreRefused(t *testing.T) {
	for _, name := range []string{"parse_time", "format_time"} {
		for layout, want := range map[string]string{
			"%F %Q": `directive "%Q"`, "%F %": `directive "%"`, "%F %3f": `directive "%3f"`, "%F %-f": `directive "%-f"`, "%999Y": `directive "%999Y"`,
			"2006-01-02": "no directive", "": "no directive", strings.Repeat("%F", 501): "at most 1000 bytes",
		} {
			assert.Regexp(t, "^refused: .*"+want, call(t, name, `""`, layout))
		}
		for _, zone := range []string{"Mars/Base", "ms", "Local", ""} {
			assert.Regexp(t, "^refused: .*not a known time zone", call(t, name, `""`, "%F", zone))
		}
	}
	for layout, want := range map[string]string{
		"%b %e %T": "no year", "%%Y %m": "no year", "%Y-%M-%d": "no month", "%F %I:%M": "no %p", "%G-%m-%d": "no time can be read",
	} {
		assert.Regexp(t, "^refused: .*"+want, call(t, "parse_time", `""`, layout))
	}
}

func TestFormatTime(t *testing.T) {
	const json = `"2026-03-01T12:00:00.025Z"`
	assert.Equal(t, `"v1 12:00:00.025000 +0000 UTC"`, call(t, "format_time", json, "v1 %T.%f %z %Z"))
	assert.Equal(t, `"SUN  1 Mar 3 060 13 +01:00 CET 1772366400%"`, call(t, "format_time", json, "%^a %e %b %-m %j %H %:z %Z %s%%", "Europe/Oslo"))
	assert.Equal(t, `"2026-03-01"`, call(t, "format_time", `1772366400000`, "%F"))
	assert.Equal(t, `"13"`, call(t, "format_time", `"2026-03-01 12:00"`, "%H", "Europe/Oslo"))
	assert.Equal(t, `bad: the string "soon" is not a time`, call(t, "format_time", `"soon"`, "%F"))

	a := &arena.Arena{Largest: 9}
	assert.ErrorContains(t, withConstants(t, "format_time", "%F").Apply(semantics.Raw(json), a).Fault(), "more than 9 bytes")
	assert.Zero(t, a.Size())
}

func TestParseTimePassesItsZoneOnButFormatTimeWritesUTC(t *testing.T) {
	parse := withConstants(t, "parse_time", "%F %R", "Europe/Oslo")
	assert.Equal(t, "Europe/Oslo", parse.Clock.Zone.String())
	format, err := Named("format_time").With([]Argument{{Clock: parse.Clock}, {Constant: semantics.String("%R")}})
	require.NoError(t, err)
	a := new(arena.Arena)
	assert.Equal(t, "12:00", format.Apply(parse.Apply(semantics.String("2026-03-01 13:00"), a), a).Str())
	assert.Zero(t, format.Clock)
}

func TestAge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // its clock starts at 2000-01-01
		assert.Equal(t, "1.5", call(t, "age", `"1999-12-31T23:59:58.5Z"`))
		assert.Equal(t, "-60", call(t, "age", `946684860`))
		assert.Equal(t, "63082281600", call(t, "age", `"0001-01-01"`))
		time.Sleep(time.Minute)
		assert.Equal(t, "0", call(t, "age", `946684860`))
		assert.Equal(t, semantics.Seconds, age(semantics.Int(946684860), nil).Unit())
		assert.Equal(t, `bad: the string "soon" is not a time`, call(t, "age", `"soon"`))
	})
}
