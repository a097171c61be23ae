package semantics

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"time"
)

// TimeBucket returns the function that rounds a time down to a multiple of width
// since 1970, on the clock of a zone or, if that is nil, of UTC.
func TimeBucket(width time.Duration, zone *time.Location) (func(Value) Value, error) {
	if width <= 0 {
		return nil, fmt.Errorf("a bucket's width must be above zero, not %s", width)
	}
	return func(v Value) Value {
		t := Clock{}.Read(v)
		switch {
		case t.form != formTime:
			return t
		case zone == nil:
			return instant(floorTime(int64(t.num), t.aux, width))
		}
		return floorInZone(t, width, zone)
	}, nil
}

// floorTime returns the start of a bucket, whose nanoseconds may be negative.
func floorTime(seconds int64, nanos uint32, width time.Duration) (_, _ int64) {
	if width%time.Second == 0 {
		whole := int64(width / time.Second)
		return floorDiv(seconds, whole) * whole, 0
	}
	// Nanoseconds since 1970 can pass 64 bits, so take the remainder in 128.
	high, low := bits.Mul64(uint64(seconds-floorDiv(seconds, int64(width))*int64(width)), 1e9)
	low, carry := bits.Add64(low, uint64(nanos), 0)
	return seconds, int64(nanos) - int64(bits.Rem64(high+carry, low, uint64(width)))
}

func floorInZone(t Value, width time.Duration, zone *time.Location) Value {
	unix := int64(t.num)
	wall, nanos := floorTime(unix+offsetAt(unix, zone), t.aux, width)
	carry := floorDiv(nanos, 1e9)
	wall, nanos = wall+carry, nanos-carry*1e9
	at := instantsShowing(wall, zone)
	switch {
	case at.skipped:
		return instant(at.first, 0)
	case at.last <= unix && width <= time.Duration(at.last-at.first)*time.Second:
		return instant(at.last, nanos) // an hour that comes twice is two buckets, but its day is one
	}
	return instant(at.first, nanos)
}

// NumberBucket returns the function that rounds a number down to a multiple of
// width. Fractions count as the decimals they are written as, so 0.3 lies in
// the bucket 0.3 of width 0.1.
func NumberBucket(width Value) (func(Value) Value, error) {
	if width.Kind() != KindNumber || width.IsNaN() || width.BigFloat().Sign() <= 0 || width.BigFloat().IsInf() {
		return nil, fmt.Errorf("a bucket's width must be above zero and finite, not %s", width.Describe())
	}
	b := buckets{exact: decimal(width)}
	b.whole, b.isWhole = width.Int64()
	if num, denom := b.exact.Num(), b.exact.Denom(); num.BitLen() <= 53 && denom.BitLen() <= 53 {
		b.num, b.denom = float64(num.Int64()), float64(denom.Int64())
	}
	return func(v Value) Value { return b.floor(v).In(v.Unit()) }, nil
}

// buckets holds one width in three forms, so that floor can use the fastest that is exact.
type buckets struct {
	exact      *big.Rat
	num, denom float64 // 0 if too large
	whole      int64
	isWhole    bool
}

func (b buckets) floor(v Value) Value {
	v = ReadNumber(v)
	if v.Kind() != KindNumber {
		return v
	}
	if n, ok := v.Int64(); ok && b.isWhole && n >= math.MinInt64+b.whole {
		return Int(floorDiv(n, b.whole) * b.whole)
	}
	f, _ := v.Float()
	if v.form == formFloat && f-f != 0 { // NaN or infinite
		return v
	}
	if b.num != 0 && math.Abs(f)*b.denom+b.num < 1e14 {
		// Each edge is exact until its one division, and the guess is off by one at most.
		index := math.Floor(f*b.denom/b.num) + 1
		for index*b.num/b.denom > f {
			index--
		}
		return Float(index * b.num / b.denom)
	}
	ratio := new(big.Rat).Quo(decimal(v), b.exact)
	edge := new(big.Rat).SetInt(new(big.Int).Div(ratio.Num(), ratio.Denom()))
	if edge.Mul(edge, b.exact); edge.IsInt() && v.IsInteger() {
		return BigInt(edge.Num())
	}
	f, _ = edge.Float64()
	return Float(f)
}

// decimal returns a finite number as it is written.
func decimal(v Value) *big.Rat {
	text := string(v.appendText(nil))
	if v.form == formFloat && math.Abs(v.float()) > maxSafe {
		text = strconv.FormatFloat(v.float(), 'f', 0, 64)
	}
	r, _ := new(big.Rat).SetString(text)
	return r
}
