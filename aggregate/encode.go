package aggregate

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/winnow/winnow/internal/pack"
)

// Encode appends the whole state of an accumulator of s, for Decode to restore
// in another process. The bytes are for transport: another release may not read them.
func (s Spec) Encode(dst []byte, a Accumulator) []byte { return s.Func.Descriptor().Encode(dst, a) }

// Decode returns the accumulator that Encode wrote, which shares no memory with
// data. Bytes that are damaged, or are those of another function, give an error.
func (s Spec) Decode(data []byte) (Accumulator, error) {
	d := s.Func.Descriptor()
	if d == nil {
		return nil, unknown(s.Func)
	}
	return d.Decode(data, s.Percent)
}

// Encode is [Spec.Encode] for an accumulator from d.New.
func (d *Descriptor) Encode(dst []byte, a Accumulator) []byte {
	start := len(dst)
	dst = a.pack(dst)
	return binary.LittleEndian.AppendUint32(dst, d.checksum(dst[start:]))
}

// Decode is [Spec.Decode], given the argument for d.New.
func (d *Descriptor) Decode(data []byte, percent float64) (Accumulator, error) {
	end := len(data) - crc32.Size
	if end >= 0 && binary.LittleEndian.Uint32(data[end:]) == d.checksum(data[:end]) {
		a := d.New(percent)
		from := pack.NewUnpacker(bytes.Clone(data[:end])) // unpacked strings point into it
		a.unpack(&from)
		if from.Whole() {
			return a, nil
		}
	}
	return nil, fmt.Errorf("the %d bytes are not an accumulator of %.40s", len(data), d.Func)
}

// checksum also covers the function and what it takes, since min, max and their variants pack alike.
func (d *Descriptor) checksum(state []byte) uint32 {
	var seed uint32
	for _, letter := range d.Func {
		seed = 31*seed + uint32(letter)
	}
	for _, kind := range d.Takes.Kinds {
		seed = 31*seed + uint32(kind)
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
