package exec

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/winnow/winnow/internal/jsontext"
)

// A claim is a piece of a file that has been set aside, to be read beside other
// pieces. Else the kernel's copy would be a step that workers take in turns.
type claim struct {
	file *os.File // nil unless the piece is yet to be read
	at   int64
}

func (*memory) claim(*piece, int) bool { return false }

// claim takes only what the file had at the start. The rest may still be growing, and is read in turn.
func (r *reader) claim(p *piece, size int) bool {
	file, ok := r.Reader.(*os.File)
	if !ok || r.fileSize == 0 || r.back.Len() > 0 {
		return false
	}
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil || at+int64(size) > r.fileSize {
		return false
	}
	if _, err := file.Seek(int64(size), io.SeekCurrent); err != nil {
		return false
	}
	p.buffer = grown(p.buffer[:0], size)
	p.text, p.claim = jsontext.AsString(p.buffer[:size]), claim{file, at}
	return true
}

var errShrunk = errors.New("the file has become shorter")

// unlessShrunk keeps a file that was cut short, and so has lost rows, from seeming to end.
func (r *reader) unlessShrunk(err error) error {
	if r.fileSize > 0 && errors.Is(err, io.EOF) {
		if info, failure := r.Reader.(fs.File).Stat(); failure == nil && info.Size() < r.fileSize {
			return errShrunk
		}
	}
	return err
}

func (p *piece) readClaim() {
	n, err := p.file.ReadAt(p.buffer[:len(p.text)], p.at)
	if errors.Is(err, io.EOF) {
		err = errShrunk
	}
	p.text, p.err, p.file = p.text[:n], err, nil
}
