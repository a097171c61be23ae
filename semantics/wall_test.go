package semantics

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAWallIsReadAsItsSpellingIs(t *testing.T) {
	for _, name := range []string{"UTC", "Europe/Oslo", "America/Havana"} { // Havana skips a midnight
		zone, err := time.LoadLocation(name)
		require.NoError(t, err)
		clock := Clock{Zone: zone}
		for _, spelled := range []string{"2026-03-08 00:00:00", "2026-03-29 02:30:00", "2026-10-25 02:30:00.5", "0001-01-01 00:00:00"} {
			shown, err := time.Parse(time.DateTime, spelled)
			require.NoError(t, err)
			for _, abbreviation := range []string{"", "UTC", "GMT", "+03", "CET", "CEST", "XYZ"} {
				text := String(spelled + abbreviation)
				want, got := clock.Read(text), clock.ReadWall(Wall{shown, true, abbreviation}, text)
				require.Equal(t, want.Kind(), got.Kind(), text.Str())
				assert.Equal(t, want.Time(), got.Time(), text.Str())
				if want.Kind() == KindBad {
					assert.EqualError(t, got.Fault(), want.Fault().Error())
				}
			}
			day := String(spelled[:len(time.DateOnly)])
			assert.Equal(t, clock.Read(day).Time(), clock.ReadWall(Wall{Shown: shown.Truncate(24 * time.Hour)}, day).Time())
		}
	}
}

func TestTheFixForAWallsAbbreviationIsAZone(t *testing.T) {
	fault := Clock{}.ReadWall(Wall{Abbreviation: "PST"}, String("x")).Fault()
	assert.Contains(t, fault.Fix, "America/Los_Angeles")
	assert.Empty(t, fault.Function)
}
