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
		from := pack.NewUnpacker(bytes.Clone(data[:end])) // unpacked strings point into it
		a.unpack(&from)
		if from.Whole() {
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
