package render

import (
	"github.com/winnow/winnow/internal/jsontext"
	"github.com/winnow/winnow/internal/spill"
)

// spoolMemory is how many bytes of rows wait in memory.
const spoolMemory = 4 << 20

// A spool holds rows back: the latest in memory, and the others in a temporary file.
type spool struct {
	latest []byte
	space  *spill.Space
	file   *spill.File
	sizes  []int // of the batches in the file
}

func (s *spool) hold(lines string) (err error) {
	s.latest = append(s.latest, lines...)
	if len(s.latest) < spoolMemory {
		return nil
	}
	if s.file == nil {
		s.file, err = s.space.Create()
	}
	if err == nil {
		err = s.file.WriteAt(s.latest, s.file.Size())
	}
	if err != nil {
		return err
	}
	s.sizes = append(s.sizes, len(s.latest))
	s.latest = s.latest[:0]
	return nil
}

// drain hands on all the rows, in batches of whole lines.
func (s *spool) drain(take func(lines string) error) error {
	defer s.space.Close()
	var batch []byte
	var offset int64
	for _, size := range s.sizes {
		batch = append(batch[:0], make([]byte, size)...)
		if err := s.file.ReadAt(batch, offset); err != nil {
			return err
		}
		if err := take(jsontext.AsString(batch)); err != nil {
			return err
		}
		offset += int64(size)
	}
	return take(jsontext.AsString(s.latest))
}
