package semantics

import (
	"testing"
	"time"
	_ "time/tzdata" // the zones, wherever the tests run

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func zone(t *testing.T, name string) *time.Location {
	loaded, err := time.LoadLocation(name)
	require.NoError(t, err)
	return loaded
}

func TestTimesInAZone(t *testing.T) {
	for _, c := range []struct{ reason, zone, text, want string }{
		{"just before the clock goes forward", "Europe/Oslo", "2026-03-29 01:59", "2026-03-29T00:59:00Z"},
		{"and just after", "Europe/Oslo", "2026-03-29 03:00", "2026-03-29T01:00:00Z"},
		{"an abbreviation settles the repeated hour", "Europe/Oslo", "2026-10-25 02:30:00 CEST", "2026-10-25T00:30:00Z"},
		{"either way", "Europe/Oslo", "2026-10-25 02:30cet", "2026-10-25T01:30:00Z"},
		{"and holds out of its season", "Europe/Oslo", "2026-07-01 12:00 CET", "2026-07-01T11:00:00Z"},
		{"it has the offset of its day", "Europe/Moscow", "2013-03-01 12:00 MSK", "2013-03-01T08:00:00Z"},
		{"a day with no midnight still begins", "America/Havana", "2026-03-08", "2026-03-08T05:00:00Z"},
	} {
		assert.Equal(t, c.want, ReadText(Clock{Zone: zone(t, c.zone)}.Read(String(c.text))).Str(), c.reason)
	}
}

func TestATimeThatItsZoneDoesNotPlaceIsBad(t *testing.T) {
	oslo := Clock{Zone: zone(t, "Europe/Oslo")}
	assert.ErrorContains(t, oslo.Read(String("2026-03-29 02:30")).Fault(), "skips")
	assert.ErrorContains(t, oslo.Read(String("2026-10-25 02:30")).Fault(), "shows twice")
	assert.Equal(t, `"America/Los_Angeles"`, oslo.Read(String("2026-03-01 12:00 pst")).Fault().Argument)
	assert.Equal(t, `"Area/City"`, Clock{}.Read(String("2026-03-01 12:00 XYZ")).Fault().Argument)
}

func TestTheZoneThatAFixNamesReadsTheTime(t *testing.T) {
	for abbreviation, name := range zoneExamples {
		assert.Equal(t, KindTime, Clock{Zone: zone(t, name)}.Read(String("2026-03-01 12:00 "+abbreviation)).Kind(), abbreviation)
	}
}

func TestBucketsFollowTheClockOfTheirZone(t *testing.T) {
	const oneDay = 24 * time.Hour
	for _, c := range []struct {
		reason, zone string
		width        time.Duration
		in, want     string
	}{
		{"a short day", "Europe/Oslo", oneDay, "2026-03-29T23:59:59.5+02:00", "2026-03-29T00:00:00+01:00"},
		{"the day after", "Europe/Oslo", oneDay, "2026-03-30T00:00:00+02:00", "2026-03-30T00:00:00+02:00"},
		{"a long day", "Europe/Oslo", oneDay, "2026-10-25T23:30:00+01:00", "2026-10-25T00:00:00+02:00"},
		{"an hour that comes twice", "Europe/Oslo", time.Hour, "2026-10-25T02:30:00+02:00", "2026-10-25T02:00:00+02:00"},
		{"is two buckets", "Europe/Oslo", time.Hour, "2026-10-25T02:30:00+01:00", "2026-10-25T02:00:00+01:00"},
		{"a day with two midnights is one", "America/Havana", oneDay, "2026-11-01T00:30:00-05:00", "2026-11-01T00:00:00-04:00"},
		{"one with none begins at the change", "America/Havana", oneDay, "2026-03-08T12:00:00-04:00", "2026-03-08T01:00:00-04:00"},
		{"hours at half past", "Asia/Kolkata", time.Hour, "2026-03-01T12:10:00+05:30", "2026-03-01T12:00:00+05:30"},
	} {
		floor, err := TimeBucket(c.width, zone(t, c.zone))
		require.NoError(t, err)
		assert.Equal(t, show(Clock{}.Read(String(c.want))), show(floor(String(c.in))), c.reason)
	}
}
