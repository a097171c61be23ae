package sample

import (
	"cmp"
	"strconv"
	"strings"
	"time"
)

// These types have the methods and the fields of those in other modules, which winnow knows without importing them.

// A Decimal is like shopspring's: it marshals in quotes, and unmarshals with or without them.
type Decimal struct{ text string }

// NewDecimal returns the decimal that a numeral spells.
func NewDecimal(numeral string) Decimal { return Decimal{numeral} }

// Float64 returns the nearest float64, which it never claims to be exact.
func (d Decimal) Float64() (f float64, exact bool) {
	f, _ = strconv.ParseFloat(d.text, 64)
	return f, false
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	f, _ := d.Float64()
	return cmp.Compare(f, 0)
}

// MarshalJSON writes the numeral as a string.
func (d Decimal) MarshalJSON() ([]byte, error) { return strconv.AppendQuote(nil, d.text), nil }

// UnmarshalJSON reads a numeral.
func (d *Decimal) UnmarshalJSON(text []byte) error {
	d.text = strings.Trim(string(text), `"`)
	return nil
}

// A Timestamp is like protobuf's.
type Timestamp struct {
	Seconds int64 `json:"seconds,omitempty"`
	Nanos   int32 `json:"nanos,omitempty"`
}

// NewTimestamp returns the timestamp of t.
func NewTimestamp(t time.Time) *Timestamp { return &Timestamp{t.Unix(), int32(t.Nanosecond())} }

// AsTime returns the time in UTC.
func (t *Timestamp) AsTime() time.Time { return time.Unix(t.Seconds, int64(t.Nanos)).UTC() }

// A Duration is like protobuf's.
type Duration Timestamp

// AsDuration returns the duration, or the nearest that a time.Duration can hold.
func (d *Duration) AsDuration() time.Duration { return (*Timestamp)(d).AsTime().Sub(time.Unix(0, 0)) }

// A StringValue is like protobuf's.
type StringValue struct {
	Value string `json:"value,omitempty"`
}

// ProtoMessage marks a protobuf message.
func (*StringValue) ProtoMessage() {}
