package follow

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
)

const (
	// edgeSize is how much of a file's start, and of the text before a checkpoint, is compared at each change.
	edgeSize = 1 << 10
	// longestHeld bounds the unfinished text that is left in the file, and so read again at each change.
	longestHeld = 64 << 10
)

// A checkpoint is an offset in a file, with checksums that show whether the text before it has changed.
type checkpoint struct {
	offset int64
	lines  int
	whole  uint32 // checksum of all the text before offset
	edge   uint32 // checksum of the last edgeSize bytes of it
}

// edgeStart returns the offset of the first byte that the edge checksum covers.
func (c checkpoint) edgeStart() int64 { return max(c.offset-edgeSize, 0) }

// after returns the checkpoint n bytes further on. The text must begin at edgeStart.
func (c checkpoint) after(text []byte, n int) checkpoint {
	start := int(c.offset - c.edgeStart())
	end := start + n
	return checkpoint{
		offset: c.offset + int64(n),
		lines:  c.lines + bytes.Count(text[start:end], []byte("\n")),
		whole:  crc32.Update(c.whole, crc32.IEEETable, text[start:end]),
		edge:   crc32.ChecksumIEEE(text[max(end-edgeSize, 0):end]),
	}
}

// hasEdge reports whether the text just before the checkpoint is unchanged.
func (c checkpoint) hasEdge(file io.ReaderAt) (bool, error) {
	edge, err := readAt(file, make([]byte, c.offset-c.edgeStart()), c.edgeStart())
	return len(edge) == cap(edge) && crc32.ChecksumIEEE(edge) == c.edge, err
}

// hasWhole reads text up to the checkpoint, and reports whether all of it is unchanged.
func (c checkpoint) hasWhole(text io.Reader) (bool, error) {
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, io.LimitReader(text, c.offset))
	return n == c.offset && sum.Sum32() == c.whole, err
}

// readAt returns as much of the buffer as the file fills.
func readAt(file io.ReaderAt, buffer []byte, offset int64) ([]byte, error) {
	n, err := file.ReadAt(buffer, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
}

// finished trims from text an ending that completes no row, and that its writer
// may yet overwrite: part of a line, or the closing bracket of an array that is to grow.
func finished(text []byte) []byte {
	end := bytes.LastIndexByte(text, '}') + 1
	if string(bytes.TrimSpace(text[end:])) != "]" {
		end += bytes.LastIndexByte(text[end:], '\n') + 1
	}
	if len(text)-end > longestHeld {
		return text
	}
	return text[:end]
}
