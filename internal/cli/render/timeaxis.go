package render

import (
	"cmp"
	"time"

	"github.com/winnow/winnow/semantics"
)

// A timeAxis finds the starts of buckets of time. They lie one width apart, except where the zone changes its clock.
type timeAxis struct {
	width time.Duration
	zone  *time.Location
	floor func(semantics.Value) semantics.Value
}

func newTimeAxis(width time.Duration, zone *time.Location) timeAxis {
	floor, _ := semantics.TimeBucket(width, zone) // the query has been checked
	return timeAxis{width, cmp.Or(zone, time.UTC), floor}
}

// An axis finds the starts of buckets of time.
type axis interface {
	// count returns how many lie between two.
	count(first, last time.Time) int64
	// next returns the first after t, and need look no further than last.
	next(t, last time.Time) time.Time
}

// A calendarAxis is that of weeks or months. It gives the start of a time's bucket.
type calendarAxis func(time.Time) time.Time

func (floor calendarAxis) count(first, last time.Time) (n int64) {
	for t := floor.next(first, last); t.Before(last); t = floor.next(t, last) {
		n++
	}
	return n
}

func (floor calendarAxis) next(t, last time.Time) time.Time {
	const shortestWeek = 6 * 24 * time.Hour
	probe := t.Add(shortestWeek)
	for probe.Before(last) && !floor(probe).After(t) {
		probe = probe.Add(shortestWeek)
	}
	return floor(earlier(probe, last))
}

func timesBetween(a axis, from, to cell, shownIn *time.Location) (n int64, label func(i int64) string) {
	first, err := time.Parse(time.RFC3339, from.text())
	if err != nil {
		return 0, nil
	}
	last, err := time.Parse(time.RFC3339, to.text())
	if err != nil {
		return 0, nil
	}
	descends := last.Before(first)
	if descends {
		first, last = last, first
	}
	n = a.count(first, last)
	return n, func(i int64) string {
		if descends {
			i = n + 1 - i
		}
		t := first
		for range i {
			t = a.next(t, last)
		}
		return In(t, shownIn).Format(time.RFC3339Nano)
	}
}

// count returns how many buckets start between two times, or 0 if that overflows. It leaps from one clock change to the next.
func (a timeAxis) count(first, last time.Time) (n int64) {
	for t := a.next(first, last); t.Before(last) && n >= 0; t = a.next(t, last) {
		further := (earlier(a.nextChange(t), last).Sub(t) - 1) / a.width
		n += 1 + int64(further)
		t = t.Add(further * a.width)
	}
	return max(n, 0)
}

// next returns the first start after t, and looks no further than last.
func (a timeAxis) next(t, last time.Time) time.Time {
	for {
		t = earlier(a.nextMultiple(t), a.nextChange(t))
		start := semantics.Time(t)
		if !t.Before(last) || semantics.Equal(a.floor(start), start) {
			return t
		}
	}
}

// nextMultiple returns when the clock, if it did not change, would next show a multiple of the width since 1970.
func (a timeAxis) nextMultiple(t time.Time) time.Time {
	_, offset := t.In(a.zone).Zone()
	wall := time.Unix(time.Time{}.Unix()+t.Unix()+int64(offset), int64(t.Nanosecond())) // Truncate counts from the zero time
	return t.Add(a.width - wall.Sub(wall.Truncate(a.width)))
}

// nextChange returns a time after t until which the zone keeps its offset.
func (a timeAxis) nextChange(t time.Time) time.Time {
	_, end := t.In(a.zone).ZoneBounds()
	switch {
	case end.IsZero():
		return t.AddDate(200, 0, 0) // near enough for the difference to fit a Duration
	case !end.After(t):
		return end.Add(24 * time.Hour) // ZoneBounds may end a leap year a day early
	}
	return end
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
