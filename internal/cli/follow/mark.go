package follow

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
)

const (
	// edgeSize is how much of a file's start, and of the text before a mark, is compared at each change.
	edgeSize = 1 << 10
	// longestHeld bounds the unfinished text that is left in the file, and so read again at each change.
	longestHeld = 64 << 10
)

// A mark is a place in a file, with the checksums that show whether the file still has the same text before it.
type mark struct {
	offset int64
	lines  int
	whole  uint32
	edge   uint32
}

// edgeStart returns where the mark's edge begins.
func (m mark) edgeStart() int64 { return max(m.offset-edgeSize, 0) }

// after returns the mark n bytes further on. The text begins at edgeStart.
func (m mark) after(text []byte, n int) mark {
	start := int(m.offset - m.edgeStart())
	end := start + n
	return mark{
		offset: m.offset + int64(n),
		lines:  m.lines + bytes.Count(text[start:end], []byte("\n")),
		whole:  crc32.Update(m.whole, crc32.IEEETable, text[start:end]),
		edge:   crc32.ChecksumIEEE(text[max(end-edgeSize, 0):end]),
	}
}

// hasEdge reports whether the text just before the mark is as it was.
func (m mark) hasEdge(file io.ReaderAt) (bool, error) {
	edge, err := readAt(file, make([]byte, m.offset-m.edgeStart()), m.edgeStart())
	return len(edge) == cap(edge) && crc32.ChecksumIEEE(edge) == m.edge, err
}

// hasWhole reads text up to the mark, and reports whether all of it is as it was.
func (m mark) hasWhole(text io.Reader) (bool, error) {
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, io.LimitReader(text, m.offset))
	return n == m.offset && sum.Sum32() == m.whole, err
}

// readAt returns as much of the buffer as the file fills.
func readAt(file io.ReaderAt, buffer []byte, offset int64) ([]byte, error) {
	n, err := file.ReadAt(buffer, offset)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return buffer[:n], err
}

// finished returns the text less an end that can complete no row, and that its writer
// may yet take back: part of a line, or the bracket of an array that is to grow.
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
