// Package extsort sorts records of bytes by their keys, stably: on all cores, and through temporary files if they
// do not fit in memory. They lie in a few large blocks, in which the garbage collector has nothing to follow.
package extsort

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/winnow/winnow/internal/mem"
)

// A Record is a view of one. No key may be the start of another.
type Record struct {
	Key, Payload []byte
	Number       int64 // for the caller to use
}

const numberSize = 8

// appendRecord writes the lengths of the key and of the payload, the key, the number and the payload.
func appendRecord(dst, key []byte, number int64, payload []byte) []byte {
	dst = mem.Grow(dst, 2*binary.MaxVarintLen64+len(key)+numberSize+len(payload))
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(len(key))), uint64(len(payload)))
	return append(binary.LittleEndian.AppendUint64(append(dst, key...), uint64(number)), payload...)
}

// layoutAt returns where the key of the record that data begins with lies, and the size of the whole. That is 0 if data is too short to tell.
func layoutAt(data []byte) (keyStart, keyEnd, size int) {
	if len(data) >= 2 && data[0]|data[1] < 0x80 {
		return 2, 2 + int(data[0]), 2 + int(data[0]) + numberSize + int(data[1])
	}
	keySize, n := binary.Uvarint(data)
	payloadSize, m := binary.Uvarint(data[max(n, 0):])
	if n <= 0 || m <= 0 {
		return 0, 0, 0
	}
	return n + m, n + m + int(keySize), n + m + int(keySize) + numberSize + int(payloadSize)
}

// recordAt returns the record that data begins with, and its size.
func recordAt(data []byte) (_ Record, size int) {
	keyStart, keyEnd, size := layoutAt(data)
	return Record{data[keyStart:keyEnd], data[keyEnd+numberSize : size], int64(binary.LittleEndian.Uint64(data[keyEnd:]))}, size
}

// keyAt returns the key of the record that data begins with.
func keyAt(data []byte) []byte {
	keyStart, keyEnd, _ := layoutAt(data)
	return data[keyStart:keyEnd]
}

// A Block is some records in the order in which they were added. One goroutine fills it.
type Block struct {
	data    []byte
	count   int
	samples []int // the offsets of a few records
	base    int64 // is added to their numbers
}

const sampleEvery = 16 << 10 // bytes

// Add copies a record.
func (b *Block) Add(key []byte, number int64, payload []byte) {
	if len(b.data) >= len(b.samples)*sampleEvery {
		b.samples = append(b.samples, len(b.data))
	}
	b.data = appendRecord(b.data, key, number, payload)
	b.count++
}

// Size returns roughly how many bytes the block takes.
func (b *Block) Size() int {
	if b.count == 0 {
		return 0
	}
	return len(b.data) + len(b.data)/8 + mem.SizeOf[Block]()
}

// Reset empties the block, and keeps its memory.
func (b *Block) Reset() { *b = Block{data: b.data[:0], samples: b.samples[:0]} }

// Copy returns a block of the same records, with no room to spare.
func (b *Block) Copy() Block {
	copied := *b
	copied.data, copied.samples = bytes.Clone(b.data), slices.Clone(b.samples)
	return copied
}

// rebase adds the base to the number of each record.
func (b *Block) rebase() {
	for rest := b.data; b.base != 0 && len(rest) > 0; {
		_, keyEnd, size := layoutAt(rest)
		binary.LittleEndian.PutUint64(rest[keyEnd:], binary.LittleEndian.Uint64(rest[keyEnd:])+uint64(b.base))
		rest = rest[size:]
	}
	b.base = 0
}
