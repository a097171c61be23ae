package aggregate

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/winnow/winnow/internal/pack"
	"github.com/winnow/winnow/semantics"
)

// Encode appends the whole state of an accumulator of s, for Decode to restore
// in another process. The bytes are for transport: another release may not read them.
func (s Spec) Encode(dst []byte, a Accumulator) []byte {
	start := len(dst)
	dst = a.pack(dst)
	return binary.LittleEndian.AppendUint32(dst, s.checksum(dst[start:]))
}

// Decode returns the accumulator that Encode wrote, which shares no memory with
// data. Bytes that are damaged, or are those of another function, give an error.
func (s Spec) Decode(data []byte) (Accumulator, error) {
	a, end := s.New(), len(data)-crc32.Size
	if a != nil && end >= 0 && binary.LittleEndian.Uint32(data[end:]) == s.checksum(data[:end]) {
		from := pack.NewUnpacker(data[:end])
		if a.unpack(&from); from.Whole() {
			return a, nil
		}
	}
	return nil, fmt.Errorf("the %d bytes are not an accumulator of %.40s", len(data), s.Func)
}

// checksum also covers the function, since min and max pack alike.
func (s Spec) checksum(state []byte) uint32 {
	var seed uint32
	for _, letter := range s.Func {
		seed = 31*seed + uint32(letter)
	}
	return crc32.Update(seed, crc32.IEEETable, state)
}

func unpackInteger(from *pack.Unpacker) int64 {
	n, ok := from.Next().Int64()
	from.Require(ok)
	return n
}

func unpackCount(from *pack.Unpacker) int64 {
	n := unpackInteger(from)
	from.Require(n >= 0)
	return n
}

func unpackFloat(from *pack.Unpacker) float64 {
	f, ok := from.Next().HeldFloat()
	from.Require(ok)
	return f
}

func (c *count) pack(dst []byte) []byte     { return pack.Append(dst, semantics.Int(int64(*c))) }
func (c *count) unpack(from *pack.Unpacker) { *c = count(unpackCount(from)) }

func (d *distinct) pack(dst []byte) []byte {
	for i := range d.seen.Len() {
		dst = pack.Append(dst, semantics.String(d.seen.At(i)))
	}
	return dst
}

func (d *distinct) unpack(from *pack.Unpacker) {
	for from.More() {
		d.seen.Number(from.NextOf(semantics.KindString).Str())
	}
}

// pack writes the integer parts, and the others only if some item needed them.
func (s *sum) pack(dst []byte) []byte {
	dst = pack.Append(dst, semantics.Int(s.whole).AsDuration(s.durations))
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
	s.whole, s.durations, s.digits = n, whole.IsDuration(), unpackInteger(from)
	from.Require(isInteger && isModest(s.digits))
	if !from.More() {
		return
	}
	scale := unpackCount(from)
	s.scale, s.high, s.low = uint8(scale), unpackFloat(from), unpackFloat(from)
	s.rounds = semantics.Equal(from.NextOf(semantics.KindBool), semantics.Bool(true))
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

func (e *extreme) pack(dst []byte) []byte {
	return pack.Append(pack.Append(dst, e.best), semantics.Bool(e.mixed))
}

func (e *extreme) unpack(from *pack.Unpacker) {
	best := from.Next()
	if _, isTime := best.SpelledTime(); best.Kind() == semantics.KindString {
		from.Require(isTime)
		best = semantics.BorrowedString(best.Str())
	} else {
		from.Require(isTime || best.IsNull() || best.Kind() == semantics.KindNumber)
	}
	e.Add(best)
	e.mixed = semantics.Equal(from.NextOf(semantics.KindBool), semantics.Bool(true))
}

func (p *percentile) pack(dst []byte) []byte {
	dst = slices.Grow(dst, 9*len(p.floats))
	for _, f := range p.floats {
		dst = pack.Append(dst, semantics.Float(f).AsDuration(p.durations))
	}
	for _, n := range p.large {
		dst = pack.Append(dst, n)
	}
	return dst
}

func (p *percentile) unpack(from *pack.Unpacker) {
	for from.More() {
		if item := from.Next(); from.Require(item.Kind() == semantics.KindNumber) {
			p.Add(item)
		}
	}
}
