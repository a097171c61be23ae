package semantics

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEpochs(t *testing.T) {
	for _, c := range []struct {
		reason string
		in     any
		unit   time.Duration
		want   time.Time
	}{
		{"zero in any unit", 0, 0, time.Unix(0, 0)},
		{"seconds from 1e8", 1e8, 0, time.Unix(1e8, 0)},
		{"and below 1e10", int64(1e10 - 1), 0, time.Unix(1e10-1, 0)},
		{"milliseconds from 1e11", int64(1e11), 0, time.UnixMilli(1e11)},
		{"and below 1e13", 1e13 - 1, 0, time.UnixMilli(1e13 - 1)},
		{"microseconds from 1e14", 1e14, 0, time.UnixMicro(1e14)},
		{"and below 1e16, which a float would round up", int64(1e16 - 1), 0, time.UnixMicro(1e16 - 1)},
		{"14 digits are a date and a time", 20260301120000.0, 0, noon},
		{"in a string too", "20260301120000", 0, noon},
		{"unless a unit is named", int64(20260301120000), time.Microsecond, time.UnixMicro(20260301120000)},
		{"a wrapped time", Raw(`{"$date":"2026-03-01T13:00:00+01:00"}`), 0, noon},
		{"counts milliseconds, whatever its size", object{"$date": -5}, time.Second, time.UnixMilli(-5)},
		{"also in a wrapped number", object{"$date": object{"$numberLong": "1772366400000"}}, 0, noon},
		{"or is a time", object{"$date": noon}, 0, noon},
		{"nanoseconds from 1e17", 1e17, 0, time.Unix(0, 1e17)},
		{"nanoseconds are exact", int64(1772366400123456789), 0, time.Unix(0, 1772366400123456789)},
		{"also past int64", uint64(1e19 + 1), 0, time.Unix(1e10, 1)},
		{"magnitude picks the unit", int64(-1e11 - 1), 0, time.UnixMilli(-1e11 - 1)},
		{"a fraction rounds to the microsecond", 1772366400.1234567, 0, time.UnixMicro(1772366400123457)},
		{"and may carry", 0.9999999, time.Second, time.Unix(1, 0)},
		{"a fraction before 1970", -1.5, time.Second, time.UnixMilli(-1500)},
		{"a string of nine digits", "123456789", 0, time.Unix(123456789, 0)},
		{"with a fraction", "1772366400123.5", 0, time.UnixMicro(1772366400123500)},
		{"a named unit overrides magnitude", 5, time.Millisecond, time.UnixMilli(5)},
		{"also in a string", "123456789", time.Nanosecond, time.Unix(0, 123456789)},
	} {
		got, _ := Clock{Unit: c.unit}.Read(val(c.in)).Any()
		assert.Equal(t, c.want.UTC(), got, c.reason)
	}
}

func TestWhatIsNoEpoch(t *testing.T) {
	for _, in := range (array{nan, inf, 1e30, -9e10, "12345678", "123456789.", "-123456789", "123456789x", strings.Repeat("1", 1001), true, "20261301120000", object{"$date": "5"}, object{"date": 0}}) {
		assert.Equal(t, KindBad, Clock{}.Read(Of(in)).Kind(), "%v", in)
	}
}

func TestAnEpochOfNoClearUnitNamesOne(t *testing.T) {
	for in, unit := range map[any]string{
		1: "s", 20260301: "s", 1e8 - 1: "s", 1e10: "ms", "50000000000": "ms", -62135596800.0: "ms", 1e13: "us", 1e16: "ns", int64(1e17 - 1): "ns",
	} {
		fault := Clock{}.Read(Of(in)).Fault()
		require.NotNil(t, fault, in)
		assert.ErrorContains(t, fault, "is not clear from its size")
		assert.Equal(t, `datetime "`+unit+`"`, fault.Function+" "+fault.Argument, in)
	}
}

func TestUnixRoundsDown(t *testing.T) {
	assert.Equal(t, int64(-1), Time(time.UnixMilli(-1)).Unix())
}
