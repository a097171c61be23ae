// Package spill has the temporary files in which a run keeps what does not fit in memory.
package spill

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
)

// ErrFull is wrapped by the error for passing the bound of a Space.
var ErrFull = errors.New("the query needs too much room on disk")

// ErrDisk is wrapped by the error of a file that could not be made, written or read.
var ErrDisk = errors.New("the query does not fit in memory, and using a temporary file failed")

// A Space is a folder, and a bound on the bytes of one run's files in it. Any goroutine may use it.
type Space struct {
	Dir      string
	MaxBytes int64

	lock  sync.Mutex
	used  int64
	files map[*File]bool
}

// A File is private to the process, and is gone once it is closed, however the process ends.
type File struct {
	space *Space
	file  *os.File
	size  int64
}

// Create returns an empty file.
func (s *Space) Create() (*File, error) {
	file, err := Nameless(s.Dir)
	if err != nil {
		return nil, s.failure(err)
	}
	f := &File{space: s, file: file}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.files == nil {
		s.files = map[*File]bool{}
	}
	s.files[f] = true
	return f, nil
}

func (s *Space) failure(err error) error {
	return fmt.Errorf("%w in %q: %w", ErrDisk, s.Dir, Cause(err))
}

// Cause returns the error of a temporary file without its name, which means nothing.
func Cause(err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return inner.Err
	}
	return err
}

// Close closes the files that are left. s may be nil.
func (s *Space) Close() {
	if s == nil {
		return
	}
	for f := range s.files {
		f.Close()
	}
}

// Size returns how many bytes have been written.
func (f *File) Size() int64 { return f.size }

// WriteAt writes all of data, or fails.
func (f *File) WriteAt(data []byte, offset int64) error {
	s := f.space
	s.lock.Lock()
	grown := max(offset+int64(len(data))-f.size, 0)
	f.size += grown
	s.used += grown
	isFull := s.used > s.MaxBytes
	s.lock.Unlock()
	if isFull {
		return fmt.Errorf("%w: over %d bytes", ErrFull, s.MaxBytes)
	}
	if _, err := f.file.WriteAt(data, offset); err != nil {
		return s.failure(err)
	}
	return nil
}

// ReadAt fills data, or fails.
func (f *File) ReadAt(data []byte, offset int64) error {
	if _, err := f.file.ReadAt(data, offset); err != nil {
		return f.space.failure(err)
	}
	return nil
}

// Close frees the file's room.
func (f *File) Close() {
	s := f.space
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.files[f] {
		delete(s.files, f)
		s.used -= f.size
		_ = f.file.Close() // nothing in it is wanted any more
	}
}

// Nameless creates a file in a folder that no other user can open, and that has no name, so that nothing stays on the disk.
func Nameless(dir string) (*os.File, error) {
	if file, err := openTemporary(dir); err == nil {
		return file, nil
	}
	return createAndRemove(dir)
}

func createAndRemove(dir string) (*os.File, error) {
	// A Root lets Windows too remove a file that is open.
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close() //nolint:errcheck // it was only read
	name := "winnow-" + rand.Text()
	file, err := folder.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := folder.Remove(name); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
