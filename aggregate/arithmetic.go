package aggregate

import (
	"github.com/winnow/winnow/internal/function"
	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// The aggregates that add.
const (
	FuncSum Func = "sum"
	FuncAvg Func = "avg"
)

var sums = []*Descriptor{
	{
		Func:      FuncSum,
		Help:      "the exact total",
		Takes:     function.Numbers,
		Gives:     semantics.KindNumber,
		KeepsUnit: true,
		New:       func(float64) Accumulator { return new(sum) },
	},
	{
		Func:      FuncAvg,
		Help:      "the mean",
		Takes:     function.Numbers,
		Gives:     semantics.KindNumber,
		KeepsUnit: true,
		New:       func(float64) Accumulator { return new(average) },
	},
}

// Sum adds numbers: exactly if all are integers, and else rounding once, at the
// end. A float counts as the decimal that spells it, if 15 digits do.
func Sum(field string) Spec { return Spec{Func: FuncSum, Field: field} }

// Avg is the exact Sum divided by CountOf and rounded once, or null over nothing.
func Avg(field string) Spec { return Spec{Func: FuncAvg, Field: field} }

// pack writes the integer parts, and the others only if some item needed them.
func (s *sum) pack(dst []byte) []byte {
	dst = pack.Append(dst, semantics.Int(s.whole).In(s.unit))
	dst = pack.Append(dst, semantics.Int(s.digits))
	if !s.rounds && s.spilled == nil {
		return dst
	}
	dst = pack.Append(dst, semantics.Int(int64(s.scale)))
	dst = pack.Append(dst, semantics.Float(s.high))
	dst = pack.Append(dst, semantics.Float(s.low))
	dst = pack.Append(dst, semantics.Bool(s.rounds))
	if s.spilled == nil {
		return dst
	}
	dst = pack.Append(dst, semantics.Float(s.spilled.nonFinite))
	dst = pack.Append(dst, semantics.String(s.spilled.digits.Text(16)))
	return pack.Append(dst, semantics.String(s.spilled.binary.Text(16)))
}

func (s *sum) unpack(from *pack.Unpacker) {
	whole := from.Next()
	n, isInteger := whole.Int64()
	s.whole, s.unit, s.digits = n, whole.Unit(), unpackInteger(from)
	from.Require(isInteger && isModest(s.digits))
	if !from.More() {
		return
	}
	scale := unpackCount(from)
	s.scale, s.high, s.low = uint8(scale), unpackFloat(from), unpackFloat(from)
	s.rounds = from.NextOf(semantics.KindBool).IsTrue()
	from.Require(scale <= highestScale && s.high-s.high == 0 && s.low-s.low == 0)
	if from.More() {
		s.spill().unpack(from)
	}
}

func (s *spill) unpack(from *pack.Unpacker) {
	s.nonFinite = unpackFloat(from)
	_, hasDigits := s.digits.SetString(from.Next().Str(), 16)
	_, hasBinary := s.binary.SetString(from.Next().Str(), 16)
	from.Require(hasDigits && hasBinary)
}

func (a *average) pack(dst []byte) []byte {
	return a.total.pack(pack.Append(dst, semantics.Int(a.items)))
}

func (a *average) unpack(from *pack.Unpacker) {
	a.items = unpackCount(from)
	a.total.unpack(from)
}
