package follow

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"

	"github.com/winnow/winnow/internal/unpack"
)

// A candidate is a file beside a log that may hold unread rows: it is neither followed nor dismissed.
type candidate struct {
	relative
	state state
	start []byte
}

// candidates returns a log's candidates, the oldest first.
func (w *watcher) candidates(l *log, folders listings) (found []candidate) {
	dismissed := map[state]bool{}
	for _, r := range folders.relatives(l.path) {
		s, err := statPath(r.path)
		known := w.byID[s.id]
		switch {
		case err != nil || !s.isRegular:
			continue
		case w.handles.files[known] != nil:
			known.path = r.path
			l.learn(r, known.log == l)
			continue
		case known == nil && l.dismissed[s]:
			dismissed[s] = true
			continue
		}
		start, s, err := readStart(r.path)
		l.learn(r, slices.ContainsFunc(l.tails, func(t *tail) bool { return t.isHeadOf(start) }))
		known = w.byID[s.id]
		switch {
		case err != nil:
		case known != nil && known.mayGoOn() && bytes.HasPrefix(start, known.head): // if the text differs, its ID has been reused
			known.relocate(r.path)
		default:
			found = append(found, candidate{r, s, start})
		}
	}
	l.dismissed = dismissed
	slices.SortFunc(found, byAge)
	return found
}

// byAge puts compressed files first, since their time may be that of the compression.
func byAge(a, b candidate) int {
	switch {
	case a.isCompressed == b.isCompressed:
		return cmp.Or(cmp.Compare(a.state.modified, b.state.modified), olderByName(a.path, b.path))
	case a.isCompressed:
		return -1
	}
	return 1
}

// readStart returns the first text of a file, which may be compressed.
func readStart(path string) ([]byte, state, error) {
	file, s, err := openFile(path)
	if err != nil {
		return nil, s, err
	}
	defer closeFile(file)
	start, err := io.ReadAll(io.LimitReader(unpack.Text(file), edgeSize))
	return start, s, err
}

// open fails if the name has passed to another file. The next search then finds the candidate again.
func (c candidate) open() (*os.File, bool) {
	file, s, err := openFile(c.path)
	if err == nil && s.id != c.state.id {
		closeFile(file)
	}
	return file, err == nil && s.id == c.state.id
}

// dismissOld records the relatives that were there from the start, so that they are recognised when renamed or compressed.
func (w *watcher) dismissOld(l *log, folders listings, byPath map[string]*log) {
	for _, r := range folders.relatives(l.path) {
		s, err := statPath(r.path)
		if err != nil || !s.isRegular {
			continue
		}
		l.dismissed[s] = true
		if r.naming == unrotated {
			continue
		}
		if byPath[r.path] != nil {
			byPath[r.path].parent = l
		}
		if !r.isCompressed {
			start, _, _ := readStart(r.path) // one that cannot be read is known by its state alone
			l.heads.add(headOf(start))
		}
	}
}
