package render

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/winnow/winnow/semantics"
)

func cellOf(unix int64) cell { return cell(`"` + time.Unix(unix, 0).UTC().Format(time.RFC3339) + `"`) }

func TestAnAxisHasTheBucketsThatRowsWouldFill(t *testing.T) {
	for _, c := range []struct{ zone, day string }{
		{"UTC", "1969-12-31"},
		{"Europe/Oslo", "2026-03-29"}, {"Europe/Oslo", "2026-10-25"}, {"Europe/Oslo", "2040-12-31"},
		{"America/Havana", "2026-03-08"}, {"America/Havana", "2026-11-01"}, // at midnight
		{"Australia/Lord_Howe", "2026-04-05"}, {"Australia/Lord_Howe", "2026-10-04"}, // by half an hour
		{"Pacific/Apia", "2011-12-30"}, // by a day
	} {
		zone, err := time.LoadLocation(c.zone)
		require.NoError(t, err)
		day, err := time.Parse(time.DateOnly, c.day)
		require.NoError(t, err)
		for _, minutes := range []time.Duration{10, 45, 60, 90, 120, 420, 1440} {
			axis := newTimeAxis(minutes*time.Minute, zone)
			filled := map[int64]bool{}
			for at := day.AddDate(0, 0, -2); at.Before(day.AddDate(0, 0, 3)); at = at.Add(5 * time.Minute) {
				filled[axis.floor(semantics.Time(at)).Unix()] = true
			}
			starts := slices.Sorted(maps.Keys(filled))
			n, label := timesBetween(axis, cellOf(starts[0]), cellOf(starts[len(starts)-1]), nil)
			require.EqualValues(t, len(starts)-2, n, "%v %s", c, axis.width)
			for i := int64(1); i <= n; i += 1 + n/100 {
				require.Equal(t, cellOf(starts[i]).text(), label(i), "%v %s", c, axis.width)
			}
		}
	}
}

func TestALongGapIsCountedWithoutVisitingIt(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Oslo")
	require.NoError(t, err)
	n, _ := timesBetween(newTimeAxis(time.Millisecond, zone), cellOf(0), cellOf(2e10), nil)
	require.EqualValues(t, int64(2e13-1), n)
	n, _ = timesBetween(newTimeAxis(time.Nanosecond, nil), cellOf(0), cellOf(2e10), nil)
	require.Zero(t, n, "the count does not fit")
}
