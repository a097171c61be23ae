package semantics

import (
	"strings"
	"time"
)

// In this file, a wall time is what a zone's clock shows, in seconds since it showed the start of 1970.

const daySeconds = 86400

var (
	errAbbreviation = faultyf("has only an abbreviation for its zone")
	errSkipped      = faultyf("is a time that the zone's clock skips")
	errRepeated     = faultyf("is a time that the zone's clock shows twice")
)

func offsetAt(unix int64, zone *time.Location) int64 {
	_, offset := time.Unix(unix, 0).In(zone).Zone()
	return int64(offset)
}

// instants says when a clock shows a wall time: usually once, but twice if the clock
// is put back, and never if it is put forward past that time.
type instants struct {
	first, last int64
	skipped     bool // both are then the instant of the change
}

// instantsShowing finds the instants of a wall time. It assumes that no zone changes its clock twice within two days.
func instantsShowing(wall int64, zone *time.Location) instants {
	before, after := offsetAt(wall-daySeconds, zone), offsetAt(wall+daySeconds, zone)
	early, late := wall-before, wall-after
	switch {
	case before == after:
		return instants{first: early, last: early}
	case offsetAt(early, zone) != before && offsetAt(late, zone) != after:
		change, _ := time.Unix(early, 0).In(zone).ZoneBounds()
		return instants{change.Unix(), change.Unix(), true}
	case offsetAt(early, zone) != before:
		early = late
	case offsetAt(late, zone) != after:
		late = early
	}
	return instants{first: early, last: late}
}

// wallTime reads a wall time that has no offset. It is bad unless the zone's clock shows it exactly once.
// A date alone is the first instant of its day.
func wallTime(wall int64, nanos int, hasClock bool, zone *time.Location) Value {
	at := instantsShowing(wall, zone)
	switch {
	case !hasClock:
	case at.skipped:
		return errSkipped
	case at.first != at.last:
		return errRepeated
	}
	return instant(at.first, int64(nanos))
}

// abbreviatedTime reads a wall time by the offset that an abbreviation has in
// the zone: at that time, or else in another season of that year.
func abbreviatedTime(wall int64, nanos int, abbreviation string, zone *time.Location) Value {
	if zone == nil {
		return errAbbreviation
	}
	at := instantsShowing(wall, zone)
	for _, unix := range [...]int64{at.first, at.last, wall - 91*daySeconds, wall + 91*daySeconds, wall + 182*daySeconds} {
		name, offset := time.Unix(unix, 0).In(zone).Zone()
		if strings.EqualFold(name, abbreviation) {
			return instant(wall-int64(offset), int64(nanos))
		}
	}
	return errAbbreviation
}

var zoneExamples = map[string]string{
	"CET": "Europe/Berlin", "CEST": "Europe/Berlin", "EET": "Europe/Athens", "EEST": "Europe/Athens",
	"BST": "Europe/London", "MSK": "Europe/Moscow", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo",
	"EST": "America/New_York", "EDT": "America/New_York", "CST": "America/Chicago", "CDT": "America/Chicago",
	"MST": "America/Denver", "MDT": "America/Denver", "PST": "America/Los_Angeles", "PDT": "America/Los_Angeles",
	"AEST": "Australia/Sydney", "AEDT": "Australia/Sydney",
}

// zoneUsing gives, for a message, a zone that uses the abbreviation with which a time ends.
func zoneUsing(text string) string {
	if zone, ok := zoneExamples[strings.ToUpper(text[strings.LastIndexAny(text, " 0123456789")+1:])]; ok {
		return zone
	}
	return "Area/City"
}
