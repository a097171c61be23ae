package semantics

import "time"

// nanoseconds marks an integer that came as a time.Duration. It lies above every reflect.Kind.
const nanoseconds = 1 << 8

func ofDuration(d time.Duration) Value { return Value{form: formInt, num: uint64(d), aux: nanoseconds} }

// ReadDuration gives a time.Duration or a string such as 2m3s in seconds, and any other number as it is.
func ReadDuration(v Value) Value {
	if v.form == formInt && v.aux == nanoseconds {
		return Seconds(time.Duration(v.num))
	}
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
