package semantics

import "time"

// nanoseconds marks a number that came as a time.Duration. It lies above every reflect.Kind, and the length of any numeral.
const nanoseconds = 1 << 16

func ofDuration(d time.Duration) Value { return Int(int64(d)).AsDuration(true) }

// IsDuration reports whether v is a number that is known to count nanoseconds.
func (v Value) IsDuration() bool { return v.aux&nanoseconds != 0 && v.Kind() == KindNumber }

// AsDuration returns a number of which IsDuration holds, if wanted, for one that was worked out from durations.
func (v Value) AsDuration(wanted bool) Value {
	if wanted {
		v.aux |= nanoseconds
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
	return unread(v, "a duration")
}
