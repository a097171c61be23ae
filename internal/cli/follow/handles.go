package follow

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
)

const (
	mostOpen = 1 << 16
	// spareFiles is how much of the limit on open files is left to the rest of the process.
	spareFiles = 32
)

var errMoved = errors.New("was moved or deleted while it was closed to stay within the limit on open files (ulimit -n)")

// handles keeps files open, since an open file can be read wherever it goes. At the limit, it closes the quietest.
type handles struct {
	room  int
	files map[*tail]*os.File
}

func newHandles() handles {
	return handles{room: max(openFileLimit()-spareFiles, 1), files: map[*tail]*os.File{}}
}

func (h handles) put(t *tail, file *os.File) {
	if len(h.files) >= h.room {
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

// get returns a tail's file, and opens it again if need be.
func (h handles) get(t *tail) (*os.File, error) {
	if h.files[t] != nil {
		return h.files[t], nil
	}
	_, err := h.stat(t) // opening would wait if a pipe had the name by now
	if err != nil {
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

// unlessMoved returns errMoved if what was found at the tail's path shows that, and else err.
func (t *tail) unlessMoved(s state, err error) error {
	if errors.Is(err, fs.ErrNotExist) || err == nil && s.id != t.state.id {
		return errMoved
	}
	return err
}

// take leaves a tail's file to the caller. It is nil if it is closed.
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
