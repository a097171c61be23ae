package input

import (
	"errors"
	"io"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/mem"
	"github.com/winnow/winnow/internal/stable"
)

// A claim is a chunk of a file that has been set aside, to be read beside other
// chunks. Else the kernel's copy would be a step that workers take in turns.
type claim struct {
	file *stable.File // nil unless the chunk is yet to be read
	at   int64
}

func (*memory) claim(*chunk, int) bool { return false }

// claim takes only what the file had at the start. The rest may still be growing, and is read in turn.
func (r *reader) claim(c *chunk, size int) bool {
	file, ok := r.Reader.(*stable.File)
	if !ok || r.back.Len() > 0 {
		return false
	}
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil || at+int64(size) > file.Size {
		return false
	}
	if _, err := file.Seek(int64(size), io.SeekCurrent); err != nil {
		return false
	}
	c.buffer = mem.Grow(c.buffer[:0], size)
	c.text, c.claim = jsontext.AsString(c.buffer[:size]), claim{file, at}
	return true
}

func (c *chunk) readClaim() {
	n, err := c.file.ReadAt(c.buffer[:len(c.text)], c.at)
	if errors.Is(err, io.EOF) {
		err = stable.ErrShrunk
	}
	c.text, c.err, c.file = c.text[:n], err, nil
}
