package semantics

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWeeksAndMonths(t *testing.T) {
	for _, c := range []struct {
		reason         string
		bucket         func(int, *time.Location) (func(Value) Value, error)
		count          int
		zone, in, want string
	}{
		{"a Sunday ends its week", WeekBucket, 1, "", "2026-03-01T23:59:59.9Z", `"2026-02-23T00:00:00Z"`},
		{"a Monday begins one", WeekBucket, 1, "", "2026-03-02", `"2026-03-02T00:00:00Z"`},
		{"the first fortnight", WeekBucket, 2, "", "1970-01-11", `"1969-12-29T00:00:00Z"`},
		{"the first week of all", WeekBucket, 1, "", "0001-01-03", `"0001-01-01T00:00:00Z"`},
		{"already Monday in the zone", WeekBucket, 1, "Europe/Oslo", "2026-03-01T23:30Z", `"2026-03-01T23:00:00Z"`},
		{"a leap day", MonthBucket, 1, "", "2024-02-29", `"2024-02-01T00:00:00Z"`},
		{"a quarter", MonthBucket, 3, "", "2026-06-30", `"2026-04-01T00:00:00Z"`},
		{"a year before 1970", MonthBucket, 12, "", "1969-12-31", `"1969-01-01T00:00:00Z"`},
		{"the offset at its start", MonthBucket, 1, "Europe/Oslo", "2026-03-31T12:00Z", `"2026-02-28T23:00:00Z"`},
		{"a midnight that is skipped", MonthBucket, 1, "America/Asuncion", "2023-10-15", `"2023-10-01T04:00:00Z"`},
		{"before the year 1", MonthBucket, 100_000, "", "1969-01-01", "bad"},
		{"a placeholder", MonthBucket, 1, "", "-", "missing"},
	} {
		zone, err := time.LoadLocation(c.zone)
		require.NoError(t, err)
		floor, err := c.bucket(c.count, zone)
		require.NoError(t, err)
		assert.Equal(t, c.want, show(floor(String(c.in))), c.reason)
	}
	for _, count := range []int{0, 100_001} {
		_, err := WeekBucket(count, nil)
		assert.ErrorContains(t, err, "from 1 to 100000 weeks")
	}
}
