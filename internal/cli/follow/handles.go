package follow

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
)

const (
	maxOpen = 1 << 16
	// spareFiles is how much of the limit on open files is left to the rest of the process.
	spareFiles = 32
)

var errMoved = errors.New("was moved or deleted while it was closed to stay within the limit on open files (ulimit -n)")

// handles keeps files open, since an open file can still be read after a rename. At the limit, it closes the least recently changed.
type handles struct {
	limit int
	files map[*tail]*os.File
}

func newHandles() handles {
	return handles{limit: max(openFileLimit()-spareFiles, 1), files: map[*tail]*os.File{}}
}

func (h handles) put(t *tail, file *os.File) {
	if len(h.files) >= h.limit {
		h.makeRoom()
	}
	h.files[t] = file
}

// makeRoom closes many files at once, so that the sorting costs little for each.
func (h handles) makeRoom() {
	tails := slices.Collect(maps.Keys(h.files))
	tails = slices.DeleteFunc(tails, func(t *tail) bool { // a deleted file cannot be opened again
		return t.state.isDeleted && (!t.isAbandoned() || t.read.offset < t.state.size)
	})
	slices.SortFunc(tails, func(a, b *tail) int { return a.changedAt.Compare(b.changedAt) })
	for _, t := range tails[:(len(tails)+3)/4] {
		h.close(t)
		if t.state.isDeleted {
			t.phase = ended
		}
	}
}

// get returns a tail's file, and reopens it if it was closed.
func (h handles) get(t *tail) (*os.File, error) {
	if h.files[t] != nil {
		return h.files[t], nil
	}
	if _, err := h.stat(t); err != nil { // opening would block if a pipe had taken the name
		return nil, err
	}
	file, s, err := openFile(t.path)
	err = t.unlessMoved(s, err)
	if err != nil {
		closeFile(file)
		return nil, err
	}
	h.put(t, file)
	return file, nil
}

func (h handles) stat(t *tail) (state, error) {
	if h.files[t] != nil {
		return statFile(h.files[t])
	}
	s, err := statPath(t.path)
	return s, t.unlessMoved(s, err)
}

// unlessMoved returns errMoved if the tail's path now has no file or another file, and otherwise err.
func (t *tail) unlessMoved(s state, err error) error {
	if errors.Is(err, fs.ErrNotExist) || err == nil && s.id != t.state.id {
		return errMoved
	}
	return err
}

// take hands a tail's file over to the caller. It returns nil if the file is closed.
func (h handles) take(t *tail) *os.File {
	defer delete(h.files, t)
	return h.files[t]
}

func (h handles) close(t *tail) { closeFile(h.take(t)) }

func closeFile(file *os.File) {
	_ = file.Close() // it was only read, or is nil
}

func openFile(path string) (*os.File, state, error) {
	file, err := open(path)
	if err != nil {
		return nil, state{}, err
	}
	s, err := statFile(file)
	if err != nil {
		closeFile(file)
		return nil, state{}, err
	}
	return file, s, nil
}
