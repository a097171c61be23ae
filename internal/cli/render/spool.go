package render

import (
	"fmt"
	"os"

	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/spill"
)

// spoolMemory is how many bytes of rows wait in memory.
const spoolMemory = 4 << 20

// A spool holds rows back: the latest in memory, and the others in a temporary file.
type spool struct {
	latest []byte
	file   *os.File
	sizes  []int // of the batches in the file
}

func (s *spool) hold(lines string) (err error) {
	s.latest = append(s.latest, lines...)
	if len(s.latest) < spoolMemory {
		return nil
	}
	if s.file == nil {
		s.file, err = spill.Nameless(os.TempDir())
	}
	if err == nil {
		_, err = s.file.Write(s.latest)
	}
	if err != nil {
		return fmt.Errorf("holding rows in a temporary file: %w", err)
	}
	s.sizes = append(s.sizes, len(s.latest))
	s.latest = s.latest[:0]
	return nil
}

// drain hands on all the rows, in batches of whole lines.
func (s *spool) drain(take func(lines string) error) error {
	if s.file != nil {
		defer s.file.Close() //nolint:errcheck // what it held has been read back
	}
	var batch []byte
	var offset int64
	for _, size := range s.sizes {
		batch = append(batch[:0], make([]byte, size)...)
		if _, err := s.file.ReadAt(batch, offset); err != nil {
			return fmt.Errorf("reading rows back from a temporary file: %w", err)
		}
		if err := take(jsontext.AsString(batch)); err != nil {
			return err
		}
		offset += int64(size)
	}
	return take(jsontext.AsString(s.latest))
}
