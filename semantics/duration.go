package semantics

import "time"

// A Unit is what a number is known to count. It is kept in the aux of a Value, above
// the other things that aux holds for a number: a reflect.Kind or the length of a numeral.
type Unit uint32

// A Go time.Duration counts Nanoseconds. A difference of times counts Seconds. Most numbers have no unit, which is 0.
const (
	Nanoseconds Unit = 1 << 16
	Seconds     Unit = 1 << 17

	unitBits = uint32(Nanoseconds | Seconds)
)

func ofDuration(d time.Duration) Value { return Int(int64(d)).In(Nanoseconds) }

// Unit returns that of a number, and 0 for any other kind.
func (v Value) Unit() Unit {
	if v.Kind() != KindNumber {
		return 0
	}
	return Unit(v.aux & unitBits)
}

// In returns a number with a unit in the place of its own, and any other kind as it is.
// It does not convert: it is for results that are computed from durations, such as their sum.
func (v Value) In(unit Unit) Value {
	if v.Kind() == KindNumber {
		v.aux = v.aux&^unitBits | uint32(unit)
	}
	return v
}

// IsDuration reports whether v is a number that is known to count nanoseconds.
func (v Value) IsDuration() bool { return v.Unit() == Nanoseconds }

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
