package semantics

import (
	"cmp"
	"fmt"
	"time"
)

// A Wall is a date and a time of day that some text spells with no offset.
type Wall struct {
	Shown        time.Time // what the clock shows, as if it were in UTC
	HasClock     bool      // false for a date alone
	Abbreviation string    // of its zone, if the text has one
}

// ReadWall converts w to a time by the rules of Read. The text is for the message if it is bad.
func (c Clock) ReadWall(w Wall, text Value) Value {
	wall, nanos := w.Shown.Unix(), w.Shown.Nanosecond()
	var t Value
	switch offset, rest, isOffset := parseOffset(w.Abbreviation); {
	case w.Abbreviation == "":
		t = wallTime(wall, nanos, w.HasClock, cmp.Or(c.Zone, time.UTC))
	case isOffset && rest == "":
		t = instant(wall-int64(offset), int64(nanos))
	default:
		t = abbreviatedTime(wall, nanos, w.Abbreviation, c.Zone)
	}
	switch t.Fault() {
	case nil:
		return t
	case errAbbreviation.Fault():
		return Faulty(&Fault{
			Err: fmt.Errorf("%s %w", text.Describe(), t.Fault().Err),
			Fix: fmt.Sprintf("give the zone that uses it, such as %q", zoneUsing(w.Abbreviation)),
		})
	}
	return notATime(text, t)
}
