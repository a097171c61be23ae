package semantics

import "time"

// durationFlag is set in the aux of a number that came as a time.Duration. It is larger
// than the other things that aux holds for a number: a reflect.Kind or the length of a numeral.
const durationFlag = 1 << 16

func ofDuration(d time.Duration) Value { return Int(int64(d)).AsDuration(true) }

// IsDuration reports whether v is a number that is known to count nanoseconds.
func (v Value) IsDuration() bool { return v.aux&durationFlag != 0 && v.Kind() == KindNumber }

// AsDuration returns the number v, flagged as a duration if wanted is true. It is for
// results that are computed from durations, such as their sum.
func (v Value) AsDuration(wanted bool) Value {
	if wanted {
		v.aux |= durationFlag
	}
	return v
}

// ReadDuration gives a time.Duration or a string such as 2m3s in seconds, and any other number as it is.
func ReadDuration(v Value) Value {
	if v.IsDuration() {
		nanos, _ := v.Float()
		return Float(nanos / 1e9)
	}
	if v.Kind() == KindNumber {
		return v
	}
	if d, err := time.ParseDuration(v.Str()); err == nil {
		return Float(float64(d) / 1e9)
	}
	return notConverted(v, "a duration")
}
