package semantics

import (
	"fmt"
	"time"
)

// A Clock says how to read a time that does not give its own unit or zone.
type Clock struct {
	Unit time.Duration  // of epochs; if 0, their size picks one
	Zone *time.Location // of times that have no offset; if nil, UTC
}

// Read converts v to a time. It takes a time, a string that spells one, a count
// since 1970, or a wrapper such as MongoDB's {"$date": ...}.
func (c Clock) Read(v Value) Value {
	t := v
	switch v.Kind() {
	case KindNumber:
		t = c.readNumber(v)
	case KindString:
		t = c.readString(v.unsafeText())
	case KindObject:
		t = c.readWrapped(v)
	}
	if t.form != formTime {
		return notATime(v, t)
	}
	t.ptr = nil // in UTC
	return t
}

func (c Clock) readString(s string) Value {
	t := parseTime(s, c.Zone)
	if t.Kind() == KindMissing && spellsEpoch(s) {
		return c.readNumber(numeral(s))
	}
	return t
}

func (c Clock) readNumber(v Value) Value {
	if c.Unit != 0 {
		return epoch(v, c.Unit)
	}
	if n, ok := v.Int64(); ok && 19e12 <= n && n < 21e12 { // 20260301120000
		return parseTime(fmt.Sprintf("%dT%06d", n/1e6, n%1e6), c.Zone)
	}
	return epochBySize(v)
}

func (c Clock) readWrapped(v Value) Value {
	key, inside := v.wrapped()
	if key != "$date" {
		return Value{}
	}
	if inside.Kind() == KindString {
		return parseTime(inside.unsafeText(), c.Zone)
	}
	if millis := ReadNumber(inside); millis.Kind() == KindNumber {
		return epoch(millis, time.Millisecond)
	}
	return inside
}

// notATime returns the result for a v that gave no time. The outcome is what the attempt to read it gave.
func notATime(v, outcome Value) Value {
	switch fault := outcome.Fault(); fault {
	case nil, errYear.Fault():
		return notConverted(v, "a time")
	case errAbbreviation.Fault():
		return Faulty(&Fault{
			Err:      fmt.Errorf("%s %w", v.Describe(), fault.Err),
			Function: "datetime", Argument: `"` + zoneUsing(v.Str()) + `"`, Fix: "or the zone that it is in",
		})
	case errSkipped.Fault(), errRepeated.Fault():
		return Faulty(&Fault{
			Err: fmt.Errorf("%s %w", v.Describe(), fault.Err),
			Fix: `it needs an offset; a zone that never changes, such as "Etc/GMT-1" for +01:00, gives it one`,
		})
	}
	return outcome
}
