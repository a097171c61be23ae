package input

import (
	"hash/crc32"
	"io"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/stable"
)

// Workers can get far ahead in later files only if their batches are small. So a batch gives up the text that
// its worker has split, and keeps the seams on either side. If its guess turns out wrong, the text is read again.

// keepOnlySeams needs a partial state that stands alone.
func (b *fileBatch) keepOnlySeams(f *fileFeed) {
	rest := b.splitter.Rest()
	if b.start+len(rest) > len(b.text)/2 {
		return
	}
	b.dropped = dropped{from: f, size: len(b.text)}
	if !b.beginsInput { // which is no guess, and so is never read again
		b.dropped.checksum = crc32.ChecksumIEEE(b.buffer[:len(b.text)])
	}
	b.seams = append(append(b.seams[:0], b.text[:b.start+1]...), rest...)
	b.text = jsontext.AsString(b.seams)
	b.splitter.Feed(b.text[b.start+1:], false)
	b.files.giveBack(&b.chunk)
}

// dropped describes the text that a chunk has given up.
type dropped struct {
	from     *fileFeed // nil if it has its text
	size     int
	checksum uint32
}

// A rereader reads a file for the second time. It only goes forward, so that costs no more than the first.
type rereader struct {
	text   io.Reader
	offset int64
	buffer []byte
}

// fromStart returns the text of a chunk from its start on.
func (c *chunk) fromStart() (string, error) {
	f := c.dropped.from
	if f == nil {
		return c.text[c.start:], nil
	}
	r := &f.again
	if r.text == nil {
		r.text = f.file.Again()
	}
	r.buffer = mem.Grow(r.buffer[:0], c.dropped.size)[:c.dropped.size]
	_, err := io.CopyN(io.Discard, r.text, c.offset-r.offset)
	if err == nil {
		_, err = io.ReadFull(r.text, r.buffer)
	}
	if err == io.EOF || err == nil && crc32.ChecksumIEEE(r.buffer) != c.dropped.checksum { //nolint:errorlint // a reader must not wrap it
		err = stable.ErrRewritten
	}
	if err != nil {
		return "", f.fail(err)
	}
	r.offset = c.offset + int64(len(r.buffer))
	return jsontext.AsString(r.buffer[c.start:]), nil
}
