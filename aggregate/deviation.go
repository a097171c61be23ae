package aggregate

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/numtext"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// FuncStdDev is the aggregate that measures spread.
const FuncStdDev Func = "stddev"

var deviations = []*Descriptor{{
	Func:      FuncStdDev,
	Help:      "the standard deviation of the sample",
	Takes:     function.Numbers,
	Gives:     semantics.KindNumber,
	KeepsUnit: true,
	New:       func(float64) Accumulator { return new(deviation) },
}}

// StdDev is the square root of the sample's variance, which is exact until it is rounded to 53 bits.
// Floats count as in Sum. It is null for fewer than two numbers.
func StdDev(field string) Spec { return Spec{Func: FuncStdDev, Field: field} }

// A deviation holds the exact totals of its items and of their squares, so that no split can change it.
type deviation struct {
	items     int64
	usual     millionths
	spilled   *moments       // the totals of the other items
	unit      semantics.Unit // that some item had
	nonFinite bool           // some item was
}

// millionths has the totals of the items that are a whole number of those, in machine words.
type millionths struct {
	total     int64
	high, low uint64 // of the squares
}

func (d *deviation) Add(item semantics.Value) {
	d.items++
	d.unit = max(d.unit, item.Unit())
	const largest = 1 << 41 // whose millionths are modest
	n, fits := item.Int64()
	if f, isFloat := item.HeldFloat(); fits && -largest < n && n < largest {
		n *= 1e6
	} else if n, fits = numtext.DigitsAt(f, 1e6); !fits || !isFloat {
		d.addUnusual(item)
		return
	}
	size := uint64(max(n, -n))
	high, low := bits.Mul64(size, size)
	d.addUsual(millionths{n, high, low})
}

func (d *deviation) addUsual(more millionths) {
	var carry uint64
	d.usual.total += more.total
	d.usual.low, carry = bits.Add64(d.usual.low, more.low, 0)
	d.usual.high += more.high + carry
	if !isModest(d.usual.total) || d.usual.high >= 1<<62 {
		d.spill().merge(d.usual.moments())
		d.usual = millionths{}
	}
}

func (d *deviation) addUnusual(item semantics.Value) {
	f, isFloat := item.HeldFloat()
	if isFloat && f-f != 0 {
		d.nonFinite = true
		return
	}
	m := d.spill()
	if n, ok := item.Int64(); ok {
		m.term.SetInt64(n)
		m.addTerm(0, 0)
	} else if !isFloat {
		item.BigFloat().Int(&m.term)
		m.addTerm(0, 0)
	} else if decimal, ok := numtext.DecimalOf(f); ok {
		m.term.SetInt64(decimal.Digits)
		m.addTerm(0, decimal.Scale)
	} else {
		mantissa, scale := binaryParts(f)
		m.term.SetInt64(mantissa)
		m.addTerm(scale, 0)
	}
}

func (d *deviation) spill() *moments {
	if d.spilled == nil {
		d.spilled = new(moments)
	}
	return d.spilled
}

func (d *deviation) Merge(later Accumulator) {
	other := later.(*deviation)
	d.items += other.items
	d.unit = max(d.unit, other.unit)
	d.nonFinite = d.nonFinite || other.nonFinite
	d.addUsual(other.usual)
	if other.spilled != nil {
		d.spill().merge(other.spilled)
	}
}

func (d *deviation) totals() *moments {
	all := d.usual.moments()
	if d.spilled != nil {
		all.merge(d.spilled)
	}
	return all
}

func (d *deviation) Result() semantics.Value {
	switch {
	case d.items < 2:
		return semantics.Null()
	case d.nonFinite:
		return semantics.Float(math.NaN()).In(d.unit)
	}
	return semantics.Float(d.totals().deviation(d.items)).In(d.unit)
}

func (d *deviation) Size() int {
	if d.spilled != nil {
		return 256 + d.spilled.squares.BitLen()/2 // with the total and the working memory
	}
	return 48
}

func (d *deviation) pack(dst []byte) []byte {
	all := d.totals()
	dst = pack.Append(dst, semantics.Int(d.items).In(d.unit))
	dst = pack.Append(dst, semantics.Bool(d.nonFinite))
	dst = pack.Append(dst, semantics.Int(int64(all.twos)))
	dst = pack.Append(dst, semantics.Int(int64(all.tens)))
	dst = pack.Append(dst, semantics.String(all.total.Text(16)))
	return pack.Append(dst, semantics.String(all.squares.Text(16)))
}

func (d *deviation) unpack(from *pack.Unpacker) {
	items := from.Next()
	n, isInteger := items.Int64()
	d.items, d.unit = n, items.Unit()
	d.nonFinite = from.NextOf(semantics.KindBool).IsTrue()
	twos, tens := unpackCount(from), unpackCount(from)
	m := d.spill()
	m.twos, m.tens = int(twos), int(tens)
	_, hasTotal := m.total.SetString(from.Next().Str(), 16)
	_, hasSquares := m.squares.SetString(from.Next().Str(), 16)
	from.Require(isInteger && n >= 0 && twos <= binaryScale && tens <= numtext.MostScale && hasTotal && hasSquares)
}

func (u millionths) moments() *moments {
	m := &moments{tens: 6}
	m.total.SetInt64(u.total)
	var squares [16]byte
	binary.BigEndian.PutUint64(squares[:8], u.high)
	binary.BigEndian.PutUint64(squares[8:], u.low)
	m.squares.SetBytes(squares[:])
	return m
}
