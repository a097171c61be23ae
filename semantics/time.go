package semantics

import (
	"cmp"
	"time"
	"unsafe"
)

// Unix seconds of the first instant of year 1 and of the last second of year 9999.
const (
	firstSecond = -62135596800
	lastSecond  = 253402300799
)

var errYear = faultyf("the time is outside the years 1 to 9999")

// Time returns a time. Outside the years 1 to 9999 it is bad.
func Time(t time.Time) Value {
	v := instant(t.Unix(), int64(t.Nanosecond()))
	if v.form == formTime {
		v.ptr = unsafe.Pointer(t.Location())
	}
	return v
}

// Time returns a time in UTC, and the zero time for any other kind.
func (v Value) Time() time.Time {
	if v.form != formTime {
		return time.Time{}
	}
	return v.time()
}

// Unix returns the whole seconds of a time since 1970.
func (v Value) Unix() int64 { return int64(v.num) }

// instant returns the time that lies some seconds and nanoseconds, of either sign, after 1970.
func instant(seconds, nanos int64) Value {
	if uint64(nanos) >= 1e9 {
		carry := floorDiv(nanos, 1e9)
		seconds, nanos = seconds+carry, nanos-carry*1e9
	}
	if seconds < firstSecond || seconds > lastSecond {
		return errYear
	}
	return Value{form: formTime, num: uint64(seconds), aux: uint32(nanos)}
}

// floorDiv divides by a positive number, rounding down.
func floorDiv(n, by int64) int64 {
	if n%by < 0 {
		return n/by - 1
	}
	return n / by
}

func compareTimes(a, b Value) int {
	if a.num != b.num {
		return cmp.Compare(int64(a.num), int64(b.num))
	}
	return cmp.Compare(a.aux, b.aux)
}

// appendSortable writes a time as 2026-03-01T12:00:00.000000000Z, its place among strings.
func (v Value) appendSortable(dst []byte) []byte {
	t := v.time()
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	dst = append(dst, "0000-00-00T00:00:00.000000000Z"...)
	text := dst[len(dst)-30:]
	putDigits(text[:4], uint32(year))
	putDigits(text[5:7], uint32(month))
	putDigits(text[8:10], uint32(day))
	putDigits(text[11:13], uint32(hour))
	putDigits(text[14:16], uint32(minute))
	putDigits(text[17:19], uint32(second))
	putDigits(text[20:29], v.aux)
	return dst
}

func putDigits(dst []byte, n uint32) {
	for i := len(dst) - 1; i >= 0; i-- {
		dst[i] = byte('0' + n%10)
		n /= 10
	}
}
