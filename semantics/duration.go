package semantics

import "time"

// ReadDuration gives a number as it is, and a string such as 2m3s in seconds.
func ReadDuration(v Value) Value {
	if v.Kind() == KindNumber {
		return v
	}
	if d, err := time.ParseDuration(v.Str()); err == nil {
		return Seconds(d)
	}
	return unread(v, "a duration")
}

// Seconds returns d as a number of seconds.
func Seconds(d time.Duration) Value { return Float(float64(d) / 1e9) }
