package semantics

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestEpochs(t *testing.T) {
	for _, c := range []struct {
		reason string
		in     any
		unit   time.Duration
		want   time.Time
	}{
		{"seconds below 1e11", int64(1e11 - 1), 0, time.Unix(1e11-1, 0)},
		{"milliseconds from 1e11", int64(1e11), 0, time.UnixMilli(1e11)},
		{"and below 1e14", 1e14 - 1, 0, time.UnixMilli(1e14 - 1)},
		{"microseconds from 1e14", 1e14, 0, time.UnixMicro(1e14)},
		{"and below 1e17, which a float would round up", int64(1e17 - 1), 0, time.UnixMicro(1e17 - 1)},
		{"nanoseconds from 1e17", 1e17, 0, time.Unix(0, 1e17)},
		{"nanoseconds are exact", int64(1772366400123456789), 0, time.Unix(0, 1772366400123456789)},
		{"also past int64", uint64(1e19 + 1), 0, time.Unix(1e10, 1)},
		{"magnitude picks the unit", int64(-1e11 - 1), 0, time.UnixMilli(-1e11 - 1)},
		{"a fraction rounds to the microsecond", 1772366400.1234567, 0, time.UnixMicro(1772366400123457)},
		{"and may carry", 0.9999999, 0, time.Unix(1, 0)},
		{"a fraction before 1970", -1.5, 0, time.UnixMilli(-1500)},
		{"a string of nine digits", "123456789", 0, time.Unix(123456789, 0)},
		{"with a fraction", "1772366400123.5", 0, time.UnixMicro(1772366400123500)},
		{"a named unit overrides magnitude", 5, time.Millisecond, time.UnixMilli(5)},
		{"also in a string", "123456789", time.Nanosecond, time.Unix(0, 123456789)},
	} {
		got, _ := Clock{Unit: c.unit}.Read(Of(c.in)).Any()
		assert.Equal(t, c.want.UTC(), got, c.reason)
	}
}

func TestWhatIsNoEpoch(t *testing.T) {
	for _, in := range (array{nan, inf, 1e30, -9e10, "12345678", "123456789.", "-123456789", "123456789x", strings.Repeat("1", 1001), true}) {
		assert.Equal(t, KindBad, Clock{}.Read(Of(in)).Kind(), "%v", in)
	}
}
