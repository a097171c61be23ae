package winnowbeam

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// A chunk is the text of a file between two seams, with some of the text around it.
//
// A seam lies between a line that ends with a closing bracket and one that begins
// with anything but white space, a BOM, a comma or another such bracket. No JSON value
// can go on so. But the scanner recovers from damage by the lines before it and the byte after it.
type chunk struct {
	File     string
	Offset   int64 // of Text
	Text     []byte
	From, To int // the seams in Text
}

// sizes say how a file is cut.
type sizes struct {
	chunk   int64
	context int64 // how far the text before a chunk may reach back
	longest int   // of the text that may be held
}

// The chunk size stays in the cache between being read and scanned.
var usualSizes = sizes{chunk: 128 << 10, context: 8 << 10, longest: 256 << 20}

var errChanged = errors.New("it has changed since it was listed")

// cut emits the span in chunks, and fails if one would be too long.
func (s span) cut(text io.Reader, size sizes, emit func(chunk)) error {
	c := cutter{from: text, sizes: size, offset: max(s.Start-size.context, 0)}
	if c.offset > 0 {
		seeker, ok := text.(io.Seeker)
		if !ok {
			return errChanged
		}
		if _, err := seeker.Seek(c.offset, io.SeekStart); err != nil {
			return err
		}
	}
	for at, from := s.Start, c.seam(s.Start); at < s.End; {
		start := c.seam(at - size.context)
		at = min(max(at, from)+size.chunk, s.End)
		to := c.seam(at)
		if c.err != nil {
			return c.err
		}
		if from < to {
			emit(chunk{s.File, start, c.text(start, to+1), int(from - start), int(to - start)})
		}
		if to == c.end() {
			return s.checkSize(to)
		}
		c.drop(at - size.context)
		from = to
	}
	return nil
}

// checkSize fails if the file has ended before a place that it had when it was listed.
func (s span) checkSize(size int64) error {
	if size < s.Start || size < s.End && s.End != math.MaxInt64 {
		return errChanged
	}
	return nil
}

// A cutter finds the seams of a file, which it reads as far as it must.
type cutter struct {
	from io.Reader
	sizes

	held   []byte
	offset int64 // of held
	ended  bool
	err    error
}

func (c *cutter) end() int64 { return c.offset + int64(len(c.held)) }

// seam returns the first whose bracket lies at an offset or after it. The file's start and end are seams too.
func (c *cutter) seam(least int64) int64 {
	if least <= 0 {
		return 0
	}
	for at, afterBracket := int(least-c.offset), false; ; c.fill() {
		for ; at < len(c.held); at++ {
			switch b := c.held[at]; {
			case b == '}' || b == ']':
				afterBracket = true
			case b == ' ' || b == '\t' || b == '\r' || b == '\n':
			case afterBracket && c.held[at-1] == '\n' && b != ',' && b != "\uFEFF"[0]:
				return c.offset + int64(at)
			default:
				afterBracket = false
			}
		}
		if c.ended || c.err != nil {
			return c.end()
		}
	}
}

func (c *cutter) text(from, to int64) []byte {
	return slices.Clip(c.held[from-c.offset : min(to, c.end())-c.offset])
}

func (c *cutter) drop(before int64) {
	if before > c.offset {
		c.held, c.offset = c.held[before-c.offset:], before
	}
}

// fill never writes over what has been emitted, which belongs to Beam.
func (c *cutter) fill() {
	if len(c.held) >= c.longest {
		c.err = fmt.Errorf("no row begins in the first column in the %d bytes from byte %d, as in one large array: convert the file to JSON Lines that are not indented", c.longest, c.offset)
		return
	}
	if len(c.held) == cap(c.held) {
		c.held = slices.Grow(c.held, max(int(c.chunk+c.chunk/64+1), min(len(c.held), c.longest-len(c.held))))
	}
	n, err := c.from.Read(c.held[len(c.held):cap(c.held)])
	c.held = c.held[:len(c.held)+n]
	if err == io.EOF {
		c.ended = true
	} else {
		c.err = err
	}
}
