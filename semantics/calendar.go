package semantics

import (
	"cmp"
	"fmt"
	"time"
)

// WeekBucket is TimeBucket for a width in weeks. They begin on Monday, and count from the one that holds 1 January 1970.
func WeekBucket(weeks int, zone *time.Location) (func(Value) Value, error) {
	const firstMonday = -3 * daySeconds
	width := int64(weeks) * 7 * daySeconds
	return calendarBucket(weeks, "weeks", zone, func(wall int64) int64 { return floorDiv(wall-firstMonday, width)*width + firstMonday })
}

// MonthBucket is TimeBucket for a width in months. They count from January 1970, so 3 gives quarters and 12 years.
func MonthBucket(months int, zone *time.Location) (func(Value) Value, error) {
	return calendarBucket(months, "months", zone, func(wall int64) int64 {
		year, month, _ := time.Unix(wall, 0).UTC().Date()
		passed := floorDiv(int64((year-1970)*12+int(month-time.January)), int64(months)) * int64(months)
		return time.Date(1970, time.January+time.Month(passed), 1, 0, 0, 0, 0, time.UTC).Unix()
	})
}

// calendarBucket is given the function that rounds a wall time down.
func calendarBucket(count int, unit string, zone *time.Location, floor func(wall int64) int64) (func(Value) Value, error) {
	const most = 100_000
	if count < 1 || count > most {
		return nil, fmt.Errorf("a bucket's width must be from 1 to %d %s, not %d", most, unit, count)
	}
	zone = cmp.Or(zone, time.UTC)
	return func(v Value) Value {
		t := Clock{}.Read(v)
		if t.form != formTime {
			return t
		}
		wall := floor(t.Unix() + offsetAt(t.Unix(), zone))
		return instant(instantsShowing(wall, zone).first, 0)
	}, nil
}
