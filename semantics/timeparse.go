package semantics

import (
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/numtext"
)

// SpelledTime returns the time that v is, or that it spells as a string. An
// epoch in a string does not count.
func (v Value) SpelledTime() (Value, bool) {
	if v.form == formString {
		v = parseTime(v.unsafeText(), nil)
	}
	return v, v.form == formTime
}

// SpellsTime is like SpelledTime, but also holds of a time whose zone is only an abbreviation.
func (v Value) SpellsTime() bool {
	t, ok := v.SpelledTime()
	return ok || t.Fault() == errAbbreviation.Fault()
}

// parseTime reads the spellings of a time other than an epoch. A time with no offset
// is in zone, or in UTC if that is nil. The result is missing if s does not spell a
// time, and bad if it spells one that is out of range or ambiguous.
func parseTime(s string, zone *time.Location) Value {
	var d date
	var seconds, nanos int
	hasClock := true
	switch {
	case len(s) < len("/Date(0)/"):
		return Value{}
	case len(s) >= 10 && s[4] == s[7] && (s[4] == '-' || s[4] == '/'): // 2026-03-01
		d = date{fourDigits(s), twoDigits(s[5:]), twoDigits(s[8:])}
		s = s[10:]
		hasClock = len(s) > 1 && (s[0]|0x20 == 't' || s[0] == ' ') && s[1]-'0' <= 9
		if hasClock {
			seconds, nanos, s = parseClock(s[1:])
		} else if len(s) > 0 && s[0] == '-' && len(s) != len("-05:00") {
			return Value{} // 2026-03-01-0042 is an id, not a day in a zone
		}
	case len(s) > 12 && s[2] == '/' && s[6] == '/' && s[11] == ':': // 01/Mar/2026:
		d = date{fourDigits(s[7:]), nameIndex(months, s[3:6]), twoDigits(s)}
		seconds, nanos, s = parseClock(s[12:])
	case len(s) > 17 && s[3:5] == ", " && s[7] == ' ' && s[11] == ' ' && s[16] == ' ' && nameIndex(weekdays, s[:3]) > 0: // Sun, 01 Mar 2026
		d = date{fourDigits(s[12:]), nameIndex(months, s[8:11]), twoDigits(s[5:])}
		seconds, nanos, s = parseClock(s[17:])
	case len(s) >= 15 && s[8]|0x20 == 't' && s[0]-'0' <= 9: // 20260301T120000
		d = date{fourDigits(s), twoDigits(s[4:]), twoDigits(s[6:])}
		seconds = secondOfDay(twoDigits(s[9:]), twoDigits(s[11:]), twoDigits(s[13:]))
		nanos, s = parseFraction(s[15:])
	case s[0] == '/' && s[5] == '(':
		return parseDotNet(s)
	default:
		return Value{}
	}
	if seconds < 0 || !d.exists() {
		return Value{}
	}
	wall := d.days()*daySeconds + int64(seconds)
	switch {
	case s == "Z" || s == "" && zone == nil:
		return instant(wall, int64(nanos))
	case s == "":
		return wallTime(wall, nanos, hasClock, zone)
	}
	s = strings.TrimPrefix(s, " ")
	offset, rest, ok := parseOffset(s)
	switch {
	case ok && (rest == "" || hasClock && isAnnotation(rest)):
		return instant(wall-int64(offset), int64(nanos))
	case hasClock && isAbbreviation(s):
		return abbreviatedTime(wall, nanos, s, zone)
	}
	return Value{}
}

// parseDotNet reads /Date(1772366400000)/. An offset after the number only says where the time was taken.
func parseDotNet(s string) Value {
	const opener, closer, mostDigits = "/Date(", ")/", 15
	if !strings.EqualFold(s[:len(opener)], opener) || !strings.HasSuffix(s, closer) {
		return Value{}
	}
	s = s[len(opener) : len(s)-len(closer)]
	start := len(s) - len(strings.TrimPrefix(s, "-"))
	end := jsontext.SkipDigits(s, start)
	_, rest, _ := parseOffset(s[end:])
	if end == start || end-start > mostDigits || rest != "" {
		return Value{}
	}
	return epoch(numeral(s[:end]), time.Millisecond)
}

const (
	months   = "janfebmaraprmayjunjulaugsepoctnovdec"
	weekdays = "montuewedthufrisatsun"
)

// nameIndex finds three letters in a list of names, counting from 1.
func nameIndex(names, name string) int {
	for i := 0; i < len(names); i += 3 {
		if strings.EqualFold(names[i:i+3], name) {
			return i/3 + 1
		}
	}
	return 0
}

// notDigits is so far below zero that any sum or product of a time's parts stays negative.
const notDigits = -100_000

func twoDigits(s string) int {
	if len(s) < 2 || s[0]-'0' > 9 || s[1]-'0' > 9 {
		return notDigits
	}
	return int(s[0]-'0')*10 + int(s[1]-'0')
}

func fourDigits(s string) int { return twoDigits(s)*100 + twoDigits(s[2:]) }

type date struct{ year, month, day int }

func (d date) exists() bool {
	if d.year < 0 || d.month < 1 || d.month > 12 || d.day < 1 {
		return false
	}
	return d.day <= 28 || d.days() < date{d.year, d.month + 1, 1}.days()
}

// days counts from 1970. The month may be 13.
func (d date) days() int64 {
	// Years begin in March, so that a leap day comes last; 400 more keep them positive.
	year, month := uint32(d.year+400), uint32(d.month)
	if month < 3 {
		year, month = year-1, month+12
	}
	return int64(year*365+year/4-year/100+year/400+(153*(month-3)+2)/5) + int64(d.day) - 865566
}

// parseClock reads 12:00, 12:00:00 or 12:00:00.25. Its seconds are negative if s begins with none.
func parseClock(s string) (seconds, nanos int, rest string) {
	if len(s) < 5 || s[2] != ':' {
		return notDigits, 0, ""
	}
	hour, minute, second := twoDigits(s), twoDigits(s[3:]), 0
	rest = s[5:]
	if len(rest) >= 3 && rest[0] == ':' {
		second = twoDigits(rest[1:])
		nanos, rest = parseFraction(rest[3:])
	}
	return secondOfDay(hour, minute, second), nanos, rest
}

// secondOfDay is negative if no clock shows that time.
func secondOfDay(hour, minute, second int) int {
	if hour > 23 || minute > 59 || second > 59 {
		return notDigits
	}
	return hour*3600 + minute*60 + second
}

// parseFraction reads the fraction of a second, if s begins with one.
func parseFraction(s string) (nanos int, rest string) {
	if len(s) < 2 || s[0] != '.' && s[0] != ',' || s[1]-'0' > 9 {
		return 0, s
	}
	end := jsontext.SkipDigits(s, 1)
	digits := min(end-1, 9)
	for i := range digits {
		nanos = nanos*10 + int(s[1+i]-'0')
	}
	return nanos * int(numtext.PowersOfTen[9-digits]), s[end:]
}

// parseOffset reads how many seconds a zone is ahead of UTC. If s begins with no offset, all of it is the rest.
func parseOffset(s string) (offset int, rest string, ok bool) {
	switch {
	case s == "":
		return 0, s, false
	case s[0]|0x20 == 'z':
		return 0, s[1:], true
	case len(s) < 3:
		return 0, s, false
	case s[0] != '+' && s[0] != '-':
		if strings.EqualFold(s[:3], "UTC") || strings.EqualFold(s[:3], "GMT") {
			return 0, s[3:], true
		}
		return 0, s, false
	}
	hour, minute := twoDigits(s[1:]), 0
	rest = s[3:]
	if minutes := strings.TrimPrefix(rest, ":"); twoDigits(minutes) >= 0 {
		minute = twoDigits(minutes)
		rest = minutes[2:]
	}
	offset = secondOfDay(hour, minute, 0)
	switch {
	case offset < 0:
		return 0, s, false
	case s[0] == '-':
		return -offset, rest, true
	}
	return offset, rest, true
}

// isAnnotation reports whether s, which follows an offset, adds nothing to the
// instant: Java's [Europe/Oslo], or Go's name for the zone and its monotonic clock.
func isAnnotation(s string) bool {
	if s[0] == '[' {
		return len(s) > len("[]") && strings.IndexByte(s, ']') == len(s)-1
	}
	name, monotonic, hasMonotonic := strings.Cut(s[1:], " m=")
	_, rest, isOffset := parseOffset(name)
	_, isNumber := parseNumber(monotonic)
	return s[0] == ' ' && (isAbbreviation(name) || isOffset && rest == "") && isNumber == hasMonotonic
}

func isAbbreviation(s string) bool {
	return 3 <= len(s) && len(s) <= 5 && !strings.ContainsFunc(s, func(r rune) bool { return uint32(r|0x20-'a') >= 26 })
}
