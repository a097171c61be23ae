package winnowbeam

import (
	"errors"
	"fmt"
	"io"
	"slices"
)

// A chunk is the text of a file between two seams.
//
// A seam lies between a line that ends with a closing bracket and one that begins
// with anything but white space, a BOM, a comma or another such bracket. No JSON value
// can go on so. Whatever came before, whole or broken, the scanner starts afresh there.
type chunk struct {
	File   string
	Offset int64
	Text   []byte
}

const (
	chunkSize    = 128 << 10 // stays in the cache between being read and scanned
	longestChunk = 256 << 20
)

// cut emits the span in chunks of about a size, and fails if one would pass longest.
func (s span) cut(text io.Reader, size, longest int, emit func(chunk)) error {
	c := cutter{from: text, offset: s.Start, size: size, longest: longest}
	if s.Start > 0 {
		seeker, ok := text.(io.Seeker)
		if !ok {
			return errors.New("it has changed since it was listed")
		}
		if _, err := seeker.Seek(s.Start, io.SeekStart); err != nil {
			return err
		}
		if _, err := c.next(0); err != nil { // the span before has this much
			return err
		}
	}
	for !c.drained && c.lastSeam < s.End {
		offset := c.offset
		piece, err := c.next(int(max(min(int64(size), s.End-offset), 0)))
		if err != nil {
			return err
		}
		emit(chunk{s.File, offset, piece})
	}
	return nil
}

// A cutter reads from seam to seam. The place of a seam is that of its bracket.
type cutter struct {
	from          io.Reader
	size, longest int

	held           []byte
	offset         int64 // of held
	lastSeam       int64
	ended, drained bool
}

// next returns the text up to the first seam that lies so many bytes on or more, or else the rest.
func (c *cutter) next(least int) ([]byte, error) {
	for at, bracket := least, -1; ; {
		for ; at < len(c.held); at++ {
			switch b := c.held[at]; {
			case b == '}' || b == ']':
				bracket = at
			case b == ' ' || b == '\t' || b == '\r' || b == '\n':
			case bracket >= 0 && c.held[at-1] == '\n' && b != ',' && b != "\uFEFF"[0]:
				c.lastSeam = c.offset + int64(bracket)
				return c.take(at), nil
			default:
				bracket = -1
			}
		}
		if c.drained = c.ended; c.drained {
			return c.take(len(c.held)), nil
		}
		if err := c.fill(); err != nil {
			return nil, err
		}
	}
}

func (c *cutter) take(n int) (piece []byte) {
	piece, c.held, c.offset = c.held[:n:n], c.held[n:], c.offset+int64(n)
	return piece
}

// fill never writes over what has been taken, which belongs to Beam.
func (c *cutter) fill() error {
	if len(c.held) >= c.longest {
		return fmt.Errorf("no row begins in the first column in the %d bytes from byte %d, as in one large array: convert the file to JSON Lines that are not indented", c.longest, c.offset)
	}
	if len(c.held) == cap(c.held) {
		c.held = slices.Grow(c.held, max(c.size+c.size/64+1, min(len(c.held), c.longest-len(c.held))))
	}
	n, err := c.from.Read(c.held[len(c.held):cap(c.held)])
	c.held = c.held[:len(c.held)+n]
	if c.ended = err == io.EOF; c.ended {
		return nil
	}
	return err
}
