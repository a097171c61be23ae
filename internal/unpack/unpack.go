// Package unpack reads the text of a file that may be compressed, or UTF-16.
package unpack

import (
	"bufio"
	"compress/bzip2"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/winnow/winnow/internal/stable"
)

// Text returns what r holds, as UTF-8. It does not block: a stream is first read
// inside Read, where a run can give up waiting.
func Text(r io.Reader) io.Reader {
	if file, ok := r.(*os.File); ok {
		// A pipe cannot be read at an offset.
		switch encoding, err := encodingOf(bufio.NewReaderSize(io.NewSectionReader(file, 0, 4), 16)); {
		case err != nil:
		case encoding == plain:
			return file
		default:
			if watched := stable.Watch(file); watched != nil {
				return &fileText{text{from: watched}, encoding}
			}
		}
	}
	return &text{from: r}
}

type fileText struct {
	text
	encoding encoding
}

// NeverWaits tells a run that reads do not block, so it may fill a whole chunk.
func (*fileText) NeverWaits() {}

type text struct {
	from, unpacked io.Reader
	decoders       *decoders
}

func (t *text) Read(p []byte) (n int, err error) {
	if t.unpacked == nil {
		t.decoders = idleDecoders.Get().(*decoders)
		t.unpacked, err = t.decoders.unpacked(t.from, true)
		if err != nil {
			return 0, err
		}
	}
	return t.unpacked.Read(p)
}

// Unwrap lets a run that has ended interrupt a blocked Read.
func (t *text) Unwrap() io.Reader { return t.from }

type encoding uint8

const (
	plain encoding = iota
	utf16
	gzipped
	zstandard
	bzipped
	xzipped
)

func encodingOf(r *bufio.Reader) (encoding, error) {
	first, err := r.Peek(2) // no more, since a live pipe may have sent only {}
	// zstd has 16 magic numbers for skippable frames, and pzstd begins with one.
	if len(first) == 2 && first[0]&0xF0 == 0x50 && first[1] == 0x2A {
		first, err = r.Peek(4)
		if string(first[2:]) == "\x4D\x18" {
			return zstandard, nil
		}
	}
	if string(first) == "BZ" { // as a line of text may begin
		first, err = r.Peek(4)
		if len(first) == 4 && first[2] == 'h' && '1' <= first[3] && first[3] <= '9' {
			return bzipped, nil
		}
	}
	switch string(first) {
	case "\xFD7":
		return xzipped, nil
	case "\xFF\xFE", "\xFE\xFF":
		return utf16, nil
	case "\x1F\x8B":
		return gzipped, nil
	case "\x28\xB5":
		return zstandard, nil
	}
	if err == io.EOF {
		err = nil
	}
	return plain, err
}

// IsCompressed looks at the first bytes of r, and leaves them unread.
func IsCompressed(r *bufio.Reader) (bool, error) {
	encoding, err := encodingOf(r)
	return encoding >= gzipped, err
}

// largestWindow is the zstd command's default limit. Without it, a tiny header could demand far more memory.
const largestWindow = 128 << 20

// decoders has what is worth keeping from one file to the next.
type decoders struct {
	packed, plain *bufio.Reader
	gzip          members
	zstd          *zstd.Decoder
}

var idleDecoders = sync.Pool{New: func() any {
	const size = 64 << 10 // large reads go past the buffer
	return &decoders{packed: bufio.NewReaderSize(nil, size), plain: bufio.NewReaderSize(nil, size)}
}}

func (d *decoders) unpacked(r io.Reader, mayBeCompressed bool) (io.Reader, error) {
	buffered := d.plain
	if mayBeCompressed {
		buffered = d.packed
	}
	buffered.Reset(r)
	encoding, err := encodingOf(buffered)
	switch {
	case encoding == utf16:
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop)), nil
	case encoding == gzipped && mayBeCompressed:
		d.gzip.from, d.gzip.ended = buffered, true
		return d.unpacked(&d.gzip, false)
	case encoding == zstandard && mayBeCompressed:
		if d.zstd != nil {
			err = d.zstd.Reset(buffered)
		} else { // without concurrency it starts no goroutines, and so needs no closing
			d.zstd, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow), zstd.WithDecoderLowmem(false))
		}
		if err != nil {
			return nil, err
		}
		return d.unpacked(struct{ io.Reader }{d.zstd}, false)
	case encoding == bzipped && mayBeCompressed:
		return d.unpacked(bzip2.NewReader(buffered), false)
	case encoding == xzipped && mayBeCompressed:
		// The decoder of ulikunitz/xz cannot bound its window, and takes a file that is cut between blocks for a whole one.
		decoder, err := xz.NewReader(buffered, largestWindow)
		if err != nil {
			return nil, err
		}
		return d.unpacked(decoder, false)
	}
	return buffered, err
}

// members reads the members of a gzip stream one at a time, so that the end of
// one does not wait for the header of the next.
type members struct {
	from   *bufio.Reader
	member gzip.Reader
	ended  bool
}

func (m *members) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil {
		if m.ended {
			if err := m.skipPadding(); err != nil {
				return 0, err
			}
			if err := m.member.Reset(m.from); err != nil {
				return 0, fmt.Errorf("the gzip header: %w", err)
			}
			m.member.Multistream(false)
		}
		n, err = m.member.Read(p)
		m.ended = err == io.EOF //nolint:errorlint // a reader must not wrap it
		if m.ended {
			err = nil
		}
	}
	return n, err
}

// skipPadding passes the zeros with which tar and dd fill a block, as the gzip command does.
func (m *members) skipPadding() error {
	for {
		if c, err := m.from.ReadByte(); err != nil {
			return err
		} else if c != 0 {
			return m.from.UnreadByte()
		}
	}
}
