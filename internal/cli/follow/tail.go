package follow

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/winnow/winnow/internal/unpack"
)

const (
	readSize = 256 << 10
	// overlap is how much of a file is read again each time, to see that it is still
	// there. A file that was truncated may already have grown past its old size.
	overlap = 1 << 10
	// longestPartial bounds the wait for the end of a line. Past it the reader of rows judges.
	longestPartial = 64 << 20
)

// A tail is the growing end of one file.
type tail struct {
	path     string
	info     fs.FileInfo
	file     *os.File  // nil once it is closed
	lastSeen time.Time // under a path, or growing
	size     int64     // when it was last seen intact
	onLoss   func()

	offset  int64
	before  []byte // the bytes just before offset
	buffer  []byte
	ready   []byte // to hand on
	partial []byte // a line that is half written, which no other file's may land in
	lines   int    // handed on
	begun   bool
}

func openTail(path string) (*tail, error) {
	file, err := open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && unpack.Text(file) != io.Reader(file) {
		err = fmt.Errorf("%s is compressed or UTF-16, and only a plain file can be followed", path)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &tail{path: path, info: info, file: file, lastSeen: time.Now(), size: info.Size()}, nil
}

func (t *tail) isSpent() bool { return t.file == nil && len(t.ready) == 0 }

func (t *tail) closeFile() {
	if t.file != nil {
		_ = t.file.Close() // it was only read
		t.file = nil
	}
}

func (t *tail) take(p []byte) int {
	n := copy(p, t.ready)
	t.ready = t.ready[n:]
	t.lines += bytes.Count(p[:n], []byte("\n"))
	return n
}

// measure notes the size of the file, and notices truncation without reading on.
func (t *tail) measure(size int64) error {
	_, truncated, err := t.peek(len(t.before))
	switch {
	case err != nil:
		return err
	case truncated:
		t.end()
	case size < t.size && t.offset < t.size:
		t.onLoss()
	}
	t.size = size
	return nil
}

// end closes a file that is gone, or was truncated and is to be opened anew.
func (t *tail) end() {
	if t.offset < t.size {
		t.onLoss()
	}
	t.release(len(t.partial))
	t.closeFile()
}

// fill reads until something is ready or the file has no more.
func (t *tail) fill() error {
	for len(t.ready) == 0 && t.file != nil {
		added, truncated, err := t.peek(readSize)
		switch {
		case err != nil:
			return err
		case len(added) > 0:
			t.lastSeen = time.Now()
			t.offset += int64(len(added))
			t.before = append(t.before[:0], t.buffer[max(0, len(t.buffer)-overlap):]...)
			t.add(added)
		case truncated || time.Since(t.lastSeen) > farewell:
			t.end()
		default:
			return nil
		}
	}
	return nil
}

// peek reads at most size bytes into the buffer, starting with the overlap.
func (t *tail) peek(size int) (added []byte, truncated bool, err error) {
	t.buffer = slices.Grow(t.buffer[:0], size)[:size]
	n, err := t.file.ReadAt(t.buffer, t.offset-int64(len(t.before)))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	t.buffer = t.buffer[:n]
	if added, intact := bytes.CutPrefix(t.buffer, t.before); intact {
		return added, false, nil
	}
	return nil, true, nil
}

func (t *tail) add(text []byte) {
	if !t.begun {
		// A writer that does not append leaves zeros up to where it was when the file was truncated.
		text = bytes.TrimLeft(text, "\x00")
		t.begun = len(text) > 0
	}
	t.partial = append(t.partial, text...)
	if lineEnd := bytes.LastIndexByte(text, '\n'); lineEnd >= 0 {
		t.release(len(t.partial) - len(text) + lineEnd + 1)
	}
	if len(t.partial) > longestPartial || endsRow(t.partial) {
		t.release(len(t.partial))
	}
}

func (t *tail) release(n int) {
	t.ready = append(t.ready, t.partial[:n]...)
	t.partial = append(t.partial[:0], t.partial[n:]...)
}

// endsRow reports whether a last line closes every bracket that it opens, from its first object on.
// What stands before that may be a prefix, and brackets to spare close those of earlier lines.
func endsRow(line []byte) bool {
	line = bytes.TrimRight(line, " \t\r,")
	if !bytes.HasSuffix(line, []byte("}")) && !bytes.HasSuffix(line, []byte("]")) {
		return false
	}
	object := bytes.Index(line, []byte(`{"`))
	depth, inString := 0, false
	for i := max(object, 0); i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	if object > 0 && line[object-1] == '[' {
		depth++
	}
	isOnlyPrefix := object < 0 && depth == 0 && line[len(line)-1] == ']' // such as [pod/web]
	return !inString && depth <= 0 && !isOnlyPrefix
}
