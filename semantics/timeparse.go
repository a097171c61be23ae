package semantics

import (
	"strings"
	"time"

	"github.com/winnow/winnow/internal/jsontext"
)

// SpelledTime returns the time that v is, or that it spells as a string. An
// epoch in a string does not count.
func (v Value) SpelledTime() (Value, bool) {
	if v.form == formString {
		return parseTime(v.text(), nil)
	}
	return v, v.form == formTime
}

// parseTime reads the spellings of a time other than an epoch. A time with no
// zone is in zone, or in UTC if that is nil.
func parseTime(s string, zone *time.Location) (Value, bool) {
	var d date
	var clock string
	switch {
	case len(s) < 10:
		return Value{}, false
	case s[4] == s[7] && (s[4] == '-' || s[4] == '/'): // 2026-03-01
		d, s = date{fourDigits(s), twoDigits(s[5:]), twoDigits(s[8:])}, s[10:]
		if len(s) > 1 && (s[0]|0x20 == 't' || s[0] == ' ') && s[1]-'0' <= 9 {
			clock = s[1:]
		} else if len(s) > 0 && s[0] == '-' && len(s) != len("-05:00") {
			return Value{}, false // 2026-03-01-0042 is an id, not a day in a zone
		}
	case len(s) > 12 && s[2] == '/' && s[6] == '/' && s[11] == ':': // 01/Mar/2026:
		d, clock = date{fourDigits(s[7:]), nameIndex(months, s[3:6]), twoDigits(s)}, s[12:]
	case len(s) > 17 && s[3:5] == ", " && s[7] == ' ' && s[11] == ' ' && s[16] == ' ' && nameIndex(weekdays, s[:3]) > 0:
		d, clock = date{fourDigits(s[12:]), nameIndex(months, s[8:11]), twoDigits(s[5:])}, s[17:] // Sun, 01 Mar 2026
	}
	if !d.exists() {
		return Value{}, false
	}
	var seconds, nanos int
	if clock != "" {
		if seconds, nanos, s = parseClock(clock); seconds < 0 {
			return Value{}, false
		}
	}
	unix := d.days()*86400 + int64(seconds)
	if s != "" {
		offset, ok := parseZone(s)
		if !ok {
			return Value{}, false
		}
		unix -= int64(offset)
	} else if zone != nil {
		unix = time.Date(d.year, time.Month(d.month), d.day, 0, 0, seconds, 0, zone).Unix()
	}
	v := instant(unix, int64(nanos))
	return v, v.form == formTime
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
	if s = s[5:]; len(s) >= 3 && s[0] == ':' {
		second, s = twoDigits(s[1:]), s[3:]
		if len(s) > 1 && (s[0] == '.' || s[0] == ',') && s[1]-'0' <= 9 {
			end := jsontext.SkipDigits(s, 1)
			digits := min(end-1, 9)
			for i := range digits {
				nanos = nanos*10 + int(s[1+i]-'0')
			}
			nanos, s = nanos*int(powersOfTen[9-digits]), s[end:]
		}
	}
	if hour > 23 || minute > 59 || second > 59 {
		return notDigits, 0, ""
	}
	return hour*3600 + minute*60 + second, nanos, s
}

// parseZone returns how many seconds the zone is ahead of UTC.
func parseZone(s string) (offset int, ok bool) {
	s = strings.TrimPrefix(s, " ")
	if s == "Z" || s == "z" || strings.EqualFold(s, "UTC") || strings.EqualFold(s, "GMT") {
		return 0, true
	}
	if len(s) < 3 || s[0] != '+' && s[0] != '-' {
		return 0, false
	}
	hour, minute := twoDigits(s[1:]), 0
	if len(s) > 3 {
		rest := strings.TrimPrefix(s[3:], ":")
		if minute = twoDigits(rest); len(rest) != 2 {
			return 0, false
		}
	}
	offset = hour*3600 + minute*60
	if ok = offset >= 0 && hour < 24 && minute < 60; s[0] == '-' {
		offset = -offset
	}
	return offset, ok
}
