// Package stable reads a file that may grow, and fails if it is truncated or rewritten meanwhile.
// A log that is truncated and filled again would otherwise join its old rows to its new ones.
package stable

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
)

// ErrShrunk says that a file has lost bytes that it had when it was opened.
var ErrShrunk = errors.New("the file has become shorter")

// ErrRewritten says that a file no longer has the bytes that were read from it.
var ErrRewritten = errors.New("the file was truncated or rewritten while it was being read")

// A File detects rewriting. After each read it checks that the bytes read last are still there, and at the end that the first bytes are.
type File struct {
	file *os.File
	Size int64 // when Watch was called

	lock          sync.Mutex
	first, latest sample
	buffer        []byte
}

// sampleSize is long enough to hold a whole row of most logs, and so a time or an id that a rewrite would change.
const sampleSize = 4 << 10

type sample struct {
	at   int64
	text []byte
}

// Watch returns r as a File, or nil unless it is a regular file with something in it.
// The files of /proc have no size, and differ with each read.
func Watch(r io.Reader) *File {
	file, ok := r.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return nil
	}
	return &File{file: file, Size: info.Size()}
}

func (f *File) Read(p []byte) (int, error) {
	at, err := f.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0, err
	}
	n, err := f.file.Read(p)
	return f.checked(p[:n], at, err)
}

// Seek sets where the next Read begins.
func (f *File) Seek(offset int64, whence int) (int64, error) { return f.file.Seek(offset, whence) }

// ReadAt may be called from several goroutines.
func (f *File) ReadAt(p []byte, at int64) (int, error) {
	n, err := f.file.ReadAt(p, at)
	return f.checked(p[:n], at, err)
}

// checked returns the outcome of a read, unless the file has changed since the one before.
func (f *File) checked(text []byte, at int64, readErr error) (int, error) {
	f.lock.Lock()
	defer f.lock.Unlock()
	if readErr == io.EOF && at+int64(len(text)) < f.Size && hasShrunk(f.file, f.Size) { //nolint:errorlint // a reader must not wrap it
		return 0, ErrShrunk
	}
	if len(text) == 0 && at == f.Size {
		return 0, readErr // all that the file had has been read
	}
	err := f.check(f.latest)
	if err == nil && at+int64(len(text)) >= f.Size {
		err = f.check(f.first)
	}
	if err != nil {
		return 0, err
	}
	size := min(len(text), sampleSize)
	if f.first.text == nil {
		f.first = sample{at, bytes.Clone(text[:size])}
	}
	if size > 0 {
		f.latest = sample{at + int64(len(text)-size), append(f.latest.text[:0], text[len(text)-size:]...)}
	}
	return len(text), readErr
}

func hasShrunk(file fs.File, size int64) bool {
	info, err := file.Stat()
	return err == nil && info.Size() < size
}

func (f *File) check(s sample) error {
	if len(s.text) == 0 {
		return nil
	}
	f.buffer = append(f.buffer[:0], s.text...)
	n, err := f.file.ReadAt(f.buffer, s.at)
	switch {
	case n < len(s.text) && errors.Is(err, io.EOF):
		return ErrShrunk
	case n < len(s.text):
		return err
	case !bytes.Equal(f.buffer, s.text):
		return ErrRewritten
	}
	return nil
}

// Unchanged returns an error if an open file is not the one that had its name when a run began, or has lost bytes since.
// Without this check, a rotation would make the run miss one of its files, and read another twice.
func Unchanged(file *os.File, was fs.FileInfo) error {
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case was == nil || !was.Mode().IsRegular() || os.SameFile(was, info) && info.Size() >= was.Size():
		return nil
	}
	return fmt.Errorf("%q was rotated, replaced or truncated after the run began", file.Name())
}

// Open opens a file, which must be Unchanged.
func Open(path string, was fs.FileInfo) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := Unchanged(file, was); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// WatchSize is a weaker Watch for a regular file that is not an *os.File, whose ReadAt may disagree with Read. It detects only shrinking.
func WatchSize(file fs.File, size int64) io.Reader { return sized{file, size} }

type sized struct {
	file fs.File
	size int64
}

func (s sized) Read(p []byte) (int, error) {
	n, err := s.file.Read(p)
	if errors.Is(err, io.EOF) && hasShrunk(s.file, s.size) {
		return n, ErrShrunk
	}
	return n, err
}
